"""What each part of the default adds. Each figure is the mean Dice over three copies of every sequence."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from head_footage import COPIES, HELD_OUT, WEBCAM_LIKE, mean_overlap, parser, print_header, print_row, scores, sequences

from signcam.trackers.head import DEFAULT, HeadTracker

NO_ANCHOR = {"manifold_weight": 0, "personal_weight": 0}
NO_NETWORKS = {"detector": False, "outline": False}
VARIANTS = {
    "Default": {},
    "No manifold term": {"manifold_weight": 0},
    "No anchor (manifold or own views)": NO_ANCHOR,
    "No co-training margin (always learn)": {"margin": -math.inf},
    "No co-training (never learn)": {"cotraining": False},
    "No detector": {"detector": False},
    "No outline": {"outline": False},
    "No detector or outline": NO_NETWORKS,
    "No detector, outline or anchor": NO_NETWORKS | NO_ANCHOR,
}

if __name__ == "__main__":
    clips = sequences(parser(__doc__).parse_args().data)
    steady = [clip.name for clip in clips if clip.name != "Biker"]  # whether Biker is held or lost swamps small effects
    print_header("Tracker", "All", "All but Biker", "Held out", "Webcam-like")
    for title, changes in VARIANTS.items():
        make = partial(HeadTracker, replace(DEFAULT, **changes))
        results = [scores(make, map(COPIES[copy], clips)) for copy in ("As given", "Reversed", "Every 2nd frame")]
        groups = None, steady, HELD_OUT, WEBCAM_LIKE
        print_row(title, *(np.mean([mean_overlap(result, names) for result in results]) for names in groups))
