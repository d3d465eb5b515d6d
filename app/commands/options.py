"""Options and progress bars that several commands share."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.progress import Progress


def _parse_box(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    try:
        box = tuple(map(float, text.strip("()[] ").replace(",", " ").split()))
    except ValueError:
        box = ()
    if len(box) != 4 or not all(map(math.isfinite, box)) or min(box[2:]) <= 0:
        raise click.BadParameter("give four numbers, x,y,w,h, with a width and a height above 0.")
    return box


def _read_words(context: click.Context, option: click.Parameter, path: Path | None) -> tuple[str, ...]:
    if path is None:
        return ()
    from signcam.sessions.formats.words import read_words

    return read_words(path)


sessions_option = click.option(
    "--sessions",
    "sessions_dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where recordings live.  [default: SIGNCAM_SESSIONS, or your user data folder]",
)
model_option = click.option(
    "--model",
    "model_file",
    metavar="FILE",
    help="A model made by `signcam train`, or `shipped`.  [default: the one in use for your sessions]",
)
words_option = click.option(
    "--words",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    callback=_read_words,
    help="The words to expect: one a line, or subtitles.",
)
head_box_option = click.option(
    "--head-box", metavar="X,Y,W,H", callback=_parse_box, help="The head, in the first frame, of the person to follow."
)
hand_option = click.option(
    "--hand",
    type=click.Choice(["auto", "left", "right"], case_sensitive=False),
    default="auto",
    show_default=True,
    help="The signer's dominant hand, in a picture that is not mirrored.",
)
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), help="How many videos to work on at once.  [default: one a core]"
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")


def progress_bar() -> "Progress":
    """A bar on stderr, so that stdout stays fit for pipes. Descriptions are plain text, as they hold file names."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()

    class Bar(Progress):
        def __exit__(self, *failure: Any) -> None:
            self.live.transient = failure[0] is not None  # an error stands alone
            super().__exit__(*failure)

    console = Console(stderr=True)
    return Bar(*columns, console=console, disable=not console.is_terminal, redirect_stdout=sys.stdout.isatty())
