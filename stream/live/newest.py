"""Hand-offs between stages that never build a backlog."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class Newest(Generic[T]):
    """Holds the newest `size` items for one reader, and counts those that it had to drop."""

    def __init__(self, size: int = 1) -> None:
        self.skipped = 0
        self._items: deque[T] = deque(maxlen=size)
        self._filled = asyncio.Event()

    def put(self, item: T) -> None:
        self.skipped += len(self._items) == self._items.maxlen
        self._items.append(item)
        self._filled.set()

    def clear(self) -> None:
        self._items.clear()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> T:
        while not self._items:
            self._filled.clear()
            await self._filled.wait()
        return self._items.popleft()


class Worker:
    """One thread that does a stage's blocking work, in the order asked."""

    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, name)

    def run(self, work: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._executor, work, *args)

    def stop(self) -> None:
        self._executor.shutdown(wait=False)
