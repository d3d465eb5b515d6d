"""python -m signcam.stream.offline.reader_building DATA_DIR OUT.npz

Builds the letter reader from the sets whose terms allow it. The model card says where each comes from.
"""

import csv
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import click
import numpy as np

from signcam.segmenters.clips import Clip
from signcam.segmenters.letters.language import Language
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.model import Model
from signcam.segmenters.training.letters.handshapes import read_handshapes
from signcam.segmenters.training.letters.rounds import Plan, build
from signcam.segmenters.training.letters.vocabulary import read_vocabulary
from signcam.sessions.corpus import read_corpus
from signcam.stream.offline.corpora import load_clips, select

TRAINING_SETS = {"signing": ("how2sign", "dpan_words"), "more_signing": ("intel_signs", "wlasl")}


def training_clips(data: Path, without: Collection[str] = ()) -> list[Clip]:
    entries = [entry for name, sets in TRAINING_SETS.items() for entry in select(read_corpus(data / name), sets)]
    return load_clips([entry for entry in entries if entry.signer not in without])


def read_hints(data: Path, clips: list[Clip]) -> dict[str, list[str]]:
    """By clip, the words of all the English sentences of the talk that it was cut from."""

    def talk(name: str) -> str:
        return name[: len("how2sign/h2s_") + 11]  # it goes on with the talk's number on YouTube

    words: dict[str, list[str]] = defaultdict(list)
    with (data / "signing" / "sentences.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            words[talk(row["file"])] += row["sentence"].replace(".", " ").split()
    return {clip.name: words[talk(clip.name)] for clip in clips}


def build_reader(data: Path, plan: Plan, without: Collection[str] = ()) -> Reader:
    """`without` names signers to leave out, so that the reader can be tested on them."""
    clips, language = training_clips(data, without), Language.of(read_vocabulary())
    pictured = read_handshapes(data / "letters" / "train.npz", np.random.default_rng(plan.seed))
    for number, reader in enumerate(build(clips, read_hints(data, clips), pictured, language, plan), 1):
        click.echo(
            f"Round {number} of {len(plan.steps)} learned from {reader.about['real_words']} real words.", err=True
        )
    return reader


@click.command(help=__doc__)
@click.argument("data", metavar="DATA_DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", metavar="OUT.npz", type=click.Path(dir_okay=False, path_type=Path))
def main(data: Path, out: Path) -> None:
    Model({}, build_reader(data, Plan())).save(out)


if __name__ == "__main__":
    main()
