"""What `train` and `evaluate spelling` share: reading a corpus, with a progress bar."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from signcam.commands.options import progress_bar

if TYPE_CHECKING:
    from signcam.segmenters.clips import Clip
    from signcam.sessions.corpus import Entry

corpus_type = click.Path(exists=True, path_type=Path)
recipe_option = click.option(
    "--recipe",
    type=click.Choice(["default", "classic"], case_sensitive=False),
    default="default",
    show_default=True,
    help="How to train; classic is the paper's two curvature views.",
)
only_option = click.option(
    "--only", multiple=True, metavar="NAME", help="Use only this signer or folder of the corpus. May be repeated."
)
cache_option = click.option(
    "--cache",
    "cache_dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where features are kept between runs.  [default: your user cache folder]",
)


def follow(
    entries: list["Entry"], hand: str, workers: int | None, scheduler: str | None, cache_dir: Path | None
) -> list["Clip"]:
    from signcam.stream.offline.corpora import load_clips
    from signcam.stream.offline.jobs import Workers

    with progress_bar() as bar:
        task = bar.add_task(f"Following hands in {len(entries)} videos", total=1)
        return load_clips(
            entries, hand, Workers(workers, scheduler), cache_dir, lambda done: bar.update(task, completed=done)
        )
