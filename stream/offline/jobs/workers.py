"""Runs one job a video: in this process, in one process a core, or on a Dask cluster."""

import multiprocessing
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from signcam.core.errors import SigncamError

Job = TypeVar("Job")
Value = TypeVar("Value")
Report = Callable[[float], None]
Work = Callable[[Job, Report], Value]
Progress = Callable[[int, float], None]


@dataclass(frozen=True)
class Workers:
    """`count` local processes, or one a core if it is None. With a `scheduler` address, that Dask cluster instead."""

    count: int | None = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise SigncamError(f"There must be at least one worker, not {self.count}.")

    def overlap(self, jobs: int) -> bool:
        """Whether each of so many jobs should spread over threads, which costs CPU and pays only if a core is idle."""
        if self.scheduler:  # it counts on one core a task
            return False
        return jobs == 1 or jobs <= (cores := _usable_cores()) or (self.count or cores) < cores


@dataclass(frozen=True)
class Outcome(Generic[Value]):
    """What the job at `index` returned, or the sentence on why it failed."""

    index: int
    value: Value | SigncamError


def run_jobs(
    work: Work[Job, Value],
    jobs: Sequence[Job],
    workers: Workers,
    on_progress: Report | None = None,
    sizes: Sequence[float] | None = None,
) -> Generator[Outcome[Value], None, None]:
    """The outcome of `work(job, report)` for each job, as it ends. A job that fails does not stop the others.

    `work` calls `report` with the share of its job that is done; `on_progress` gets the share of them all, weighed
    by their `sizes`. Error messages name a job by `str(job)`.
    """
    weights = sizes or [1] * len(jobs)
    shares, total, done = [0.0] * len(jobs), sum(weights), 0.0

    def progress(index: int, share: float) -> None:
        nonlocal done
        if share > shares[index]:  # on a cluster, news can come late and a job can begin again
            done += (share - shares[index]) * weights[index]
            shares[index] = share
            if on_progress:
                on_progress(min(done / total, 1.0))

    if workers.scheduler:
        from signcam.stream.offline.jobs.cluster import run_on_cluster

        outcomes = run_on_cluster(work, jobs, workers.scheduler, progress)
    elif len(jobs) > 1 and (count := min(workers.count or _usable_cores(), len(jobs))) > 1:
        outcomes = _run_in_processes(work, jobs, count, progress)
    else:
        outcomes = (Outcome(index, attempt(work, job, partial(progress, index))) for index, job in enumerate(jobs))
    try:
        for outcome in outcomes:
            progress(outcome.index, 1.0)
            yield outcome
    finally:
        outcomes.close()


def attempt(work: Work[Job, Value], job: Job, report: Report) -> Value | SigncamError:
    try:
        return work(job, report)
    except SigncamError as error:
        return error
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        return SigncamError(f"{job} failed: {error.strerror or error}{place}.")
    except Exception as error:  # one odd file must not end a run of days
        return SigncamError(f"{job} failed: {error!r}.")


def crashed(job: object) -> SigncamError:
    return SigncamError(f"The worker that had {job} crashed or ran out of memory.")


def _usable_cores() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it heeds a container's quota

    return int(cpu_count())


def _run_in_processes(
    work: Work[Job, Value], jobs: Sequence[Job], count: int, progress: Progress
) -> Generator[Outcome[Value], None, None]:
    """The standard library's pools lose every job when one process dies, and cannot pass progress on."""
    context = multiprocessing.get_context("spawn")
    waiting = deque(enumerate(jobs))
    busy: dict[Any, int] = {}
    processes = []

    def start() -> Any:
        pipe, far_end = context.Pipe()
        process = context.Process(target=_serve, args=(far_end,), daemon=True)
        with _deaf_to_ctrl_c():
            process.start()
        processes.append(process)
        far_end.close()
        return pipe

    def assign(pipe: Connection) -> None:
        busy[pipe], job = waiting.popleft()
        with suppress(ConnectionError):  # a dead worker is noticed when its pipe is read
            pipe.send((work, job))

    pipe: Any
    try:
        for pipe in [start() for _ in range(count)]:
            assign(pipe)
        while busy:
            pipe = wait(list(busy))[0]
            try:
                (ended, value), alive = pipe.recv(), True
            except (EOFError, ConnectionError):
                ended, value, alive = True, crashed(jobs[busy[pipe]]), False
            if not ended:
                progress(busy[pipe], value)
                continue
            index = busy.pop(pipe)
            if waiting:
                assign(pipe if alive else start())
            yield Outcome(index, value)
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C is the parent's to handle. A child inherits the deafness, so has it from its first import on."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(pipe: Connection) -> None:
    """If the parent dies, the pipe breaks and the worker ends."""
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinds, so that unfinished files are removed
        while True:
            work, job = pipe.recv()
            pipe.send((True, attempt(work, job, lambda share: pipe.send((False, share)))))
