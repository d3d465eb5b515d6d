"""Runs jobs in processes of their own. The standard library's pools cannot stop a job, and lose all when one dies."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

from pebble import ProcessPool

from signcam.core.errors import SigncamError
from signcam.stream.offline.jobs.work import Job, Running, Value, Work, attempt, crashed

SLOTS = 4096  # more than the jobs that are ever under way at once
IDLE_PRIORITY_CLASS = 0x40

_shares: Any = None  # in a worker, the memory in which it tells its progress


class Pool:
    """In the `background`, workers give way to live video."""

    def __init__(self, workers: int, background: bool = False) -> None:
        context: Any = multiprocessing.get_context("spawn")
        self._shares, self._slots = context.RawArray("d", SLOTS), count()
        self._pool = ProcessPool(workers, 0, _start_worker, (self._shares, background), context)

    def submit(self, work: Work[Job, Value], job: Job) -> Running[Value]:
        slot, outcome = next(self._slots) % SLOTS, Future[Value | SigncamError]()
        self._shares[slot] = 0

        def done(future: Future[Value | SigncamError]) -> None:
            if outcome.set_running_or_notify_cancel():
                stopped = SigncamError(f"{job} was stopped.") if future.cancelled() else None
                outcome.set_result(stopped or (crashed(job) if future.exception() else future.result()))

        with _deaf_to_ctrl_c():
            future = self._pool.schedule(_run, (work, job, slot))
        future.add_done_callback(done)
        return Running(outcome, lambda: self._shares[slot], future.cancel)

    def close(self) -> None:
        """Stop the jobs that are under way, and wait until their processes have gone."""
        self._pool.stop()
        self._pool.join()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C is the parent's to handle. A child inherits the mask, so has it from its first import on."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(shares: Any, background: bool) -> None:
    global _shares
    _shares = shares
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if not background:
        return
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), IDLE_PRIORITY_CLASS)
    else:
        os.nice(10)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(work: Work[Job, Value], job: Job, slot: int) -> Value | SigncamError:
    return attempt(work, job, partial(_shares.__setitem__, slot))
