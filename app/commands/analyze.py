import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from signcam.commands.options import hand_option, model_option, progress_bar, scheduler_option, workers_option

if TYPE_CHECKING:
    from signcam.stream.offline.analyze.videos import Analysis


def parse_box(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    try:
        box = tuple(map(float, text.strip("()[] ").replace(",", " ").split()))
    except ValueError:
        box = ()
    if len(box) != 4 or not all(map(math.isfinite, box)) or min(box[2:]) <= 0:
        raise click.BadParameter("give four numbers, x,y,w,h, with a width and a height above 0.")
    return box


@click.command("analyze")
@click.argument("videos", nargs=-1, required=True, metavar="VIDEO...")
@click.option("--out", required=True, metavar="DIR", help="The folder for the results.")
@click.option("--elan", is_flag=True, help="Also write an ELAN file for each video.")
@click.option("--head-box", metavar="X,Y,W,H", callback=parse_box, help="The signer's head in the first frame.")
@hand_option
@model_option
@workers_option
@scheduler_option
def command(
    videos: tuple[str, ...],
    out: str,
    elan: bool,
    head_box: tuple[float, float, float, float] | None,
    hand: str,
    model_file: Path | None,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Analyse video files, folders or URLs.

    Each video gets DIR/<stem>.jsonl, a line a frame, and DIR/<stem>.spans.csv. Run it again to go on where it stopped.
    """
    from signcam.stream.offline.analyze.videos import analyze_videos
    from signcam.stream.offline.jobs.workers import Workers

    bar = progress_bar()
    bar.disable = not bar.console.is_terminal  # in a log, the line for each video is the progress
    with bar:
        task = bar.add_task("Analysing", total=1)
        analyses = analyze_videos(
            videos,
            out,
            model=model_file,
            hand=hand,
            head_box=head_box,
            elan=elan,
            workers=Workers(workers, scheduler),
            on_progress=lambda share: bar.update(task, completed=share),
            on_video=lambda analysis: bar.console.out(describe(analysis), highlight=False),
        )
    failed = sum(analysis.problem is not None for analysis in analyses)
    if len(analyses) > 1:
        reused = sum(analysis.reused and not analysis.problem for analysis in analyses)
        click.echo(f"{len(analyses) - failed - reused} analysed, {reused} done before, {failed} failed or damaged.")
    if failed:
        raise SystemExit(1)


def describe(analysis: "Analysis") -> str:
    found = f"{analysis.results} (frames: {analysis.frames}, spans: {analysis.spans})"
    if analysis.problem:
        line = f"Error: {analysis.problem}" + (f" What could be read is in {found}." if analysis.results else "")
    else:
        line = f"{analysis.video} -> {found}{', done before' if analysis.reused else ''}"
    return "".join(letter if letter.isprintable() else "?" for letter in line)  # a name must not steer the terminal
