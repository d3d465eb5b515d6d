"""The first pass over a file: everyone's head, hands and contour, kept on disk so that a long video can be resumed."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from signcam.analysis.observer import HeadBox, Observer, Stage
from signcam.analysis.results import Result, read_results
from signcam.core.code import code_digest
from signcam.core.files import replacing, sync
from signcam.media.decoding import DamagedVideo, Frame, read_frames
from signcam.media.encoding import Size, letterbox, size_of
from signcam.sessions.timeline import CACHE_FAULTS
from signcam.stream.offline.ahead import ahead
from signcam.stream.offline.folders import LANDMARKS
from signcam.stream.offline.jobs import Report
from signcam.trackers.hands import FILE_SETTINGS

CHECKPOINT = "checkpoint.npz"
CHECKPOINT_FRAMES = 450


def tracking_version() -> str:
    return f"{version('signcam')}+{code_digest('media', 'trackers', 'segmenters.contour', 'analysis')}"


def tracking_settings(hand: str, head_box: HeadBox | None) -> dict[str, Any]:
    """As a receipt states them."""
    return {"signcam": tracking_version(), "hand": hand, "head_box": head_box and list(map(float, head_box))}


@dataclass(frozen=True)
class Tracking:
    """`name` is the file's, for messages. With `overlap`, decoding and the trackers each get a thread."""

    name: str
    hand: str = "auto"
    head_box: HeadBox | None = None
    overlap: bool = False


@dataclass(frozen=True)
class Tracked:
    """`results` can be read again and again. `chosen` is the person in the head box."""

    results: Callable[[], Iterable[Result]]
    size: Size
    chosen: int | None = None
    damage: str | None = None


def track(file: Path, settings: Tracking, folder: Path, report: Report, key: str = "") -> Tracked:
    """Works in `folder`, and goes on from where a run with the same `key` stopped there."""
    if file.suffix.lower() == LANDMARKS:
        from signcam.sessions.formats.pose.reading import PoseFile

        landmarks = PoseFile(file, settings.name)
        return Tracked(landmarks.results, landmarks.size, landmarks.person_in(settings.head_box))

    lines = folder / "tracked.jsonl"
    state: dict[str, Any] = {"key": key, "bytes": 0, "from_s": 0.0, "size": None, "damage": None, "share": 0.0}
    observer = _resumed(folder / CHECKPOINT, state, settings) or Observer(
        settings.hand, settings.head_box, FILE_SETTINGS
    )
    stage: Stage = ahead if settings.overlap else nullcontext
    with ExitStack() as stack:
        frames = stack.enter_context(stage(stack.enter_context(closing(_frames(file, settings.name, state)))))
        out = stack.enter_context(lines.open("ab"))
        out.truncate(state["bytes"])
        while True:
            counted = observer.count
            with closing(observer.observe_all(islice(frames, CHECKPOINT_FRAMES), stage)) as results:
                for result in results:
                    state["bytes"] += out.write(result.to_line())
                    report(state["share"])
            if observer.count < counted + CHECKPOINT_FRAMES:
                break
            out.flush()
            sync(lines)
            state |= {"from_s": result.time + 1e-4, "count": observer.count, "chosen": observer.attention.chosen}
            with replacing(folder / CHECKPOINT) as part:
                np.savez(part, allow_pickle=False, signcam=json.dumps(state), **observer.heads.memory())
    return Tracked(partial(results_in, lines), state["size"], observer.attention.chosen, state["damage"])


def results_in(path: Path) -> Iterator[Result]:
    with path.open("rb", buffering=1 << 20) as lines:
        yield from read_results(lines)


def _resumed(checkpoint: Path, state: dict[str, Any], settings: Tracking) -> Observer | None:
    with suppress(*CACHE_FAULTS), checkpoint.open("rb") as file, np.load(file) as saved:
        earlier = json.loads(saved["signcam"].item())
        if earlier["key"] == state["key"] and checkpoint.with_name("tracked.jsonl").stat().st_size >= earlier["bytes"]:
            observer = Observer(settings.hand, None, FILE_SETTINGS)
            observer.heads.recall({name: saved[name] for name in saved if name != "signcam"})
            observer.count, observer.attention.chosen = earlier["count"], earlier["chosen"]
            state |= earlier | {"size": tuple(earlier["size"])}
            return observer
    checkpoint.unlink(missing_ok=True)
    return None


def _frames(file: Path, name: str, state: dict[str, Any]) -> Generator[Frame, None, None]:
    """Each fitted inside the size of the first."""
    # Once it has freed a block this large, glibc reuses the memory of pictures instead of mapping each afresh.
    np.empty(30_000_000, np.uint8)
    try:
        for frame in read_frames(file, name, partial(state.__setitem__, "share"), state["from_s"]):
            state["size"] = state["size"] or size_of(frame.image)
            yield Frame(letterbox(frame.image, state["size"]), frame.time)
    except DamagedVideo as error:
        state["damage"] = str(error)
