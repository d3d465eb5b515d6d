from pathlib import Path

import click

from signcam.commands.corpus_options import cache_option, corpus_type, follow, only_option, recipe_option
from signcam.commands.options import hand_option, progress_bar, scheduler_option, sessions_option, workers_option


@click.command("train")
@click.argument("corpus", type=corpus_type, required=False)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The model file to write, from a corpus.")
@click.option(
    "--model",
    "base",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Start from what this model knows.  [default: the shipped model for sessions, none for a corpus]",
)
@click.option("--adapt", is_flag=True, help="With a corpus, start from what the shipped model knows.")
@click.option("--force", is_flag=True, help="Replace the --out file; with sessions, adopt even a model that is worse.")
@click.option("--restore", is_flag=True, help="Go back to the model that the sessions used before.")
@click.option("--use", metavar="NAME", help="Put a model that the sessions trained in use, or `shipped`.")
@click.option("--list", "listing", is_flag=True, help="List those models.")
@sessions_option
@only_option
@recipe_option
@hand_option
@cache_option
@workers_option
@scheduler_option
def command(
    corpus: Path | None,
    out: Path | None,
    base: Path | None,
    adapt: bool,
    force: bool,
    restore: bool,
    use: str | None,
    listing: bool,
    sessions_dir: Path | None,
    only: tuple[str, ...],
    recipe: str,
    hand: str,
    cache_dir: Path | None,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Learn every tier that your sessions have labels on, or fingerspelling from a labelled corpus.

    CORPUS is a folder of videos or .pose files with an index.csv: file, signer, label, start_s, end_s.
    """
    if corpus is None:
        if out or only or recipe != "default":
            raise click.UsageError("--out, --only and --recipe need a CORPUS; sessions keep their own models.")
        return (
            choose_model(sessions_dir, use, restore)
            if use or restore or listing
            else learn_sessions(sessions_dir, base, force)
        )
    if out is None or restore or use or listing:
        raise click.UsageError(
            "With a CORPUS, name the model file with --out FILE; --restore, --use and --list are for sessions."
        )
    if out.exists() and not force:
        raise click.ClickException(f"{out} exists; add --force to replace it.")

    from signcam.segmenters.model import Model
    from signcam.segmenters.recipes import RECIPES, personal
    from signcam.segmenters.training import adaptation, train
    from signcam.segmenters.values import FINGERSPELLING
    from signcam.sessions.corpus import read_corpus
    from signcam.stream.offline.corpora import assess_signers, select
    from signcam.stream.offline.reports import signer_table, view_table

    start = Model.load(base) if base or adapt else None
    entries = select(read_corpus(corpus), only)
    out.parent.mkdir(parents=True, exist_ok=True)
    clips = follow(entries, hand, workers, scheduler, cache_dir)
    with progress_bar() as bar:
        task = bar.add_task("Training", total=1)

        def progress(done: float) -> None:
            bar.update(task, completed=done)

        if start:
            method = personal(FINGERSPELLING) if recipe == "default" else RECIPES[recipe]
            model = adaptation.adapt(start, clips, method, progress).only(FINGERSPELLING)
        else:
            model = train(clips, RECIPES[recipe], progress)
    model.save(out)
    click.echo(view_table(model))
    click.echo("\nOn the labels it learned from (`signcam evaluate spelling --unseen` tests on new signers):")
    click.echo(signer_table(dict(assess_signers(lambda _: model, clips))))
    click.echo(f"\nSaved as {out}")
    return None


def learn_sessions(sessions_dir: Path | None, base: Path | None, force: bool) -> None:
    from signcam.sessions.models import Models
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.retraining import retrain

    with progress_bar() as bar:
        task = bar.add_task("Training", total=1)
        outcome = retrain(
            Models(SessionStore(sessions_dir)), base, lambda done: bar.update(task, completed=done), force
        )
    click.echo(outcome.describe())


def choose_model(sessions_dir: Path | None, use: str | None, restore: bool) -> None:
    from signcam.sessions.models import SHIPPED, Models
    from signcam.sessions.store import SessionStore

    models = Models(SessionStore(sessions_dir))
    if restore:
        models.restore()
    elif use:
        models.adopt(Path(use).name)
    else:
        click.echo("\n".join([SHIPPED, *models.trained()]))
    click.echo(f"Now in use: {models.describe()}")
