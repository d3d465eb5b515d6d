"""Options and progress bars that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from platformdirs import user_data_path

if TYPE_CHECKING:
    from rich.progress import Progress

sessions_option = click.option(
    "--sessions",
    "sessions_dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: user_data_path("signcam", appauthor=False) / "sessions",
    envvar="SIGNCAM_SESSIONS",
    help="Where recordings live.  [default: your user data folder]",
)
model_option = click.option(
    "--model",
    "model_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A fingerspelling model made by `signcam train`.",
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

    return Bar(*columns, console=Console(stderr=True))
