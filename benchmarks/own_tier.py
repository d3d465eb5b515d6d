"""A tier of the user's own, `sign` against `rest`: learned from one minute, and scored on the signer's other clips.

python benchmarks/own_tier.py DATA_DIR
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from signcam import SigncamError
from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.metrics import Figures, assess
from signcam.segmenters.model import Model
from signcam.segmenters.recipes import personal
from signcam.segmenters.training.adaptation import adapt
from signcam.stream.offline.extraction import extract
from signcam.stream.offline.jobs import Workers
from signcam.stream.offline.reports import table

DRAWS, LABELLED_S = 5, 60


def clips_by_signer(corpus):
    stretches = defaultdict(list)
    for row in csv.DictReader((corpus / "index.csv").read_text().splitlines()):
        if row["label"] != "unlabelled":
            present = {"sign": True, "rest": False}.get(row["label"])
            stretches[row["signer"], row["file"]].append(Stretch(float(row["start_s"]), float(row["end_s"]), present))
    clips = defaultdict(list)
    for (signer, file), seen in zip(
        stretches, extract([corpus / file for _, file in stretches], workers=Workers(None)), strict=True
    ):
        clips[signer].append(Clip.of(seen, stretches[signer, file], file, signer))
    return clips


def trial(clips, random):
    """As a user would, it starts with a clip that shows some rest."""
    order = [clips[place] for place in random.permutation(len(clips))]
    order.insert(0, order.pop(next(place for place, clip in enumerate(order) if (clip.targets < 0).any())))
    count = int(np.cumsum([clip.frames["time"][-1] for clip in order]).searchsorted(LABELLED_S))
    return assess(adapt(Model.load(), order[:count], personal("sign")), order[count:], "sign")


if __name__ == "__main__":
    rows = [("Signer", "Frame F1", "Rest that is marked", "F1 of marking everything")]
    for signer, clips in clips_by_signer(Path(sys.argv[1]) / "signing").items():
        if sum(clip.frames["time"][-1] for clip in clips) > 1.2 * LABELLED_S:
            random, figures = np.random.default_rng(0), Figures()
            for _ in range(DRAWS):
                try:
                    figures += trial(clips, random)
                except SigncamError as error:
                    print(f"{signer}: {error}", file=sys.stderr)
            everything = 2 * figures.true_frames / max(2 * figures.true_frames + figures.other_frames, 1)
            rows.append((signer, f"{figures.frame_f1:.3f}", f"{figures.false_share:.1%}", f"{everything:.3f}"))
    print(table(rows))
