from pathlib import Path

import click

from signcam.commands.corpus_options import cache_option, corpus_type, follow, only_option, recipe_option
from signcam.commands.options import (
    hand_option,
    model_option,
    progress_bar,
    scheduler_option,
    words_option,
    workers_option,
)


@click.command("spelling")
@click.argument("corpus", type=corpus_type)
@model_option
@words_option
@click.option("--unseen", is_flag=True, help="Score each signer by a new model, trained on the other signers.")
@click.option("--train-on", multiple=True, metavar="NAME", help="With --unseen, train only on this signer or folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@only_option
@recipe_option
@hand_option
@cache_option
@workers_option
@scheduler_option
def command(
    corpus: Path,
    model_file: str | None,
    words: tuple[str, ...],
    unseen: bool,
    train_on: tuple[str, ...],
    as_json: bool,
    only: tuple[str, ...],
    recipe: str,
    hand: str,
    cache_dir: Path | None,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Score a fingerspelling model on a labelled corpus, signer by signer.

    CORPUS is a folder of videos with an index.csv. The letter error needs its words, in a `word` column or a words.csv.
    A model flatters the signers that it was trained on.
    """
    if unseen and model_file:
        raise click.UsageError("--unseen trains its own models, so it takes no --model.")
    if not unseen and (train_on or recipe != "default"):
        raise click.UsageError("--train-on and --recipe go with --unseen.")

    from signcam.sessions.corpus import read_corpus
    from signcam.sessions.models import Models
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.corpora import assess_signers, select, signers_of, unseen_models
    from signcam.stream.offline.reports import signer_json, signer_table

    models, entries = Models(SessionStore(), model_file), read_corpus(corpus)
    model = models.load()
    kept = "The shipped letter reader is not retrained, so it flatters the signers in its model card."
    click.echo(kept if unseen else f"Scoring {models.describe()}.", err=True)
    scored = {entry.name for entry in select(entries, only) if entry.labelled}
    taught = {entry.name for entry in select(entries, train_on) if unseen}
    clips = follow([each for each in entries if each.name in scored | taught], hand, workers, scheduler, cache_dir)
    lessons, clips = ([clip for clip in clips if clip.name in names] for names in (taught, scored))
    if unseen:
        from signcam.segmenters.recipes import RECIPES
    model_for = unseen_models(lessons, RECIPES[recipe]) if unseen else lambda _: model
    with progress_bar() as bar:
        scores = assess_signers(model_for, clips, words)
        figures = dict(bar.track(scores, len(signers_of(clips)), description="Training" if unseen else "Scoring"))
    click.echo(signer_json(figures) if as_json else signer_table(figures))
