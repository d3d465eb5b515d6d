"""What the fingerspelling benchmarks share. Features come from signcam's cache, which the first run fills."""

import argparse
from pathlib import Path

import numpy as np

from signcam.sessions.corpus import read_corpus
from signcam.stream.offline.corpora import load_clips
from signcam.stream.offline.reports import table

# The sets whose terms allow training.
TRAINING_SETS = ("how2sign/", "dpan_words/")


def parser(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="the folder that holds signing/index.csv")
    return parser


def load(data):
    """The corpus's entries by name, and its clips."""
    entries = read_corpus(data / "signing")
    return {entry.name: entry for entry in entries}, load_clips(entries)


def trainable(clips):
    return [clip for clip in clips if clip.name.startswith(TRAINING_SETS)]


def labelled(clips, signer=None):
    return [clip for clip in clips if clip.targets.any() and signer in (None, clip.signer)]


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
