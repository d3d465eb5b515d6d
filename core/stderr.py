"""Hides a known line that native code prints, where the library offers no setting for it."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_lines(marker: bytes) -> Iterator[None]:
    """All else that is written to stderr meanwhile is passed on at the end."""
    if sys.__stderr__ is None:
        yield
        return
    with tempfile.TemporaryFile() as caught, os.fdopen(os.dup(2), "wb") as stderr:
        os.dup2(caught.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)
            caught.seek(0)
            stderr.writelines(line for line in caught if marker not in line)
