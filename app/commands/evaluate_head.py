import click


@click.command("head")
def command() -> None:
    """Score the head tracker against known boxes."""
    raise click.ClickException("Not ready yet.")
