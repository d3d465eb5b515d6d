"""Makes varied scenes from a few people before one wall: clutter, shoulders, backs of heads and things in the way."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from signcam.core.values import Array, Box
from signcam.trackers.head.building.pictures import PosePicture, outline_box, silhouette
from signcam.trackers.head.descriptors import OUTLINE_PIXELS, OUTLINE_SPAN
from signcam.trackers.head.geometry import size_of

CLUTTER_PIXELS = 256


class Clutter:
    """Patches of random overlapping shapes, which have much the same edges as real rooms."""

    def __init__(self, random: Generator, sheets: int = 300) -> None:
        self._random = random
        self._sheets = [self._sheet() for _ in range(sheets)]

    def patch(self, pixels: int) -> Array:
        x, y = self._random.integers(0, CLUTTER_PIXELS - pixels + 1, 2)
        return self._sheets[self._random.integers(len(self._sheets))][y : y + pixels, x : x + pixels].copy()

    def paint(self, image: Array, centre: Array, axes: Array, degrees: float) -> None:
        """Fill an ellipse of a square picture."""
        cv2.copyTo(self.patch(len(image)), _ellipse(len(image), centre, axes, degrees), image)

    def _sheet(self) -> Array:
        random = self._random
        base, contrast, colourfulness = random.uniform([30, 5, 0], [225, 80, 35])
        sheet = np.full((CLUTTER_PIXELS, CLUTTER_PIXELS, 3), base, np.uint8)
        tint = base + random.normal(0, random.choice([10, 15, 45]), 3)
        for _ in range(random.choice([15, 60, 250, 900])):
            colour = (tint + random.normal(0, contrast) + random.normal(0, colourfulness, 3)).clip(0, 255).tolist()
            centre, axes = random.uniform(0, CLUTTER_PIXELS, 2).tolist(), np.exp(random.uniform(0.5, 4.3, 2))
            if random.random() < 0.6:
                corners = cv2.boxPoints((centre, axes.tolist(), random.choice([0, random.uniform(0, 90)])))
                cv2.fillConvexPoly(sheet, corners.astype(np.int32), colour)
            else:
                cv2.ellipse(sheet, (centre, (axes * [1, 0.3]).tolist(), random.uniform(0, 180)), colour, cv2.FILLED)
        shading = cv2.resize(
            random.normal(0, random.uniform(2, 20), (24, 24)), sheet.shape[:2], interpolation=cv2.INTER_CUBIC
        )
        return (
            (cv2.GaussianBlur(sheet, (0, 0), random.uniform(0.4, 1.6)) + shading[..., None])
            .clip(0, 255)
            .astype(np.uint8)
        )


@dataclass(frozen=True, eq=False)
class Cutout:
    """A picture and its silhouette, shrunk by `scale`. `outline` is None where the silhouette is not to be trusted."""

    image: Array
    mask: Array
    scale: float
    outline: Box | None

    @classmethod
    def of(cls, picture: PosePicture, scale: float) -> "Cutout":
        mask = silhouette(picture.image)
        image, small = (
            cv2.resize(a, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for a in (picture.image, mask)
        )
        return cls(image, small, scale, outline_box(mask, picture.labelled))

    def warped(self, matrix: Array, pixels: int, random: Generator) -> tuple[Array, Array]:
        """Picture and mask in another light, under an affine map from the full-size picture."""
        matrix = np.c_[matrix[:, :2] / self.scale, matrix[:, 2] + matrix[:, :2].sum(axis=1) / self.scale / 2 - 0.5]
        image = cv2.warpAffine(self.image, matrix, (pixels, pixels), borderMode=cv2.BORDER_REPLICATE)
        light = np.diag(np.exp(random.normal(0, 0.1, 3) + random.normal(0.2, 0.35)))
        return cv2.transform(image, light), cv2.warpAffine(self.mask, matrix, (pixels, pixels))


def placing(box: Box, centre: Array, stretch: Array, radians: float) -> Array:
    """The affine map that stretches the picture, turns it, and puts the box's centre at `centre`."""
    cos, sin = math.cos(radians), math.sin(radians)
    linear = np.array([[cos, -sin], [sin, cos]]) * stretch
    return np.c_[linear, centre - linear @ box.centre]


def finished(head: Array, mask: Array, scene: Array, clutter: Clutter, random: Generator) -> Array:
    """The head laid over the scene, at times partly hidden or grey, and always a little blurred."""
    pixels, share = len(scene), mask.astype(np.float32) / 255
    scene = cv2.blendLinear(head, scene, share, 1 - share)
    if random.random() < 0.3:
        centre, axes = random.uniform([0, 0.25], [1, 1.25]), random.uniform(0.12, 0.6, 2)
        clutter.paint(scene, centre * pixels, axes * pixels, random.uniform(0, 180))
    if random.random() < 0.2:
        scene = cv2.cvtColor(cv2.cvtColor(scene, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    return cv2.GaussianBlur(scene, (0, 0), random.uniform(0.3, 1.1))


def outline_scene(cutout: Cutout, clutter: Clutter, random: Generator, present: bool) -> tuple[Array, Array]:
    """A patch with a head near its middle or well away from it, and the change from the middle to that head."""
    assert cutout.outline
    pixels, unit = OUTLINE_PIXELS, OUTLINE_PIXELS / OUTLINE_SPAN
    spread = random.choice([0.1, 0.2, 0.3])
    offset = random.normal(0, spread, 2).clip(-0.7, 0.7)
    if not present:
        offset *= random.uniform(1, 2) / np.hypot(*offset)
    size = unit * math.exp(random.normal(0, 1.1 * spread))
    stretch = size / size_of(cutout.outline) * np.exp(random.normal(0, 0.06) * np.array([1, -1]))
    radians = random.normal(0, 0.2 if random.random() < 0.8 else 0.7)
    centre = pixels / 2 + offset * unit
    matrix = placing(cutout.outline, centre, stretch * [random.choice([-1, 1]), 1], radians)
    extent = np.sqrt(matrix[:, :2] ** 2 @ np.square(cutout.outline[2:]))

    scene = clutter.patch(pixels)
    below = radians + random.normal(0, 0.2)
    chest = centre + size * random.uniform(1.3, 1.7) * np.array([-math.sin(below), math.cos(below)])
    clutter.paint(scene, chest, size * np.array([random.uniform(1.5, 2.6), 2]), math.degrees(radians))
    head, mask = cutout.warped(matrix, pixels, random)
    if random.random() < 0.45:  # no face to be seen: hair from behind, a hat or a helmet
        cover = cv2.convertScaleAbs(clutter.patch(pixels), alpha=random.choice([1, 1, random.uniform(0.1, 0.4)]))
        oval = _ellipse(pixels, centre, extent * 1.03, 0)
        head = cv2.addWeighted(head, 0.5, cover, 0.5, 0) if random.random() < 0.3 else cv2.copyTo(cover, oval, head)
        mask = oval if random.random() < 0.5 else mask
    if not present and random.random() < 0.3:
        scene, mask = clutter.patch(pixels), np.zeros_like(mask)
    scene = finished(head, mask, scene, clutter, random)
    if random.random() < 0.15:  # the picture ends here, and a crop repeats its last row or column
        turned, edge = np.rot90(scene, random.choice([0, 0, 1, 3])), random.integers(5, int(pixels * 0.45))
        turned[:edge] = turned[edge]
    if random.random() < 0.15:  # a fast move
        scene = cv2.blur(scene, (5, 1) if random.random() < 0.5 else (1, 5))
    return scene, np.r_[offset, np.log(extent / unit)]


def _ellipse(pixels: int, centre: Array, axes: Array, degrees: float) -> Array:
    shape = (centre - 0.5).tolist(), axes.tolist(), degrees
    return cv2.ellipse(np.zeros((pixels, pixels), np.uint8), shape, (255,), cv2.FILLED, cv2.LINE_AA)
