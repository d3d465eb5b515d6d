"""Each frame's time, and where its line starts in `frames.jsonl`."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import msgspec
import numpy as np

from signcam.analysis.records import Stamp
from signcam.core.files import replacing
from signcam.core.values import Array
from signcam.media.packets import frame_edges
from signcam.segmenters.clips import ROUNDING_S

HOLD_SECONDS = 0.25  # a frame that live analysis skipped shows the result before it, up to this age
CACHE_FAULTS = OSError, ValueError, KeyError, EOFError, BadZipFile

read_stamp = msgspec.json.Decoder(Stamp).decode


@dataclass(frozen=True, eq=False)
class Timeline:
    """`edges` has one more item than there are frames: frame i is on screen from `edges[i]` to `edges[i + 1]`.

    It shows the result of frame `shown[i]`, whose line is at `offsets[i]`; both are -1 if it has none. `person` is the
    one who was followed longest.
    """

    edges: Array
    shown: Array
    offsets: Array
    person: int

    @property
    def times(self) -> Array:
        return self.edges[:-1]

    @classmethod
    def of(cls, video: Path, results: Path, cache: Path) -> "Timeline":
        """Read from the cache if that matches the two files; otherwise built, and cached where there is room."""
        stamps = [*stamp_of(video), *stamp_of(results)]
        with suppress(*CACHE_FAULTS), cache.open("rb") as file, np.load(file) as saved:
            if saved["stamps"].tolist() == stamps:
                return cls(saved["edges"], saved["shown"], saved["offsets"], int(saved["person"]))
        timeline = cls._scan(frame_edges(video), results)
        with suppress(OSError), replacing(cache) as part:
            np.savez(part, stamps=stamps, **vars(timeline))
        return timeline

    @classmethod
    def _scan(cls, edges: Array, results: Path) -> "Timeline":
        count, offset, followed = len(edges) - 1, 0, Counter[int | None]()
        offsets = np.full(count + 1, -1)  # the last serves the frames that have no result
        with results.open("rb", buffering=1 << 20) as lines:
            for line in lines:
                with suppress(ValueError):
                    if 0 <= (stamp := read_stamp(line)).frame < count:
                        offsets[stamp.frame] = offset
                        followed[stamp.person] += bool(stamp.person)
                offset += len(line)
        shown = np.maximum.accumulate(np.where(offsets[:-1] < 0, -1, np.arange(count)))
        shown[edges[:-1] - edges[shown] > HOLD_SECONDS] = -1
        return cls(edges, shown, offsets[shown], max(followed, key=followed.__getitem__, default=None) or 1)

    def frame_at(self, time: float) -> int:
        """The frame on screen at a time that was rounded to a millisecond."""
        return max(int(self.times.searchsorted(time + 0.00051)) - 1, 0)

    def frames_between(self, start: float, end: float) -> range:
        return range(*self.times.searchsorted([start - ROUNDING_S, end - ROUNDING_S]).tolist())


def stamp_of(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
