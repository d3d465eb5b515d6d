from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from signcam.commands.options import (
    hand_option,
    head_box_option,
    model_option,
    progress_bar,
    scheduler_option,
    sessions_option,
    words_option,
    workers_option,
)
from signcam.core.text import printable

if TYPE_CHECKING:
    from signcam.stream.offline.analyze.videos import Analysis


@click.command("analyze")
@click.argument("videos", nargs=-1, required=True, metavar="VIDEO...")
@click.option("--out", required=True, metavar="DIR", help="The folder for the results.")
@click.option("--elan", is_flag=True, help="Also write an ELAN file for each video, adding to the one beside it.")
@click.option(
    "--landmarks",
    type=click.Choice(["pose", "parquet"], case_sensitive=False),
    multiple=True,
    help="Also write the landmarks in this format. May be repeated.",
)
@words_option
@head_box_option
@hand_option
@model_option
@click.option(
    "--overwrite", "--force", is_flag=True, help="Replace files that signcam did not write, or that were changed."
)
@sessions_option
@workers_option
@scheduler_option
def command(
    videos: tuple[str, ...],
    out: str,
    model_file: str | None,
    sessions_dir: Path | None,
    workers: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Analyse videos or .pose files: files, folders or URLs.

    Each gets DIR/<stem>.jsonl, a line a frame, and DIR/<stem>.spans.csv, a row a spelled word. A folder also gets
    DIR/corpus.csv. Run it again to go on where it stopped.
    """
    from signcam.sessions.models import SHIPPED, Models
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.analyze.videos import analyze_videos
    from signcam.stream.offline.jobs import Workers

    models = Models(SessionStore(sessions_dir), model_file)
    models.load()
    with progress_bar() as bar:
        task = bar.add_task("Analysing", total=1)
        analyses = analyze_videos(
            videos,
            out,
            model=models.path or SHIPPED,
            workers=Workers(workers, scheduler),
            on_progress=lambda share: bar.update(task, completed=share),
            on_video=lambda analysis: bar.console.out(describe(analysis), highlight=False),
            **options,
        )
    failed = sum(analysis.problem is not None for analysis in analyses)
    if any(analysis.results for analysis in analyses):
        click.echo(printable(f"Marked with {models.describe()}."), err=True)
    if len(analyses) > 1:
        reused = sum(analysis.reused and not analysis.problem for analysis in analyses)
        click.echo(f"{len(analyses) - failed - reused} analysed, {reused} done before, {failed} failed or damaged.")
    if failed:
        raise SystemExit(1)


def describe(analysis: "Analysis") -> str:
    marked = f"spans: {analysis.spans}" if analysis.has_hands else "no hands were found"
    found = f"{analysis.results} (frames: {analysis.frames}, people: {analysis.people}, {marked})"
    if analysis.problem:
        line = f"Error: {analysis.problem}" + (f" What could be read is in {found}." if analysis.results else "")
    else:
        line = f"{analysis.video} -> {found}{', done before' if analysis.reused else ''}"
    return "\n  ".join(map(printable, (line, *analysis.notes)))
