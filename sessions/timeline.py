"""Each frame's time and score, and where its line starts in `frames.jsonl`: what the labeller needs at once."""

import json
import re
from array import array
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.files import replacing
from signcam.core.values import Array
from signcam.media.decoding import open_video
from signcam.segmenters.clips import ROUNDING_S
from signcam.segmenters.tiers.spans import SpanFinder
from signcam.segmenters.values import Score, Span

HOLD_SECONDS = 0.25  # a frame that live analysis skipped shows the result before it, up to this age
MAX_GROUP_FRAMES = 250
FRAME = re.compile(rb'"frame": ?(\d+)')
SCORE = re.compile(rb'"fingerspelling": ?(\{[^}]*\})')


@dataclass(frozen=True, eq=False)
class Timeline:
    """`edges` has one more item than there are frames: frame i is on screen from `edges[i]` to `edges[i + 1]`.

    Where a frame has no result, its offset is -1 and its score is NaN.
    """

    edges: Array
    offsets: Array
    scores: Array
    spelling: Array

    @property
    def times(self) -> Array:
        return self.edges[:-1]

    @classmethod
    def of(cls, video: Path, results: Path, cache: Path) -> "Timeline":
        """Read from the cache if that matches the two files; otherwise built, and cached where there is room."""
        sizes = [video.stat().st_size, results.stat().st_size]
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(cache) as saved:
            if saved["sizes"].tolist() == sizes:
                return cls(saved["edges"], saved["offsets"], saved["scores"], saved["spelling"])
        timeline = cls._scan(frame_edges(video), results)
        with suppress(OSError), replacing(cache) as part:
            np.savez(part, sizes=sizes, **vars(timeline))
        return timeline

    @classmethod
    def _scan(cls, edges: Array, results: Path) -> "Timeline":
        # Picks two fields out of each line: parsing the landmarks too would take twenty times as long.
        count, offset = len(edges) - 1, 0
        frames, offsets, scores, spelling = array("q"), array("q"), array("f"), array("b")
        with results.open("rb", buffering=1 << 20) as lines:
            for line in lines:
                frame, found = FRAME.search(line), SCORE.match(line, max(line.rfind(b'"fingerspelling"'), 0))
                if frame and found and line.endswith(b"\n") and int(frame[1]) < count:
                    score = json.loads(found[1].decode())
                    frames.append(int(frame[1]))
                    offsets.append(offset)
                    scores.append(score["score"])
                    spelling.append(score["label"])
                offset += len(line)
        # The appended item serves the frames that have no result.
        source = np.searchsorted(frames, np.arange(count), side="right") - 1
        source[edges[:-1] - np.append(edges[np.asarray(frames)], -np.inf)[source] > HOLD_SECONDS] = -1
        return cls(
            edges,
            np.append(offsets, -1)[source],
            np.append(scores, np.float32("nan"))[source],
            np.append(spelling, 0)[source].astype(bool),
        )

    def frame_at(self, time: float) -> int:
        """The frame on screen at a time that was rounded to a millisecond."""
        return max(int(self.times.searchsorted(time + 0.00051)) - 1, 0)

    def frames_between(self, start: float, end: float) -> range:
        return range(*self.times.searchsorted([start - ROUNDING_S, end - ROUNDING_S]).tolist())

    def with_scores(self, path: Path) -> "Timeline":
        """With a later model's scores, if it has saved any."""
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as saved:
            if len(saved["scores"]) == len(self.scores):
                return replace(self, scores=saved["scores"], spelling=saved["spelling"])
        return self

    def suggestions(self) -> list[Span]:
        """The spans that the model calls fingerspelling, in whole milliseconds."""
        near = np.convolve(self.spelling, [True] * 3)[1:-1]  # the other frames cannot move an edge
        columns = self.times[near].tolist(), self.scores[near].tolist(), self.spelling[near].tolist()
        finder = SpanFinder("fingerspelling", 1)
        found = [finder.update(Score(time, score, score, label)) for time, score, label in zip(*columns, strict=True)]
        spans = list(filter(None, [*found, finder.finish()]))
        if self.spelling[-1]:
            spans[-1] = replace(spans[-1], end=float(self.edges[-1]))
        return [Span(round(span.start, 3), round(span.end, 3), round(span.confidence, 3)) for span in spans]


def packets_around(video: Path, time: float) -> tuple[float, list[bytes]]:
    """The time of the last keyframe up to `time`; then the decoder's settings, and the packets until the next one."""
    with open_video(video) as container:
        stream = container.streams.video[0]
        if stream.codec_context.has_b_frames:
            raise SigncamError(f"{video} does not store its frames in the order shown.")
        container.seek(round(time / float(stream.time_base or 1)), stream=stream)
        packets = container.demux(stream)
        keyframe = next(packets)
        following = islice(takewhile(lambda packet: packet.size and not packet.is_keyframe, packets), MAX_GROUP_FRAMES)
        start = (keyframe.pts or 0) * float(keyframe.time_base or 0)
        return start, [stream.codec_context.extradata or b"", bytes(keyframe), *map(bytes, following)]


def frame_edges(video: Path) -> Array:
    """Every frame's time, then the end of the last."""
    with open_video(video) as container:
        stream = container.streams.video[0]
        if stream.codec_context.has_b_frames or not stream.frames:
            stamps = sorted(packet.pts for packet in container.demux(stream) if packet.pts is not None)
        else:  # stored in the order shown, so the file's index has the times
            stamps = [entry.timestamp for entry in stream.index_entries]
        if not stamps:
            raise SigncamError(f"{video} has no frames.")
        times = np.array(stamps) * float(stream.time_base or 0)
    return np.append(times, times[-1] + (np.median(np.diff(times)) if len(times) > 1 else 1 / 30))
