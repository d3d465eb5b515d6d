"""Chooses the paper's two views of ten Haar-like filters."""

from itertools import combinations

import cv2
import numpy as np
from numpy.random import Generator

from signcam.core.values import Array
from signcam.trackers.head.building.pictures import PosePicture
from signcam.trackers.head.building.synthesis import Clutter
from signcam.trackers.head.filters import IntegralImage, crop
from signcam.trackers.head.geometry import moved
from signcam.trackers.scores import iou

PIXELS = 24
FILTERS_IN_A_VIEW = 10
MAX_OVERLAP = 0.25
PICTURES_OF_EACH_KIND = 600


def choose_filters(pictures: list[PosePicture], others: list[Array]) -> Array:
    """Upright filters are chosen on heads that nod, and flat ones on heads that turn: each ignores that motion."""
    upright = _upright_filters()
    nodding = [picture for picture in pictures if abs(picture.pose[0]) <= 15 and abs(picture.pose[1]) <= 60]
    turning = [picture for picture in pictures if abs(picture.pose[1]) <= 15 and abs(picture.pose[0]) <= 45]
    views = (upright, nodding), (upright[..., [1, 0, 3, 2]], turning)
    return np.concatenate(
        [_best(filters, face_patches(heads[:PICTURES_OF_EACH_KIND]), others) for filters, heads in views]
    )


def face_patches(pictures: list[PosePicture]) -> list[Array]:
    """Each head, and then each in a mirror."""
    patches = [crop(picture.image, picture.head, PIXELS) for picture in pictures]
    return patches + [cv2.flip(patch, 1) for patch in patches]


def other_patches(pictures: list[PosePicture], clutter: Clutter, random: Generator) -> list[Array]:
    """Pictures that are not faces: clutter, and windows that miss the head."""
    patches = [clutter.patch(PIXELS) for _ in range(PICTURES_OF_EACH_KIND // 2)]
    for index in random.integers(len(pictures), size=PICTURES_OF_EACH_KIND // 2):
        offset = random.normal(size=2)
        change = (*(offset * random.uniform(0.5, 1.2) / np.hypot(*offset)), *[random.normal(0, 0.3)] * 2)
        patches.append(crop(pictures[index].image, moved(pictures[index].head, change), PIXELS))
    return patches


def responses_of(patches: list[Array], filters: Array) -> Array:
    windows = np.array([(0, row * PIXELS, PIXELS, PIXELS) for row in range(len(patches))])
    return IntegralImage(np.vstack(patches)).responses(filters, windows)


def _upright_filters() -> Array:
    """On a grid of eighths: a rectangle's left half against its right, and its middle third against the whole."""
    filters = []
    for left, right in combinations(np.linspace(0, 1, 9), 2):
        for top, bottom in combinations(np.linspace(0, 1, 9), 2):
            if min(right - left, bottom - top) >= 0.25:
                half, third = (left + right) / 2, (right - left) / 3
                filters.append([(left, top, half, bottom), (half, top, right, bottom)])
                filters.append([(left + third, top, right - third, bottom), (left, top, right, bottom)])
    return np.array(filters)


def _best(filters: Array, faces: list[Array], others: list[Array]) -> Array:
    """The filters that best part faces from the rest, by Fisher's ratio, less those that overlap a better one."""
    positive, negative = responses_of(faces, filters), responses_of(others, filters)
    ratios = (positive.mean(axis=0) - negative.mean(axis=0)) ** 2 / (positive.var(axis=0) + negative.var(axis=0))
    corners = filters[..., :2].min(axis=1)
    extents = np.c_[corners, filters[..., 2:].max(axis=1) - corners]
    chosen: list[int] = []
    for index in np.argsort(-ratios):
        if len(chosen) < FILTERS_IN_A_VIEW and (iou(extents[chosen], extents[index]) <= MAX_OVERLAP).all():
            chosen.append(int(index))
    return filters[chosen]
