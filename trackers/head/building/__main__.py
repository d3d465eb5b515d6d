from pathlib import Path

import click

from signcam.core.errors import SigncamError
from signcam.trackers.head.building.assembly import build_model
from signcam.trackers.head.building.pictures import read_pictures


@click.command()
@click.argument("poses_dir", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The .npz file to write.")
def command(poses_dir: Path, out: Path) -> None:
    """Choose the filters, build the pose manifold and train the small networks. Takes a few minutes."""
    try:
        build_model(read_pictures(poses_dir)).save(out)
    except SigncamError as error:
        raise click.ClickException(str(error)) from None
    click.echo(out)


if __name__ == "__main__":
    command()
