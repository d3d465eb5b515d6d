"""The demo signer and strangers made from the same drawing, small and cheap, with their true head boxes."""

from functools import cache

import cv2
import numpy as np

from signcam.core.values import Box
from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.trackers.scores import dice

FPS = 15
WALL = np.full((270, 480, 3), 215, np.uint8)


@cache
def picture(frame):
    return cv2.resize(demo_picture(frame / FPS), (480, 270), interpolation=cv2.INTER_AREA)


def truth(frame, right=0, zoom=1):
    return Box(*np.add(np.multiply(demo_head_box(frame / FPS), zoom / 2), (right, 0, 0, 0)))


def overlap(head, box):
    return float(dice(np.array(head.box), np.array(box))) if head else 0.0


def shifted(image, right):
    return cv2.warpAffine(image, np.array([[1.0, 0, right], [0, 1, 0]]), (480, 270), borderMode=cv2.BORDER_REPLICATE)


def zoomed(image, zoom):
    """About the head."""
    matrix = np.c_[np.eye(2) * zoom, np.array([240, 70]) * (1 - zoom)]
    return cv2.warpAffine(image, matrix, (480, 270), borderMode=cv2.BORDER_REPLICATE)


def stranger(frame):
    """The same drawing with dark skin, a grey cap and other clothes."""
    image = picture(frame).copy()
    image[:130] = image[:130] * (0.55, 0.5, 0.5)
    image[130:] = image[130:, :, ::-1]
    cv2.ellipse(image, (240, 50), (36, 30), 0, 180, 360, (150, 150, 150), cv2.FILLED)
    return cv2.flip(image, 1)


def with_person(image, person, right, zoom=1):
    mask = cv2.ellipse(np.zeros((270, 480), np.uint8), (240, 68), (42, 55), 0, 0, 360, 255, cv2.FILLED)
    cv2.ellipse(mask, (240, 230), (65, 115), 0, 0, 360, 255, cv2.FILLED)
    return cv2.copyTo(*(shifted(zoomed(layer, zoom), right) for layer in (person, mask)), image.copy())


def with_stranger(image, frame, right, zoom=1):
    return with_person(image, stranger(frame), right, zoom)


def run(tracker, pictures, start=0):
    return [tracker.update(image, frame / FPS) for frame, image in enumerate(pictures, start)]
