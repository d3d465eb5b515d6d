"""Makes a session from a video file: an upright H.264 copy, every frame tracked, and any labels that came with it."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import av

from signcam.analysis.observer import HeadBox
from signcam.analysis.people import Presence
from signcam.analysis.scorer import Scorer
from signcam.analysis.survey import Survey
from signcam.core.files import make_file, make_folder, sync
from signcam.core.text import MAX_NAME, NOT_XML, clean_name
from signcam.media.decoding import DamagedVideo, open_video, read_frames, video_stream
from signcam.media.encoding import Size
from signcam.media.writing import writing_video
from signcam.sessions.models import Models
from signcam.sessions.participants import Cast, assign
from signcam.sessions.session import Session
from signcam.sessions.suggestions import suggestions
from signcam.sessions.understanding import Choices, Understanding, read_label_file, understand
from signcam.stream.offline.analyze.index import finished_results
from signcam.stream.offline.jobs import Report, part_of
from signcam.stream.offline.locations import fingerprint
from signcam.stream.offline.tracking import Tracked, Tracking, results_in, track, tracking_settings

NO_HANDS = "No hands were found in it, so there is no fingerspelling to suggest."


@dataclass(frozen=True)
class Import:
    """`upload_name` is set for a file sent by a page."""

    video: Path
    labels: Path | None = None
    choices: Choices = field(default_factory=Choices)
    title: str = ""
    signer: str = ""
    hand: str = "auto"
    head_box: HeadBox | None = None
    words: tuple[str, ...] = ()
    upload_name: str = ""
    overlap: bool = False

    def __str__(self) -> str:
        return self.upload_name or str(self.video)

    @property
    def name(self) -> str:
        return self.upload_name or self.video.name


@dataclass(frozen=True)
class Imported:
    """`notes` are for the user, besides what was understood of the labels."""

    session: str
    notes: list[str]


def preview(job: Import) -> Understanding:
    """What the labels mean. It is quick, and refuses what the import would."""
    clean_name(job.title), clean_name(job.signer)
    with open_video(job.video, str(job)) as container:
        duration, stream = container.duration and container.duration / av.time_base, video_stream(container)
        fps = float(stream.guessed_rate) if stream and stream.guessed_rate else None
    if job.labels is None:
        return Understanding()
    return understand(read_label_file(job.labels, job.name, duration, fps), job.choices, job.name, duration)


def import_video(models: Models, job: Import, report: Report = lambda _: None) -> Imported:
    """The session appears in the store only once it is whole."""
    understanding, model, sha256 = preview(job), models.load(), fingerprint(str(job.video.absolute()))["sha256"]
    with models.store.workspace() as workspace:
        session = Session(make_folder(workspace / "session"))
        tracked = _tracked(job, sha256, workspace, part_of(report, 0, 0.55))
        survey = Survey(tracked.results, job.hand, tracked.chosen)
        signer, main = clean_name(job.signer), survey.main or 1
        is_sure = tracked.chosen is not None or survey.census.has_one_signer
        cast = Cast(survey.census.people, main, is_sure, signer, _sides(survey.census.people))
        labels, notes = assign(understanding, job.choices if job.labels else Choices(), cast, round(survey.length_s, 3))
        signer = signer or next((entry.name for entry in labels.people if entry.person == main), "")

        size, is_sound_whole = _copy(job, session, part_of(report, 0.55, 0.9))
        with make_file(session.results_path).open("wb") as lines:
            lines.writelines(result.to_line() for result in Scorer(model, job.words).run(survey.revised()))
        original = str(job.video.absolute())
        original = "" if job.upload_name or NOT_XML.search(original) else original
        title, source = job.title.strip() or Path(job.name).stem[:MAX_NAME], clean_name(job.name[:MAX_NAME])
        session.begin(size, title, signer, source=source, original=original, sha256=sha256)
        damage = f"{NOT_XML.sub('?', tracked.damage)} The session holds what could be read." if tracked.damage else ""
        session.finish(person=main, damage=damage)
        labels.save(session.labels_path)
        session.use_hand(job.hand)
        if job.labels and job.labels.suffix.lower() == ".eaf":
            shutil.copyfile(job.labels, make_file(session.elan_path))
        if job.words:
            session.expect(job.words)
        suggestions(session, model, part_of(report, 0.9, 1))
        session.thumbnail()
        for path in session.folder.glob("[!.]*"):
            sync(path)
        notes += filter(
            None,
            [
                damage,
                NO_HANDS * (not survey.census.has_hands),
                "Some of its sound could not be read." * (not is_sound_whole),
            ],
        )
        return Imported(session.folder.rename(models.store.new_folder()).name, notes)


def _sides(people: Mapping[int, Presence]) -> dict[str, int]:
    """Passers-by do not count."""
    least_s = max((each.in_view_s for each in people.values()), default=0) / 2
    stay = {n: each.portrait[1].centre[0] for n, each in people.items() if each.portrait and each.in_view_s >= least_s}
    row = sorted(stay, key=stay.__getitem__)
    return {"left": row[0], "right": row[-1]} if len(row) > 1 else {}


def _tracked(job: Import, sha256: str, folder: Path, report: Report) -> Tracked:
    if found := finished_results(sha256, tracking_settings(job.hand, job.head_box)):
        frames, receipt = found
        return Tracked(
            partial(results_in, frames), receipt.size, receipt.person if job.head_box else None, receipt.damage
        )
    return track(job.video, Tracking(str(job), job.hand, job.head_box, job.overlap), folder, report)


def _copy(job: Import, session: Session, report: Report) -> tuple[Size, bool]:
    """The copy's size, and whether it has all of the sound."""
    with (
        make_file(session.video_path).open("wb") as file,
        writing_video(file, job.video) as writer,
        suppress(DamagedVideo),
    ):
        for frame in read_frames(job.video, str(job), report):
            writer.write(frame)
    return writer.size, writer.sound is None or writer.sound.whole
