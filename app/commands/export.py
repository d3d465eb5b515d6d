from pathlib import Path

import click

from signcam.commands.options import model_option, progress_bar, sessions_option
from signcam.core.text import printable

FORMATS = "eaf", "csv", "vtt", "txt", "mp4", "pose", "parquet", "clips", "table"


@click.command("export")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--all", "every", is_flag=True, help="Export every session.")
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Path(path_type=Path),
    help="A file, whose suffix picks the format: .eaf (ELAN), .csv, .vtt, .txt (MOT head boxes), .mp4 (with overlays), "
    ".zip (clips), .pose or .parquet. With --format, a folder.",
)
@click.option(
    "--format",
    "kind",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Write each session into the folder in this format; clips is a video of each span, and table one CSV file.",
)
@click.option("--tier", default="fingerspelling", show_default=True, help="The tier to make clips of.")
@click.option(
    "--suggested/--no-suggested",
    default=None,
    help="Include the suggestions that nobody has judged, marked as such.  [default: in all but WebVTT]",
)
@click.option("--overwrite", "--force", is_flag=True, help="Replace a file that exists. An ELAN file keeps its tiers.")
@model_option
@sessions_option
def command(
    ids: tuple[str, ...],
    every: bool,
    target: Path,
    kind: str | None,
    tier: str,
    suggested: bool | None,
    overwrite: bool,
    model_file: str | None,
    sessions_dir: Path | None,
) -> None:
    """Write sessions' spans, clips, landmarks, head boxes or video.

    Several sessions, or --all, to one .csv file give a table of the corpus.
    """
    if every == bool(ids):
        raise click.UsageError("Name some sessions, or say --all.")
    if kind is None and (every or len(ids) > 1):
        if target.suffix.lower() != ".csv":
            raise click.UsageError("Several sessions go into one .csv table, or with --format into a folder.")
        kind = "table"

    from signcam.core.errors import SigncamError
    from signcam.sessions.models import Models
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.export.corpus import export_sessions
    from signcam.stream.offline.export.files import Exporter

    store = SessionStore(sessions_dir)
    exporter = Exporter(Models(store, model_file).load(), suggested, overwrite, tier)
    ids = tuple(dict.fromkeys(ids or (session.id for session in store.sessions())))
    if not ids:
        raise SigncamError(f"There are no sessions in {store.root} yet.")
    with progress_bar() as bar:
        task = bar.add_task("Exporting", total=1)
        done = export_sessions(exporter, store, ids, kind, target, lambda share: bar.update(task, completed=share))
    for note in (*done.notes, *(f"Error: {name}: {why}" for name, why in done.failures.items())):
        click.echo(printable(note), err=True)
    for path in done.files:
        click.echo(printable(str(path)))
    if done.failures:
        raise SystemExit(1)
