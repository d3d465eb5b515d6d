"""Runs jobs on a Dask cluster, whose scheduler hands a lost worker's jobs to the others."""

import logging
import queue
import secrets
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from signcam.core.errors import SigncamError
from signcam.stream.offline.jobs.workers import Job, Outcome, Progress, Value, Work, attempt, crashed

try:
    from distributed import Client, KilledWorker, get_worker
    from distributed.comm import get_address_host
except ImportError:
    raise SigncamError("A scheduler needs Dask: install signcam with its extra, as signcam[dask].") from None

CONNECT_S = 10


def run_on_cluster(
    work: Work[Job, Value], jobs: Sequence[Job], address: str, progress: Progress
) -> Generator[Outcome[Value], None, None]:
    with _connected(address) as client:
        if not client.nthreads():
            logging.getLogger(__name__).warning("The scheduler at %s has no workers yet; waiting for one.", address)
        # Dask calls back on threads of its own; the queue brings both kinds of news to the caller's.
        news: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()
        topic = f"signcam-{secrets.token_hex(8)}"
        client.subscribe_topic(topic, lambda event: news.put(event[1]))
        keys = [f"{topic}-{index}" for index in range(len(jobs))]
        tasks = [_Task(index, job) for index, job in enumerate(jobs)]
        running = dict(enumerate(client.map(partial(_run, work, topic), tasks, key=keys)))
        for index, future in running.items():
            future.add_done_callback(partial(lambda index, _: news.put((index, None)), index))
        while running:
            index, share = news.get()
            if share is not None:
                progress(index, share)
                continue
            try:
                value = running.pop(index).result()
            except KilledWorker:
                value = crashed(jobs[index])
            except CancelledError:
                raise SigncamError(f"The Dask scheduler at {address} went away, or cancelled the work.") from None
            except Exception as error:  # a job's own errors come back as values, so this is the cluster's
                raise SigncamError(f"The cluster at {address} cannot run this signcam's jobs: {error!r}.") from None
            yield Outcome(index, value)


@contextmanager
def _connected(address: str) -> Iterator[Client]:
    """Dask's client logs a traceback for a lost scheduler, which is reported here in a sentence."""
    log = logging.getLogger("distributed.client")

    def plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    try:
        get_address_host(address)  # a client given a malformed address takes 20 s to close
        client = Client(address, timeout=CONNECT_S, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise SigncamError(f"No Dask scheduler answers at {address}; an address looks like tcp://HOST:8786.") from None
    log.addFilter(plain)
    try:
        with client:
            yield client
    finally:
        log.removeFilter(plain)


class _Task:
    """Opaque to Dask, which would look for keys inside a tuple or a dataclass."""

    def __init__(self, index: int, job: object) -> None:
        self.index, self.job = index, job


def _run(work: Work[Any, Value], topic: str, task: _Task) -> Value | SigncamError:
    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]

    def report(share: float) -> None:
        if state.state == "cancelled":  # Dask cannot stop a thread, and a video may have hours to go
            raise SigncamError(f"{task.job} was cancelled.")
        worker.log_event(topic, (task.index, share))

    return attempt(work, task.job, report)
