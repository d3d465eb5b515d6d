"""Runs jobs on a Dask cluster, whose scheduler hands a lost worker's jobs to the others."""

import logging
import secrets
import time
from collections import defaultdict
from concurrent.futures import CancelledError, Future
from itertools import count
from typing import Any

from signcam.core.errors import SigncamError
from signcam.stream.offline.jobs.work import Job, Running, Value, Work, attempt, crashed

try:
    from distributed import Client, KilledWorker, get_worker
    from distributed.comm import get_address_host
except ImportError:
    raise SigncamError("A scheduler needs Dask: install signcam with its extra, as signcam[dask].") from None

CONNECT_S = 10
REPORT_EVERY_S = 0.25

_client_log = logging.getLogger("distributed.client")


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            get_address_host(address)  # a client given a malformed address takes 20 s to close
            self._client = Client(address, timeout=CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise SigncamError(
                f"No Dask scheduler answers at {address}; an address looks like tcp://HOST:8786."
            ) from None
        _client_log.addFilter(_is_plain)
        if not self._client.nthreads():
            logging.getLogger(__name__).warning("The scheduler at %s has no workers yet; waiting for one.", address)
        self._address, self._topic, self._numbers = address, f"signcam-{secrets.token_hex(8)}", count()
        self._shares: dict[int, float] = defaultdict(float)
        self._client.subscribe_topic(self._topic, lambda event: self._shares.update([event[1]]))

    def submit(self, work: Work[Job, Value], job: Job) -> Running[Value]:
        number, outcome = next(self._numbers), Future[Value | SigncamError]()

        def done(future: Any) -> None:
            try:
                outcome.set_result(future.result())
            except KilledWorker:
                outcome.set_result(crashed(job))
            except CancelledError:
                outcome.set_exception(
                    SigncamError(f"The Dask scheduler at {self._address} went away, or cancelled the work.")
                )
            except Exception as error:  # a job's own errors come back as values, so this is the cluster's
                outcome.set_exception(
                    SigncamError(f"The cluster at {self._address} cannot run this signcam's jobs: {error!r}.")
                )

        future = self._client.submit(_Task(work, job, self._topic, number).run, key=f"{self._topic}-{number}")
        future.add_done_callback(done)
        return Running(outcome, lambda: self._shares[number], future.cancel)

    def close(self) -> None:
        self._client.close()
        _client_log.removeFilter(_is_plain)


def _is_plain(record: logging.LogRecord) -> bool:
    """Dask's client logs a traceback for a lost scheduler, which is reported here in a sentence."""
    return not record.exc_info


class _Task:
    """Opaque to Dask, which would look for keys inside a tuple or a dataclass."""

    def __init__(self, work: Work[Any, Any], job: object, topic: str, number: int) -> None:
        self._work, self._job, self._topic, self._number = work, job, topic, number

    def run(self) -> object:
        worker, reported = get_worker(), 0.0
        state = worker.state.tasks[worker.get_current_task()]

        def report(share: float) -> None:
            nonlocal reported
            if state.state == "cancelled":  # Dask cannot stop a thread, and a video may have hours to go
                raise SigncamError(f"{self._job} was cancelled.")
            if time.monotonic() > reported + REPORT_EVERY_S:
                reported = time.monotonic()
                worker.log_event(self._topic, (self._number, share))

        return attempt(self._work, self._job, report)
