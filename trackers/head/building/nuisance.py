"""Learns how one person's head varies with pose, light, background and cover, so that looks can ignore that."""

import numpy as np
from numpy.random import Generator

from signcam.core.values import Array, Box
from signcam.trackers.head.building.pictures import PosePicture
from signcam.trackers.head.building.synthesis import Clutter, Cutout, finished, placing
from signcam.trackers.head.descriptors import describe_box
from signcam.trackers.head.geometry import moved, size_of

DIRECTIONS = 96
SCENES_A_PICTURE = 4
PIXELS, SPAN = 72, 1.8
MAX_PAN_DEGREES, MAX_TILT_DEGREES = 60, 30


def learn_nuisance(pictures: list[PosePicture]) -> Array:
    """Within-class whitening, for `look_of`: the main directions are shrunk until they vary no more than the last."""
    random = np.random.default_rng(0)
    clutter = Clutter(random, sheets=60)
    shapes: dict[int, list[Array]] = {}
    for picture in pictures:
        if abs(picture.pose[0]) <= MAX_PAN_DEGREES and abs(picture.pose[1]) <= MAX_TILT_DEGREES:
            cutout = Cutout.of(picture, 0.4)
            shapes.setdefault(picture.person, []).extend(
                _shape(picture, cutout, clutter, random) for _ in range(SCENES_A_PICTURE)
            )
    people = [np.array(rows) for rows in shapes.values()]
    within = np.vstack([rows - rows.mean(axis=0) for rows in people])
    _, spreads, directions = np.linalg.svd(within, full_matrices=False)
    spreads = spreads[:DIRECTIONS, None].clip(1e-3)
    return np.vstack([np.vstack(people).mean(axis=0), directions[:DIRECTIONS] * np.sqrt(1 - spreads[-1] / spreads)])


def _shape(picture: PosePicture, cutout: Cutout, clutter: Clutter, random: Generator) -> Array:
    head = moved(picture.head, (*random.normal(0, 0.035, 2), *[random.normal(0, 0.05)] * 2))
    zoom = PIXELS / SPAN / size_of(head)
    matrix = placing(head, np.full(2, PIXELS / 2), zoom * np.array([random.choice([-1, 1]), 1]), random.normal(0, 0.15))
    image, mask = cutout.warped(matrix, PIXELS, random)
    scene = finished(
        image, mask, clutter.patch(PIXELS) if cutout.outline and random.random() < 0.5 else image, clutter, random
    )
    return describe_box(scene, Box.around((PIXELS / 2, PIXELS / 2), head.width * zoom, head.height * zoom))
