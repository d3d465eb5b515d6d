"""Overlaps the stages of file analysis. Decoding and the networks let go of Python's lock, so threads suffice."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
ITEMS_AHEAD = 3


@contextmanager
def ahead(items: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """The same items, errors included, made on a thread of their own a few steps before they are asked for."""
    thread = ThreadPoolExecutor(1, "ahead")

    def results() -> Iterator[Item]:
        coming = deque(thread.submit(next, items, None) for _ in range(ITEMS_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(thread.submit(next, items, None))
            yield item

    try:
        yield results()
    finally:
        thread.shutdown(cancel_futures=True)
