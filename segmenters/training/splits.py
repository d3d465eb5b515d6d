"""Clips sorted into what is trained on, what is validated on, and what is left for self-training."""

from collections.abc import Iterator, Sequence

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.segmenters.clips import Clip
from signcam.segmenters.frames import in_view
from signcam.segmenters.tiers.spans import runs_of
from signcam.segmenters.tiers.tier import Tier
from signcam.segmenters.training.augment import Take
from signcam.segmenters.views.ticks import LONGEST_STEP_S

LEAST_OTHER_S = 2.0
VALIDATION_EVERY = 4  # stretches
# Long recordings are self-trained on in pieces, as if they were clips. Past the limit, evenly spread ones are used.
PIECE_S = 30.0
LEAST_PIECE_FRAMES = 16
MOST_UNLABELLED_FRAMES = 60_000


def labelled_takes(clips: Sequence[Clip], tier: Tier, least_spans: int) -> list[Take]:
    """The clips with labels, once it is sure that there are enough to learn from."""
    takes = [Take(_seen_by(tier, clip.frames), clip.targets) for clip in clips if clip.targets.any()]
    spans = count_spans(takes)
    other_s = sum(_seconds(take.frames, (take.targets < 0) & take.frames["seen"]) for take in takes)
    missing = []
    if spans < least_spans:
        missing.append(f"at least {least_spans} span{'s' * (least_spans > 1)} of {tier.name} (found {spans})")
    if other_s < LEAST_OTHER_S:
        missing.append(f"at least {LEAST_OTHER_S:g} seconds that are not {tier.name} (found {other_s:.1f})")
    if missing:
        advice = " and ".join(missing)
        raise SigncamError(f"There are too few labels to train on: label {advice}, with a {tier.needs} in view.")
    return takes


def unlabelled_takes(clips: Sequence[Clip], tier: Tier) -> list[Take]:
    """Pieces of the clips, with a target of 1 on the unlabelled frames in which the tier could occur."""
    pieces = [
        (clip.frames[piece], free)
        for clip in clips
        for piece in _pieces(clip.frames, PIECE_S)
        if (free := clip.unlabelled[piece] & in_view(clip.frames[piece], tier.needs)).sum() >= LEAST_PIECE_FRAMES
    ]
    every = 1 + sum(len(free) for _, free in pieces) // MOST_UNLABELLED_FRAMES
    return [Take(_seen_by(tier, frames), free) for frames, free in pieces[::every]]


def _seen_by(tier: Tier, frames: Array) -> Array:
    """The frames, with `seen` saying whether they show what this tier needs."""
    if tier.needs != "hand":
        frames = frames.copy()
        frames["seen"] = in_view(frames, tier.needs)
    return frames


def split(takes: Sequence[Take]) -> tuple[list[Take], list[Take]]:
    """The same frames twice: with the labels to train on, and with those to validate on. No span is cut in two."""
    training, validation, counts = [], [], {1: 0, -1: 0}
    for frames, targets in takes:
        held = np.zeros(len(targets), bool)
        spans = _spans(Take(frames, targets))
        others = np.flatnonzero((targets < 0) & frames["seen"])
        seconds = [others[piece] for piece in _pieces(frames[others], LEAST_OTHER_S / 2)]
        for kind, stretches in ((1, spans), (-1, seconds)):
            for stretch in stretches:
                held[stretch] = counts[kind] % VALIDATION_EVERY == 1
                counts[kind] += 1
        training.append(Take(frames, targets * ~held))
        validation.append(Take(frames, targets * held))
    return training, validation


def describe(clips: Sequence[Clip]) -> dict[str, object]:
    """How much a model learned from. It names no file and no signer, since models get passed around."""
    seconds = np.sum(
        [[_seconds(c.frames, kind) for kind in (c.targets > 0, c.targets < 0, c.unlabelled)] for c in clips], 0
    )
    names = "positive_s", "other_s", "unlabelled_s"
    return {"signers": len({clip.signer for clip in clips}), **dict(zip(names, seconds.round(1).tolist(), strict=True))}


def _seconds(frames: Array, chosen: Array) -> float:
    return float(np.minimum(np.diff(frames["time"]), LONGEST_STEP_S)[chosen[:-1]].sum())


def _pieces(frames: Array, seconds: float) -> Iterator[slice]:
    if len(frames):
        starts = np.unique((frames["time"] - frames["time"][0]) // seconds, return_index=True)[1]
        yield from map(slice, starts, [*starts[1:], len(frames)])


def count_spans(takes: Sequence[Take]) -> int:
    return sum(len(_spans(take)) for take in takes)


def _spans(take: Take) -> list[slice]:
    """The spans in which something was seen."""
    return [slice(a, b) for a, b in runs_of(take.targets > 0) if take.frames["seen"][a:b].sum() > 2]
