"""The one way to run jobs on whole files: in this process, in one process a core, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice

from signcam.core.errors import SigncamError
from signcam.stream.offline.jobs.work import Job, Report, Runner, Running, Value, Work, attempt, part_of

__all__ = ["Report", "Workers", "part_of", "run_jobs"]

MOST_UNDER_WAY = 2000
POLL_S = 0.1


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


def run_jobs(
    work: Work[Job, Value],
    jobs: Sequence[Job],
    workers: Workers,
    on_progress: Report | None = None,
    sizes: Sequence[float] | None = None,
) -> Generator[tuple[Job, Value | SigncamError], None, None]:
    """Each job as it ends, with what `work(job, report)` returned or the sentence on why it failed.

    `work` calls `report` with the share of its job that is done; `on_progress` gets the share of them all, weighed
    by their `sizes`. Error messages name a job by `str(job)`.
    """
    weights = sizes or [1] * len(jobs)
    shares, total, done = [0.0] * len(jobs), sum(weights), 0.0

    def progress(index: int, share: float) -> None:
        nonlocal done
        if share > shares[index] + 0.002 or share == 1:  # on a cluster, a job can begin again
            done += (share - shares[index]) * weights[index]
            shares[index] = share
            if on_progress:
                on_progress(min(done / total, 1.0))

    if workers.scheduler:
        from signcam.stream.offline.jobs.cluster import Cluster

        with closing(Cluster(workers.scheduler)) as cluster:
            yield from _run_on(cluster, work, jobs, progress)
    elif len(jobs) > 1 and (count := min(workers.count or _usable_cores(), len(jobs))) > 1:
        from signcam.stream.offline.jobs.pool import Pool

        with closing(Pool(count)) as pool:
            yield from _run_on(pool, work, jobs, progress)
    else:
        for index, job in enumerate(jobs):
            value = attempt(work, job, partial(progress, index))
            progress(index, 1)
            yield job, value


def _run_on(
    runner: Runner, work: Work[Job, Value], jobs: Sequence[Job], progress: Callable[[int, float], None]
) -> Iterator[tuple[Job, Value | SigncamError]]:
    waiting = enumerate(jobs)
    running: dict[int, Running[Value]] = {}
    while True:
        running |= {index: runner.submit(work, job) for index, job in islice(waiting, MOST_UNDER_WAY - len(running))}
        if not running:
            return
        ended, _ = wait([each.future for each in running.values()], POLL_S, FIRST_COMPLETED)
        for index, each in list(running.items()):
            progress(index, 1 if each.future in ended else each.share())
            if each.future in ended:
                yield jobs[index], running.pop(index).future.result()


def _usable_cores() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it heeds a container's quota

    return int(cpu_count())
