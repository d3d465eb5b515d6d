import click

workers_option = click.option(
    "--workers", type=click.IntRange(min=1), help="How many videos to work on at once.  [default: one a core]"
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")


@click.command("analyze")
def command() -> None:
    """Analyse video files."""
