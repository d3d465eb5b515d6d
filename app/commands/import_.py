from pathlib import Path

import click

from signcam.commands.options import hand_option, model_option, progress_bar, sessions_option


@click.command("import")
@click.argument("video", type=click.Path(path_type=Path))
@click.option(
    "--labels",
    "labels_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Confirmed spans, from ELAN (.eaf), CSV or WebVTT.",
)
@click.option("--tier", metavar="NAME", help="Take every span of this tier as fingerspelling, even with empty values.")
@click.option(
    "--glosses", is_flag=True, help="Only fs-WORD, #WORD and W-O-R-D are fingerspelling; other spans are not."
)
@click.option("--complete", is_flag=True, help="The labels mark all the fingerspelling: confirm that the rest is not.")
@click.option("--title", default="", help="[default: the video's name]")
@click.option("--signer", default="", help="Who is signing.")
@hand_option
@model_option
@sessions_option
def command(
    video: Path,
    labels_file: Path | None,
    tier: str | None,
    glosses: bool,
    complete: bool,
    title: str,
    signer: str,
    hand: str,
    model_file: Path | None,
    sessions_dir: Path,
) -> None:
    """Make a session from a copy of a video, and print its ID."""
    if labels_file is None and (tier is not None or glosses or complete):
        raise click.UsageError("--tier, --glosses and --complete need --labels.")

    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.importing import Import, import_video

    job = Import(video, labels_file, tier, complete, title, signer, hand, model_file, glosses)
    with progress_bar() as bar:
        task = bar.add_task(video.name, total=1, visible=False)
        session, notes = import_video(
            SessionStore(sessions_dir), job, lambda done: bar.update(task, completed=done, visible=True)
        )
    for note in notes:
        click.echo(note, err=True)
    click.echo(session.id)
