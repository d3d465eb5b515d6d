"""A session's pictures: the video with overlays, a clip of each span, and head boxes."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import IO

from signcam.analysis.overlay import Tag, shapes
from signcam.analysis.painting import can_draw, paint
from signcam.analysis.results import Person, Result
from signcam.core.text import file_stem
from signcam.core.values import Box, Head
from signcam.media.decoding import DamagedVideo, Frame, frames_between, read_frames
from signcam.media.encoding import size_of
from signcam.media.packets import start_of
from signcam.media.writing import writing_video
from signcam.segmenters.clips import ROUNDING_S
from signcam.segmenters.model import Model
from signcam.sessions.annotations import Annotation, near
from signcam.sessions.formats.mot import mot_text
from signcam.sessions.session import Session
from signcam.sessions.suggestions import suggestions
from signcam.sessions.timeline import Timeline
from signcam.stream.offline.export.spans import annotated
from signcam.stream.offline.jobs import Report


def write_overlaid(session: Session, model: Model, suggested: bool, file: IO[bytes], report: Report) -> list[str]:
    """What a user has judged or corrected is shown in place of the model's guess. Gives notes for the user."""
    timeline, labels, found = session.timeline(), session.labels(), suggestions(session, model)
    video, heads = annotated(session, model, suggested), _corrected(session, timeline)
    shown = [each for each in video.annotations if each.status != "rejected" and each.tier in found.tiers]
    during, offset_s = near(shown), start_of(session.video_path)
    with writing_video(file, session.video_path) as writer, suppress(DamagedVideo):
        for frame in read_frames(session.video_path, on_progress=report):
            index = timeline.frame_at(frame.time + offset_s)
            (stored,) = session.results_on(timeline, [index])
            people = found.applied(stored, labels).people if stored else {}
            for number, box in heads.get(index, {}).items():
                person = people.get(number) or Person(frame.time, None, (), None, number)
                people[number] = replace(person, head=replace(person.head or Head(box, 0, 0, 1), box=box))
            time = float(timeline.times[index]) + ROUNDING_S
            tags = [
                Tag(each.person, each.value.strip() or each.tier, each.status == "confirmed", each.tier)
                for each in during(time, time + 1e-9)
            ]
            layers = shapes(
                Result.of(index, time, people, video.main),
                size_of(frame.image),
                tags,
                video.names if len(found.people) > 1 else {},
            )
            writer.write(Frame(paint(frame.image, layers), frame.time))
    undrawn = next(
        (
            text
            for text in (*{each.value for each in shown}, *video.names.values())
            if not can_draw(" ".join(text.split()))
        ),
        None,
    )
    return (
        [f"No font on this machine has the letters of {undrawn!r}; install Noto Sans CJK or the like."]
        if undrawn
        else []
    )


def clips(session: Session, model: Model, suggested: bool, tier: str, title: str) -> dict[str, Annotation]:
    """Each span of the tier, by a name that gives its word, its session and its start in milliseconds."""
    named: dict[str, Annotation] = {}
    timeline = session.timeline()
    for each in annotated(session, model, suggested).annotations:
        if each.tier == tier and each.status != "rejected" and timeline.frames_between(each.start, each.end):
            word = file_stem(each.value[:30]) or file_stem(tier[:30])
            stem = f"{word}_{title if len(title.encode()) < 90 else session.id}_{round(each.start * 1000)}"
            stem += "_suggested" * (each.status == "suggested")
            names = (f"{stem}{f'-{number}' * (number > 1)}.mp4" for number in count(1))
            named[next(name for name in names if name not in named)] = each
    return named


def write_clip(session: Session, span: Annotation, file: IO[bytes]) -> None:
    timeline, offset_s = session.timeline(), start_of(session.video_path)
    frames = timeline.frames_between(span.start, span.end)
    start_s, end_s = (float(timeline.edges[edge]) - offset_s for edge in (frames.start, frames.stop))
    with writing_video(file, session.video_path, start_s) as writer:
        for frame in frames_between(session.video_path, start_s - 1e-4, end_s - 1e-4):
            writer.write(Frame(frame.image, max(frame.time, start_s)))


def boxes_file(session: Session) -> bytes:
    """Everyone's head in each frame, in MOT form. A corrected keyframe takes the place of the tracker's box."""
    return mot_text(_boxes(session)).encode()


def _boxes(session: Session) -> Iterator[tuple[int, int, Box, float]]:
    timeline, ignored = session.timeline(), session.labels().ignored
    corrected = _corrected(session, timeline)
    for frame, result in enumerate(session.results_on(timeline, range(len(timeline.times)))):
        people = result.people if result and result.frame == frame else {}
        boxes = {number: (each.head.box, each.head.confidence) for number, each in people.items() if each.head}
        boxes |= {number: (box, 1.0) for number, box in corrected.get(frame, {}).items()}
        yield from ((frame, number, *boxes[number]) for number in sorted(boxes.keys() - ignored))


def _corrected(session: Session, timeline: Timeline) -> dict[int, dict[int, Box]]:
    """By frame, then by person."""
    boxes: dict[int, dict[int, Box]] = {}
    for head in session.labels().heads:
        boxes.setdefault(timeline.frame_at(head.time), {})[head.person] = head.box
    return boxes
