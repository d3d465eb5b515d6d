"""The dominant hand's outline: cut from the picture with the landmarks' help, then refined by a snake."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from signcam.core.values import Array, Hand, Head
from signcam.segmenters.contour.framing import framing, wrist_first
from signcam.segmenters.contour.silhouette import insideness
from signcam.segmenters.contour.sketch import contour_of
from signcam.segmenters.contour.snake import Snake, SnakeSettings
from signcam.segmenters.curvature import SMOOTHING_POINTS, curvature, resample
from signcam.segmenters.values import CONTOUR_POINTS, Contour
from signcam.trackers.hands.landmarks import palm_length

__all__ = ["ContourSettings", "ContourTracker", "contour_of"]

CROP_PIXELS = 64


@dataclass(frozen=True)
class ContourSettings:
    """A held handshape is averaged over `steady_s`. A change well past `jitter_palms` is followed at once."""

    steady_s: float = 0.25
    jitter_palms: float = 0.03
    finger_palms: float = 0.11  # a finger's radius
    edge_pull: float = 1.5  # of the picture's edges on the snake, against 1 for the silhouette's border
    smoothing_points: float = SMOOTHING_POINTS
    snake: SnakeSettings = field(default_factory=SnakeSettings)


@dataclass(frozen=True, eq=False)
class _Memory:
    """The last outline, and the running means that it came from. `shape` is the landmarks about their centre."""

    time: float
    hand: Hand
    shape: Array
    inside: Array
    edges: Array
    contour: Contour


class ContourTracker:
    def __init__(self, settings: ContourSettings | None = None) -> None:
        self._settings = settings or ContourSettings()
        self._snake = Snake(CONTOUR_POINTS, self._settings.snake)
        self._memory: _Memory | None = None

    def update(self, image: Array, time: float, hands: Sequence[Hand], head: Head | None = None) -> Contour | None:
        """None without a dominant hand. The face needs no special care, so `head` is not used."""
        hand = next((hand for hand in hands if hand.dominant), None)
        last = self._memory if hand and self._memory and self._memory.hand.right == hand.right else None
        if hand and last and not hand.measured:
            self._memory = _carried(last, hand)
        else:
            self._memory = self._outline(image, time, hand, last) if hand else None
        return self._memory.contour if self._memory else None

    def _outline(self, image: Array, time: float, hand: Hand, last: _Memory | None) -> _Memory | None:
        centre = hand.landmarks.sum(axis=0) / len(hand.landmarks)
        shape = hand.landmarks - centre
        length = palm_length(shape)
        kept = self._kept_share(shape - last.shape, length, abs(time - last.time)) if last else 0.0
        if last:
            shape += kept * (last.shape - shape)
            length = palm_length(shape)
        points = shape[:, :2] + centre[:2]
        patch = framing(points, length, mirrored=not hand.right)
        crop = patch.crop(image, CROP_PIXELS, cv2.BORDER_REPLICATE)
        joints = patch.to_crop(points, CROP_PIXELS) - 0.5
        inside = insideness(crop, joints, self._settings.finger_palms * length * CROP_PIXELS / patch.side)
        edges = _edges(crop)
        if last:
            inside = cv2.addWeighted(last.inside, kept, inside, 1 - kept, 0)
            edges = cv2.addWeighted(last.edges, kept, edges, 1 - kept, 0)
        borders, _ = cv2.findContours((inside > 0).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        if not borders or len(border := max(borders, key=len)) < 8:
            return None
        energy = np.minimum(inside * inside, 1) - self._settings.edge_pull * edges
        outline = self._snake.fit(resample(border[::-1, 0], CONTOUR_POINTS), energy)
        outline = patch.to_picture(outline + 0.5, CROP_PIXELS)[:: -1 if patch.mirrored else 1]
        outline = wrist_first(outline, points)
        contour = Contour(outline, curvature(outline, self._settings.smoothing_points))
        return _Memory(time, hand, shape, inside, edges, contour)

    def _kept_share(self, change: Array, length: float, elapsed_s: float) -> float:
        """The weight of the past. One finger is enough to change a letter, so the largest moves count most."""
        moves = (change[:, 0] ** 2 + change[:, 1] ** 2) / (self._settings.jitter_palms * length) ** 2
        return math.exp(-elapsed_s / self._settings.steady_s * (1 + math.sqrt(moves @ moves / len(moves))))


def _carried(last: _Memory, hand: Hand) -> _Memory:
    """Landmarks that were not measured keep their shape, and so does the outline."""
    step = (hand.landmarks[0] - last.hand.landmarks[0])[:2]
    return (
        replace(last, hand=hand, contour=replace(last.contour, points=last.contour.points + step))
        if step.any()
        else last
    )


def _edges(crop: Array) -> Array:
    """Edge strength from 0 to 1, against the crop's own mean, so that dim light changes nothing."""
    grey = cv2.GaussianBlur(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32), (3, 3), 0)
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    strength: Array = np.sqrt(across * across + down * down)  # cv2.magnitude's last bit differs from run to run
    return strength / (strength + (2 * cv2.mean(strength)[0] + 1e-3))
