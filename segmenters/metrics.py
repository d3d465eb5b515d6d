"""How well spans match labels: frame by frame, span by span and letter by letter."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.clips import Clip
from signcam.segmenters.letters.symbols import spelled
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import segment
from signcam.segmenters.values import FINGERSPELLING, Span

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
    letter_errors: int = 0
    letters: int = 0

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
    def letter_error(self) -> float:
        """Edit distance over the number of letters, in the words that are known. Finding them is part of the task."""
        return _ratio(self.letter_errors, self.letters)

    @property
    def span_f1(self) -> float:
        """At an intersection over union of 0.5. In fingerspelling a span is a word."""
        return _ratio(2 * sum(matched[-1] for _, matched in self.found), len(self.found) + self.spans)

    def average_precision(self, overlap: float) -> float:
        """The area under the interpolated precision-recall curve of the spans, ranked by confidence."""
        ranked = sorted(self.found, key=lambda span: -span[0])
        matched = np.array([matched[OVERLAPS.index(overlap)] for _, matched in ranked], bool)
        precision = np.cumsum(matched) / np.arange(1, len(matched) + 1)
        return _ratio(np.maximum.accumulate(precision[::-1])[::-1][matched].sum(), self.spans)


def assess(model: Model, clips: Iterable[Clip], tier: str = FINGERSPELLING, words: Sequence[str] = ()) -> Figures:
    """The model's figures on the labelled frames of these clips. `words` are those to expect."""
    labelled = (clip for clip in clips if clip.targets.any())
    return sum((compare(segment(model, clip.frames, tier, words)[1], clip) for clip in labelled), Figures())


def compare(spans: Sequence[Span], clip: Clip) -> Figures:
    """Unlabelled frames count neither way: overlaps leave them out, and a span that lies wholly in them is ignored."""
    present, other, marked = clip.targets > 0, clip.targets < 0, np.zeros(len(clip.frames), bool)
    known = np.concatenate([[0], np.cumsum(clip.targets != 0)])
    stretches = [each for each in clip.stretches if each.present and present[clip.frames_in(each)].any()]
    true = known[np.array([(part.start, part.stop) for part in map(clip.frames_in, stretches)], int).reshape(-1, 2)]
    taken: list[set[int]] = [set() for _ in OVERLAPS]
    found, read = [], {}
    for span in sorted(spans, key=lambda span: -span.confidence):
        marked[part := clip.frames_in(span)] = True
        start, end = known[part.start], known[part.stop]
        if end > start:
            shared = np.maximum(np.minimum(true[:, 1], end) - np.maximum(true[:, 0], start), 0)
            overlaps = shared / (true[:, 1] - true[:, 0] + end - start - shared)
            found.append(
                (span.confidence, tuple(_match(overlaps, *each) for each in zip(OVERLAPS, taken, strict=True)))
            )
            if shared.any() or 2 * (end - start) > part.stop - part.start:
                read[span] = int(shared.argmax()) if shared.any() else None
    counts = (marked & present, marked & other, present, other)
    hits, false_frames, true_frames, other_frames = (int(each.sum()) for each in counts)
    letters = _letters([spelled(stretch.text).replace(" ", "") for stretch in stretches], read)
    return Figures(hits, false_frames, true_frames, other_frames, len(true), tuple(found), *letters)


def edit_distance(one: str, other: str) -> int:
    """The fewest letters to add, drop or change."""
    row = list(range(len(other) + 1))
    for count, mine in enumerate(one, 1):
        before, row = row, [count]
        for place, theirs in enumerate(other):
            row.append(min(row[-1] + 1, before[place + 1] + 1, before[place] + (mine != theirs)))
    return row[-1]


def _letters(words: list[str], read: dict[Span, int | None]) -> tuple[int, int]:
    """The errors and the letters of a clip that has words. Each span was read for the word that it overlaps most.

    One that overlaps none is all errors, and so is a word that no span was read for.
    """
    if not any(words):
        return 0, 0
    texts: dict[int | None, str] = {}
    for span in sorted(read, key=lambda span: span.start):
        texts[read[span]] = texts.get(read[span], "") + span.value
    errors = sum(edit_distance(word, texts.get(place, "")) for place, word in enumerate(words) if word)
    return errors + len(texts.get(None, "")), sum(map(len, words))


def _match(overlaps: Array, least: float, taken: set[int]) -> bool:
    """Take the free true span that overlaps most, if any overlaps enough."""
    free = [span for span in np.flatnonzero(overlaps >= least).tolist() if span not in taken]
    if free:
        taken.add(max(free, key=lambda span: overlaps[span]))
    return bool(free)


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
