"""What the fingerspelling benchmarks share. Features come from signcam's cache, which the first run fills."""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from signcam.segmenters.metrics import Figures, assess
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import DEFAULT
from signcam.segmenters.training import train
from signcam.segmenters.training.letters.rounds import Plan
from signcam.sessions.corpus import read_corpus
from signcam.stream.offline.corpora import load_clips
from signcam.stream.offline.reader_building import TRAINING_SETS, build_reader
from signcam.stream.offline.reports import table

# Each reader that is tested leaves out one group of signers, and trains for half as long as the shipped one.
LEFT_OUT = (("how2sign_5",), ("how2sign_1", "dpan_A", "dpan_B"))
PLAN = Plan(tuple(steps // 2 for steps in Plan().steps))


def parser(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="the folder that holds signing/index.csv")
    readers = user_cache_path("signcam", appauthor=False) / "test-readers"
    parser.add_argument("--readers", type=Path, default=readers, metavar="DIR", help="keeps the readers that it trains")
    return parser


@cache
def load(data, corpus="signing"):
    """The corpus's entries by name, and its clips."""
    entries = read_corpus(data / corpus)
    return {entry.name: entry for entry in entries}, load_clips(entries)


def trainable(clips):
    return [clip for clip in clips if clip.name.startswith(TRAINING_SETS["signing"])]


def labelled(clips, signer=None):
    return [clip for clip in clips if clip.targets.any() and signer in (None, clip.signer)]


@cache
def reader_without(data, folder, signers):
    if not (path := folder / f"without-{signers[0]}.npz").is_file():
        folder.mkdir(parents=True, exist_ok=True)
        Model({}, build_reader(data, PLAN, signers)).save(path)
    return Model.load(path).reader


def unseen(options, recipe=DEFAULT, choose=list):
    """For any signer, a model of which no part saw them. `choose` picks among the clips to train the tier on."""
    clips = choose(trainable(load(options.data)[1]))

    @cache
    def model_for(signer):
        group = next((group for group in LEFT_OUT if signer in group), None)
        if not group and signer:
            return model_for(None) if (recipe, choose) != (DEFAULT, list) else Model.load().only("fingerspelling")
        reader = reader_without(options.data, options.readers, group) if group else None
        return train([clip for clip in clips if clip.signer != signer], recipe, reader=reader)

    return model_for


def pooled(model_for, clips, words=()):
    return sum((assess(model_for(clip.signer), [clip], words=words) for clip in clips), Figures())


def with_tier(model, **changes):
    return model | Model.of(replace(model.tiers["fingerspelling"], **changes))


def spread(values, style=".2f"):
    """The mean and the standard deviation."""
    return f"{np.mean(values):{style}} ± {np.std(values, ddof=min(1, len(values) - 1)):{style}}"


def show(title, *rows):
    print(f"\n{title}\n\n{table(rows)}", flush=True)


def draw_clips(clips, count, rng):
    """That many clips which each have fingerspelling and a second of other signing, and the remaining clips."""
    mixed = [
        c for c in clips if all((c.frames["seen"] & (c.targets == kind)).sum() > n for kind, n in ((1, 9), (-1, 24)))
    ]
    chosen = [mixed[number] for number in rng.permutation(len(mixed))[:count]]
    return chosen, [clip for clip in clips if clip not in chosen]
