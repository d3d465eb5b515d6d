"""What each part of the default adds. Each figure is the mean Dice at every second frame, forwards and backwards."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from head_footage import (
    COPIES,
    HELD_OUT,
    WEBCAM_LIKE,
    backwards,
    mean_overlap,
    parser,
    part,
    print_header,
    print_row,
    scores,
    sequences,
)

from signcam.trackers.head import DEFAULT, HeadTracker

NO_ANCHOR = {"manifold_weight": 0, "personal_weight": 0}
VARIANTS = {
    "Default": {},
    "No neighbourhoods": {"radius_steps": 99},
    "No manifold at all": NO_ANCHOR,
    "No co-training margin (always learn)": {"margin": -math.inf},
    "No co-training (never learn)": {"cotraining": False},
    "No mesh or flow": {"mesh": False},
    "No outline": {"outline": False},
}

if __name__ == "__main__":
    clips = sequences(parser(__doc__).parse_args().data)
    steady = [clip.name for clip in clips if clip.name != "Biker"]  # whether Biker is held or lost swamps small effects
    print_header("Tracker", "All", "All but Biker", "Held out", "Webcam-like")
    for title, changes in VARIANTS.items():
        make = partial(HeadTracker, replace(DEFAULT, **changes))
        results = [scores(make, (part(way(clip), step=2) for clip in clips)) for way in (COPIES["As given"], backwards)]
        groups = None, steady, HELD_OUT, WEBCAM_LIKE
        print_row(title, *(np.mean([mean_overlap(result, names) for result in results]) for names in groups))
