from pathlib import Path

import click

from signcam.commands.options import progress_bar, sessions_option


@click.command("export")
@click.argument("session_id", metavar="ID")
@click.option(
    "--to",
    "target",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The suffix picks the format: .eaf (ELAN), .vtt, .csv, .txt (MOT head boxes) or .mp4 (with overlays).",
)
@click.option(
    "--suggested/--no-suggested",
    default=None,
    help="Include the model's suggestions, marked as such.  [default: in ELAN and CSV, not in WebVTT]",
)
@click.option("--overwrite", "--force", is_flag=True, help="Replace the file if it exists.")
@sessions_option
def command(session_id: str, target: Path, suggested: bool | None, overwrite: bool, sessions_dir: Path) -> None:
    """Write a session's labels, head boxes or video to a file."""
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.exporting import export

    with progress_bar() as bar:
        task = bar.add_task(target.name, total=1, visible=False)
        export(
            SessionStore(sessions_dir),
            session_id,
            target,
            suggested=suggested,
            overwrite=overwrite,
            progress=lambda done: bar.update(task, completed=done, visible=True),
        )
    click.echo(target)
