import sys
from pathlib import Path
from typing import Any

import click

from signcam.commands.options import (
    hand_option,
    head_box_option,
    progress_bar,
    sessions_option,
    words_option,
    workers_option,
)
from signcam.core.text import printable


def _people(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, int | str]:
    parts = {name.strip(): who.strip() for name, _, who in (pair.rpartition("=") for pair in pairs)}
    if not all(who.isdecimal() or who in ("main", "left", "right") for who in parts.values()):
        raise click.BadParameter("write it as NAME=2 or NAME=left, or as 2 for labels that name nobody.")
    return {name: int(who) if who.isdecimal() else who for name, who in parts.items()}


@click.command("import")
@click.argument("videos", nargs=-1, required=True, metavar="VIDEO...")
@click.option(
    "--labels",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="An ELAN, CSV or WebVTT file.  [default: in a folder, the one with each video's name]",
)
@click.option("--tier", "tiers", metavar="NAME", multiple=True, help="This tier marks fingerspelling. May be repeated.")
@click.option(
    "--glosses", is_flag=True, help="Only glosses like fs-WORD are fingerspelling; the other glosses are not."
)
@click.option(
    "--spelled-as", metavar="PATTERN", multiple=True, help="A further convention, such as @WORD. May be repeated."
)
@click.option("--complete", is_flag=True, help="The labels mark all the fingerspelling: confirm that the rest is not.")
@click.option(
    "--person",
    "people",
    metavar="NAME=WHO",
    multiple=True,
    callback=_people,
    help="Who this participant is: a person's number, main, left or right.",
)
@click.option("--force", is_flag=True, help="Take labels that seem to be for another video.")
@click.option("--preview", is_flag=True, help="Say how the labels would be read, and import nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask whether the labels were read rightly.")
@click.option("--title", default="", help="[default: the video's name]")
@click.option("--signer", default="", help="Who is signing.")
@words_option
@head_box_option
@hand_option
@sessions_option
@workers_option
def command(
    videos: tuple[str, ...], preview: bool, yes: bool, sessions_dir: Path | None, workers: int | None, **options: Any
) -> None:
    """Make a session from a copy of each video, and print its ID.

    A folder is searched for videos that no session holds yet, so running it again goes on where it stopped.
    """
    said = {name: options.pop(name) for name in ("tiers", "glosses", "spelled_as", "complete", "people", "force")}
    if any(said.values()) and not options["labels"] and not any(Path(video).is_dir() for video in videos):
        raise click.UsageError("--tier, --glosses, --spelled-as, --complete, --person and --force need --labels.")

    from contextlib import closing
    from dataclasses import replace
    from functools import partial

    from signcam.core.errors import SigncamError
    from signcam.sessions.models import Models
    from signcam.sessions.store import SessionStore
    from signcam.sessions.understanding import Choices
    from signcam.stream.offline import importing
    from signcam.stream.offline.corpus_import import imports_in
    from signcam.stream.offline.jobs import Workers, run_jobs
    from signcam.trackers.model_files import fetch_models

    models, failures, jobs, confirms = Models(SessionStore(sessions_dir)), [], [], False

    def tell(*lines: str) -> None:
        for line in lines:
            print(printable(line), file=sys.stderr)  # a progress bar catches this, and keeps it above itself

    def fail(sentence: str) -> None:
        failures.append(sentence)
        tell(f"Error: {sentence}")

    for job in imports_in(
        videos, importing.Import(Path(), choices=Choices(**said), **options), models.store, tell, fail
    ):
        try:
            understanding = importing.preview(job)
        except SigncamError as error:
            fail(str(error))
            continue
        jobs.append(job)
        confirms |= bool(understanding.confirmed)
        if job.labels:
            tell(f"{job.labels.name}, for {job.name}:", *(f"  {line}" for line in understanding.describe()))

    if jobs and not preview:
        if confirms and not yes and sys.stdin.isatty() and sys.stderr.isatty():
            click.confirm("Training will learn from these. Go on?", default=True, abort=True, err=True)
        fetch_models()
        pool = Workers(workers)
        jobs = [replace(job, overlap=pool.overlap(len(jobs))) for job in jobs]
        with progress_bar() as bar:
            task = bar.add_task("Importing", total=1)
            outcomes = run_jobs(
                partial(importing.import_video, models), jobs, pool, lambda done: bar.update(task, completed=done)
            )
            with closing(outcomes):
                for job, outcome in outcomes:
                    if isinstance(outcome, SigncamError):
                        fail(str(outcome))
                    else:
                        tell(*(f"{job.name}: {note}" for note in outcome.notes))
                        print(outcome.session, flush=True)
        models.store.sweep()
    if failures:
        raise SystemExit(1)
