import json
from dataclasses import asdict, astuple, replace
from pathlib import Path

import click

from signcam.commands.options import progress_bar, sessions_option


@click.command("head")
@click.argument("paths", metavar="[FOOTAGE]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--boxes",
    "box_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="OTB or MOT text, for every frame or only some.  [default: groundtruth.txt, or the video's name with .txt]",
)
@click.option("--track", type=int, help="Which track of a MOT file is the head.")
@click.option("--session", "session_ids", metavar="ID", multiple=True, help="Score against a session's head keyframes.")
@sessions_option
@click.option("--find", is_flag=True, help="Let the tracker find the head, instead of starting it on the first box.")
@click.option("--classic", is_flag=True, help="Use the paper's settings.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def command(
    paths: tuple[Path, ...],
    box_file: Path | None,
    track: int | None,
    session_ids: tuple[str, ...],
    sessions_dir: Path | None,
    find: bool,
    classic: bool,
    as_json: bool,
) -> None:
    """Score the head tracker against known boxes.

    FOOTAGE is a video, a folder with a video or numbered pictures, or a folder of such folders. S is the mean Dice
    overlap; success and precision are OTB's.
    """
    if not paths and not session_ids:
        raise click.UsageError("Name some footage, or a session with --session.")
    if box_file and len(paths) != 1:
        raise click.UsageError("--boxes goes with exactly one video or folder.")

    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.head_evaluation import find_footage, follow, score, session_footage
    from signcam.trackers.head import CLASSIC, DEFAULT, HeadTracker
    from signcam.trackers.scores import mean_scores

    clips = [replace(clip, given_start=not find) for path in paths for clip in find_footage(path, box_file, track)]
    clips += [session_footage(SessionStore(sessions_dir).finished(name)) for name in session_ids]
    tracker = HeadTracker(CLASSIC if classic else DEFAULT)
    rows = []
    with progress_bar() as bar:
        task = bar.add_task("Tracking", total=sum(max(clip.boxes, default=0) + 1 for clip in clips))
        for clip in clips:
            tracker.reset()
            rows.append((clip.name, len(clip.scored), score(follow(tracker, clip, lambda: bar.advance(task)), clip)))
    mean = mean_scores([scores for _, _, scores in rows])

    if as_json:
        each = [{"name": name, "boxes": count, **asdict(scores)} for name, count, scores in rows]
        click.echo(json.dumps({"footage": each, "mean": asdict(mean)}, indent=2))
        return
    if len(rows) > 1:
        rows.append(("Mean", sum(count for _, count, _ in rows), mean))
    width = max(7, *(len(name) for name, _, _ in rows))
    click.echo(
        "Footage".ljust(width) + "".join(f"{title:>11}" for title in ("Boxes", "S", "Success", "Precision", "Found"))
    )
    for name, count, scores in rows:
        click.echo(f"{name:{width}}{count:11}" + "".join(f"{figure:11.3f}" for figure in astuple(scores)))
