"""Tests a newly trained tier against the one in use, on labels that neither has learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.metrics import Figures, assess
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import personal
from signcam.segmenters.training.adaptation import adapt
from signcam.stream.offline.jobs import Report
from signcam.stream.offline.retraining.folds import Fold, deal, inside, outside

ENOUGH_SPANS = 30  # once this many are held out, further folds add time and little certainty

Labelled = Mapping[str, Sequence[Stretch]]  # by clip


@dataclass(frozen=True)
class Learned:
    """How a tier was trained: the digest of the model that it started from, and the labels."""

    base: str
    labels: dict[str, list[Stretch]]


@dataclass(frozen=True)
class Comparison:
    """`before` and `after` are None if there were too few labels to hold any out.

    The model in use is `favoured` if it had learned some of those labels, and could not be trained again without them.
    """

    tier: str
    before: Figures | None
    after: Figures | None
    is_new: bool
    favoured: bool = False

    def rows(self) -> list[tuple[str, float, float]]:
        if self.before is None or self.after is None:
            return []
        names = {"frame_f1": "Frame F1", "precision": "Precision", "recall": "Recall", "span_f1": "Span F1"}
        names |= {"letter_error": "Letter error"} if self.after.letters else {}
        return [(title, getattr(self.before, name), getattr(self.after, name)) for name, title in names.items()]

    @property
    def gain(self) -> float | None:
        """In frame F1, and where the labels have words, in letter error too."""
        if self.before is None or self.after is None:
            return None
        before, after = (round(each.frame_f1 - each.letter_error, 3) for each in (self.before, self.after))
        return after - before

    @property
    def passed(self) -> bool:
        """A tier that nothing suggested before has nothing to lose."""
        return self.is_new or (self.gain is not None and self.gain >= 0)

    @property
    def verdict(self) -> str:
        if self.gain is None or self.after is None:
            return f"There are too few labels to test {self.tier} on: confirm more spans, in separate places."
        judgement = "better" if self.gain > 0 else "worse" if self.gain < 0 else "just as well"
        caveat = " The model in use had learned some of them, which favours it." * self.favoured
        caveat += " With so few spans, the figures are rough." * (self.after.spans < ENOUGH_SPANS)
        how = "had no rival" if self.is_new else f"does {judgement}"
        return f"The new model {how} on held-out labels of {self.tier} (spans: {self.after.spans}).{caveat}"


def compare(
    tier: str, start: Model, in_use: Model, learned: Learned | None, clips: list[Clip], report: Report
) -> Comparison:
    """Cross-validates. `learned` is what the tier in use was trained on, if it was trained on these sessions."""
    labelled = {clip.name: clip.stretches for clip in clips}
    folds, before, after, favoured = deal(labelled), Figures(), Figures(), False
    can_repeat = learned is not None and learned.base == start.digest and learned.labels.keys() <= labelled.keys()
    for number, fold in enumerate(folds):
        report(number / len(folds))
        if after.spans >= ENOUGH_SPANS or not (new := _adapt_without(fold, tier, start, clips, labelled)):
            continue
        rival = in_use
        if learned and any(inside(learned.labels.get(name, ()), windows) for name, windows in fold.items()):
            if not can_repeat:
                favoured = True
            elif all(list(labelled[name]) == learned.labels.get(name, []) for name in labelled):
                rival = new
            else:
                rival = _adapt_without(fold, tier, start, clips, learned.labels) or start
        held = [replace(clip, stretches=inside(clip.stretches, fold.get(clip.name, []))) for clip in clips]
        before += assess(rival, held, tier) if tier in rival.tiers else Figures()
        after += assess(new, held, tier)
    is_new = tier not in in_use.tiers
    return (
        Comparison(tier, before, after, is_new, favoured) if after.true_frames else Comparison(tier, None, None, is_new)
    )


def _adapt_without(fold: Fold, tier: str, start: Model, clips: list[Clip], labelled: Labelled) -> Model | None:
    rest = []
    for clip in clips:
        windows = fold.get(clip.name, [])
        hidden = (Stretch(start, end, None) for start, end in windows)  # from self-training too
        rest.append(replace(clip, stretches=(*outside(labelled.get(clip.name, ()), windows), *hidden)))
    try:
        return adapt(start, rest, personal(tier))
    except SigncamError:  # too few labels are left
        return None
