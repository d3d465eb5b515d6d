"""How well scores match labels: frame by frame, and span by span."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.clips import Clip
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import segment
from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.values import FINGERSPELLING, Score

OVERLAPS = (0.1, 0.3, 0.5)


@dataclass(frozen=True)
class Figures:
    """Counts over labelled frames, which add up across clips. A ratio with nothing to count is 0.

    `found` holds each predicted span's confidence, and whether it matched a true span at each of `OVERLAPS`.
    """

    hits: int = 0
    false_frames: int = 0
    true_frames: int = 0
    other_frames: int = 0
    spans: int = 0
    found: tuple[tuple[float, tuple[bool, ...]], ...] = field(default=(), repr=False)

    def __add__(self, other: "Figures") -> "Figures":
        return Figures(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def precision(self) -> float:
        return _ratio(self.hits, self.hits + self.false_frames)

    @property
    def recall(self) -> float:
        return _ratio(self.hits, self.true_frames)

    @property
    def frame_f1(self) -> float:
        return _ratio(2 * self.hits, self.hits + self.false_frames + self.true_frames)

    @property
    def false_share(self) -> float:
        """The share of the frames without the tier that were marked."""
        return _ratio(self.false_frames, self.other_frames)

    @property
    def frame_error(self) -> float:
        return _ratio(self.false_frames + self.true_frames - self.hits, self.true_frames + self.other_frames)

    @property
    def span_f1(self) -> float:
        """At an intersection over union of 0.5."""
        return _ratio(2 * sum(matched[-1] for _, matched in self.found), len(self.found) + self.spans)

    def average_precision(self, overlap: float) -> float:
        """The area under the interpolated precision-recall curve of the spans, ranked by confidence."""
        ranked = sorted(self.found, key=lambda span: -span[0])
        matched = np.array([matched[OVERLAPS.index(overlap)] for _, matched in ranked], bool)
        precision = np.cumsum(matched) / np.arange(1, len(matched) + 1)
        return _ratio(np.maximum.accumulate(precision[::-1])[::-1][matched].sum(), self.spans)


def assess(model: Model, clips: Iterable[Clip], tier: str = FINGERSPELLING) -> Figures:
    """The model's figures on the labelled frames of these clips."""
    labelled = (clip for clip in clips if clip.targets.any())
    return sum((compare(segment(model, clip.frames, tier)[0], clip.targets) for clip in labelled), Figures())


def compare(scores: Sequence[Score], targets: Array) -> Figures:
    """Unlabelled frames count neither way: overlaps leave them out, and a span that lies wholly in them is ignored."""
    labels, values = np.array([score.label for score in scores], bool), np.array([score.value for score in scores])
    present, other = targets > 0, targets < 0
    known = np.concatenate([[0], np.cumsum(targets != 0)])
    true = known[runs_of(present)]
    spans = [(float(values[a:b].mean()), known[a], known[b]) for a, b in runs_of(labels) if known[b] > known[a]]
    taken: list[set[int]] = [set() for _ in OVERLAPS]
    found = []
    for confidence, start, end in sorted(spans, reverse=True):
        shared = np.maximum(np.minimum(true[:, 1], end) - np.maximum(true[:, 0], start), 0)
        overlaps = shared / (true[:, 1] - true[:, 0] + end - start - shared)
        found.append((confidence, tuple(_match(overlaps, *each) for each in zip(OVERLAPS, taken, strict=True))))
    counts = (labels & present, labels & other, present, other)
    hits, false_frames, true_frames, other_frames = (int(each.sum()) for each in counts)
    return Figures(hits, false_frames, true_frames, other_frames, len(true), tuple(found))


def _match(overlaps: Array, least: float, taken: set[int]) -> bool:
    """Take the free true span that overlaps most, if any overlaps enough."""
    free = [span for span in np.flatnonzero(overlaps >= least).tolist() if span not in taken]
    if free:
        taken.add(max(free, key=lambda span: overlaps[span]))
    return bool(free)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
