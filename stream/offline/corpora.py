"""A labelled corpus through the Analyzer's trackers: clips to train on, and figures for each signer."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from signcam.core.errors import SigncamError
from signcam.segmenters.clips import Clip
from signcam.segmenters.metrics import Figures, assess
from signcam.segmenters.model import Model
from signcam.sessions.corpus import Entry
from signcam.stream.offline.extraction import extract
from signcam.stream.offline.jobs import Workers

if TYPE_CHECKING:
    from signcam.segmenters.recipes import Recipe


def load_clips(
    entries: Sequence[Entry],
    hand: str = "auto",
    workers: Workers | None = None,
    cache_dir: Path | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> list[Clip]:
    """A clip for each entry, from the cache where it has one. `progress` runs from 0 to 1."""
    videos = [entry.video for entry in entries]
    seen = extract(
        videos, hand=hand, cache_dir=cache_dir, workers=workers, on_progress=lambda done: progress(done / len(videos))
    )
    clips = [Clip.of(each, e.stretches, e.name, e.signer) for e, each in zip(entries, seen, strict=True)]
    for clip in clips:
        last = clip.frames["time"].max(initial=0)
        if late := [stretch.start for stretch in clip.stretches if stretch.start > last + 1]:
            raise SigncamError(
                f"{clip.name} has a label from {late[0]:g} s but ends at {last:.1f} s; give times in seconds."
            )
    return clips


def select(entries: Sequence[Entry], names: Collection[str]) -> list[Entry]:
    """The entries of these signers or in these folders; all of them if there are no names."""

    def known_as(entry: Entry) -> set[str]:
        return {entry.signer, *map(str, PurePosixPath(entry.name).parents)}

    wanted = {name.rstrip("/") for name in names}
    if unknown := wanted.difference(*map(known_as, entries)):
        raise SigncamError(f"The corpus has no signer or folder called {min(unknown)!r}.")
    return [entry for entry in entries if not wanted or wanted & known_as(entry)]


def signers_of(clips: Sequence[Clip]) -> list[str]:
    """The signers who have labels."""
    if not (signers := sorted({clip.signer for clip in clips if clip.targets.any()})):
        raise SigncamError("Nothing is labelled, so there is nothing to score; label some fingerspelling and signing.")
    return signers


def assess_signers(
    model_for: Callable[[str], Model], clips: Sequence[Clip], words: Sequence[str] = ()
) -> Iterator[tuple[str, Figures]]:
    for signer in signers_of(clips):
        yield signer, assess(model_for(signer), [clip for clip in clips if clip.signer == signer], words=words)


def unseen_models(clips: Sequence[Clip], recipe: "Recipe") -> Callable[[str], Model]:
    """For any signer, a model trained on these clips without that signer's, unlabelled ones included."""
    from signcam.segmenters.training import train  # scikit-learn takes seconds to load, and scoring needs none

    models: dict[str | None, Model] = {}

    def model_for(signer: str) -> Model:
        others = [clip for clip in clips if clip.signer != signer]
        left_out = signer if len(others) < len(clips) else None
        if left_out not in models:
            try:
                models[left_out] = train(others, recipe)
            except SigncamError as error:
                raise SigncamError(f"With {signer} left out: {error}") from None
        return models[left_out]

    return model_for
