import json
from pathlib import Path
from typing import Any

import click

from signcam.commands.options import sessions_option
from signcam.core.text import printable


@click.command("sessions")
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.option("--trash", is_flag=True, help="List the deleted sessions instead.")
@click.option("--delete", metavar="ID", help="Move a session to the trash.")
@click.option("--restore", metavar="ID", help="Bring a session back from the trash.")
@sessions_option
def command(as_json: bool, trash: bool, delete: str | None, restore: str | None, sessions_dir: Path | None) -> None:
    """List recordings, recovering any that a crash cut short."""
    from signcam.sessions.store import SessionStore

    store = SessionStore(sessions_dir)
    for note in store.recover():
        click.echo(note, err=True)
    if delete is not None:
        store.delete(delete)
        click.echo(f"Moved {delete} to the trash; --restore brings it back.", err=True)
    if restore is not None:
        store.restore(restore)
    rows = store.trash() if trash else store.list()
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    elif rows:
        _print_table(rows)
    else:
        click.echo("The trash is empty." if trash else f"There are no sessions in {store.root} yet.")


def _print_table(rows: list[dict[str, Any]]) -> None:
    table = [("ID", "Length", "Labelled", "Spans", "Signer", "Title")]
    for row in rows:
        minutes, seconds = divmod(round(row["duration"]), 60)
        length = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        length = length if row["complete"] else "recording" if row["recording"] else "unfinished"
        labelled = f"{row['labelled'] / (row['duration'] or 1):.0%}"
        table.append(
            (
                row["id"],
                length,
                labelled,
                str(row["spans"]),
                row["signer"],
                row["problem"] or row["title"] + " (damaged)" * bool(row["damage"]),
            )
        )
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        click.echo(printable("  ".join(map(str.ljust, cells, widths)).rstrip()))
