"""What a job is, wherever it runs."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from signcam.core.errors import SigncamError
from signcam.core.secrets import without_secrets

Job = TypeVar("Job")
Value = TypeVar("Value")
Report = Callable[[float], None]
Work = Callable[[Job, Report], Value]


@dataclass(frozen=True)
class Running(Generic[Value]):
    """`future` gives the job's value, or the sentence on why it failed. `share` says how much of it is done."""

    future: "Future[Value | SigncamError]"
    share: Callable[[], float]
    cancel: Callable[[], object]


class Runner(Protocol):
    def submit(self, work: Work[Job, Value], job: Job) -> Running[Value]:
        """Start `work(job, report)`, or queue it. Messages name the job by `str(job)`."""


def part_of(report: Report, start: float, end: float) -> Report:
    """For a step that takes the whole from one share to another."""
    return lambda share: report(start + share * (end - start))


def attempt(work: Work[Job, Value], job: Job, report: Report) -> Value | SigncamError:
    try:
        return work(job, report)
    except SigncamError as error:
        return error
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        return SigncamError(f"{job} failed: {without_secrets(f'{error.strerror or error}{place}')}.")
    except Exception as error:  # one odd file must not end a run of days
        return SigncamError(f"{job} failed: {without_secrets(repr(error))}.")


class Crashed(SigncamError):
    """The job itself may be sound."""


def crashed(job: object) -> SigncamError:
    return Crashed(f"The worker that had {job} crashed or ran out of memory.")
