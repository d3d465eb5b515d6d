"""A video's per-frame file: tracked, surveyed, and then scored."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from signcam.analysis.scorer import Scorer
from signcam.analysis.survey import Survey
from signcam.core.errors import SigncamError
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Annotation
from signcam.stream.offline.analyze.outputs import FRAMES
from signcam.stream.offline.analyze.plan import VideoJob
from signcam.stream.offline.analyze.receipt import TRACKING, Receipt
from signcam.stream.offline.jobs import Report, part_of
from signcam.stream.offline.locations import Fingerprint, fingerprint, local_copy, stamp_of
from signcam.stream.offline.tracking import Tracked, Tracking, results_in, track

TRACKING_SHARE = 0.93


def write_frames(
    job: VideoJob, video: Path, source: Fingerprint, earlier: Receipt | None, part: Path, report: Report
) -> Receipt:
    """`video` is a local copy, if the job's is remote."""
    request, scoring = job.request, part_of(report, TRACKING_SHARE, 1)
    with _tracked(job, video, source["sha256"], earlier, part.parent, part_of(report, 0, TRACKING_SHARE)) as tracked:
        survey = Survey(tracked.results, request.settings["hand"], tracked.chosen)
        scorer = Scorer(request.model, request.words)
        with part.open("wb") as file:
            for result in scorer.run(survey.revised()):
                file.write(result.to_line())
                scoring(result.frame / survey.frames)
    if stamp_of(job.video) != source["stamp"] and fingerprint(job.video)["sha256"] != source["sha256"]:
        raise SigncamError(f"{job} changed while it was being read.")
    return Receipt(
        video=str(job),
        file=job.file,
        source=source,
        settings=request.settings,
        frames=survey.frames,
        spans=sum(span.tier == FINGERSPELLING for span in scorer.spans),
        damage=tracked.damage,
        size=tracked.size,
        length=round(survey.length_s, 3),
        people=len(survey.census.people.keys() - {0}),
        person=survey.main or 1,
        sole_signer=tracked.chosen is not None or survey.census.has_one_signer,
        has_hands=survey.census.has_hands,
        annotations=sorted(map(Annotation.suggested, scorer.spans), key=lambda each: each[:4]),
    )


@contextmanager
def _tracked(
    job: VideoJob, video: Path, sha256: str, earlier: Receipt | None, folder: Path, report: Report
) -> Iterator[Tracked]:
    """A new model or word list needs no new tracking."""
    settings = job.request.settings
    box = settings["head_box"] and tuple(settings["head_box"])
    if earlier and earlier.saw(sha256, settings) and job.output.is_current(FRAMES, earlier):
        with local_copy(job.output.location(FRAMES)) as frames:
            yield Tracked(partial(results_in, frames), earlier.size, earlier.person if box else None, earlier.damage)
    else:
        key = repr([sha256, *(settings[name] for name in TRACKING)])
        yield track(video, Tracking(str(job), settings["hand"], box, job.overlap), folder, report, key)
