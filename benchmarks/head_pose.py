"""Yaw and pitch error on people left out of the model: three folds of five people, each picture seen alone."""

from dataclasses import replace

import numpy as np
from head_footage import parser, print_header, print_row

from signcam.trackers.head import CLASSIC, DEFAULT, HeadTracker
from signcam.trackers.head.building.assembly import build_model
from signcam.trackers.head.building.pictures import read_pictures
from signcam.trackers.head.model import shipped_model

FOLDS = 3
WAYS = {
    "Found by the tracker": (DEFAULT, None),
    "Started on the set's own box": (DEFAULT, "labelled"),
    "Classic, started on the head": (CLASSIC, "head"),
}


def error(tracker, picture, box_name):
    tracker.reset()
    if box_name:
        tracker.start(picture.image, getattr(picture, box_name))
    head = tracker.update(picture.image, 0.0)
    return np.abs(np.subtract((head.yaw, head.pitch), picture.pose)) if head else (np.nan, np.nan)


if __name__ == "__main__":
    pictures = read_pictures(parser(__doc__).parse_args().data / "poses")
    errors = {way: [] for way in WAYS}
    for fold in range(FOLDS):
        model = build_model([picture for picture in pictures if picture.person % FOLDS != fold], outline_scenes=30_000)
        model = replace(model, outline=shipped_model().outline)  # slow to train, and it knows nothing of pose
        for way, (settings, box_name) in WAYS.items():
            tracker = HeadTracker(settings, model)
            errors[way] += [error(tracker, picture, box_name) for picture in pictures if picture.person % FOLDS == fold]
    print_header("Head", "Pictures with an answer", "Yaw error", "Pitch error")
    for way, rows in errors.items():
        print_row(way, f"{np.isfinite(rows).mean():.1%}", *(f"{mean:.1f}°" for mean in np.nanmean(rows, axis=0)))
