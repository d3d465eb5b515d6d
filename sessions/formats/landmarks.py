"""Everyone's landmarks, for other programs."""

from collections.abc import Callable, Iterable
from typing import IO

from signcam.analysis.results import Result
from signcam.media.encoding import Size

LANDMARK_SUFFIXES = ".pose", ".parquet"


def write_landmarks(file: IO[bytes], suffix: str, results: Callable[[], Iterable[Result]], size: Size) -> None:
    """Each format's library is loaded only when it is needed."""
    if suffix == ".pose":
        from signcam.sessions.formats.pose.writing import write_pose

        write_pose(file, results, size)
    else:
        from signcam.sessions.formats.parquet import write_parquet

        write_parquet(file, results(), size)
