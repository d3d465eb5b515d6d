"""The sequences that the head benchmarks share, and altered copies of them."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from signcam.core.values import Box
from signcam.media.decoding import Frame
from signcam.stream.offline.head_evaluation import find_footage, follow, score

TUNING = ("Biker", "David", "Girl", "Sail", "Surfer")
HELD_OUT = ("FaceOcc2", "Football1", "Jumping")
WEBCAM_LIKE = ("David", "FaceOcc2", "Girl")

cv2.setNumThreads(1)


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds heads/, poses/ and bench/")
    return arguments


def sequences(data, names=None):
    """Decoded once, and kept in memory."""
    clips = [clip for clip in find_footage(data / "heads") if names is None or clip.name in names]
    return [remade(clip, list(clip.frames()), clip.boxes.values()) for clip in clips]


def remade(clip, frames, boxes):
    return replace(clip, frames=lambda: frames, boxes=dict(enumerate(boxes)))


def changed(clip, change_image, change_box):
    """`change_image(image, frame index)` runs as the frames are read, so copies take no memory."""
    boxes = {index: change_box(box, index) for index, box in clip.boxes.items()}
    return replace(
        clip,
        frames=lambda: (
            Frame(change_image(frame.image, index), frame.time) for index, frame in enumerate(clip.frames())
        ),
        boxes=boxes,
    )


def mirrored(clip):
    width = clip.frames()[0].image.shape[1]
    return changed(clip, lambda image, _: cv2.flip(image, 1), lambda box, _: box._replace(x=width - box.x - box.width))


def backwards(clip):
    frames = [Frame(late.image, early.time) for early, late in zip(clip.frames(), clip.frames()[::-1], strict=True)]
    return remade(clip, frames, reversed(clip.boxes.values()))


def rescaled(clip, factor):
    way = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
    return changed(
        clip,
        lambda image, _: cv2.resize(image, None, fx=factor, fy=factor, interpolation=way),
        lambda box, _: Box(*np.multiply(box, factor)),
    )


def part(clip, start=0, stop=None, step=1):
    return remade(clip, clip.frames()[start:stop:step], list(clip.boxes.values())[start:stop:step])


COPIES = {
    "As given": lambda clip: clip,
    "Mirrored": mirrored,
    "Reversed": backwards,
    "Scaled ×0.75": partial(rescaled, factor=0.75),
    "Scaled ×2": partial(rescaled, factor=2),
    "Every 2nd frame": partial(part, step=2),
    "Every 3rd frame": partial(part, step=3),
}


def scores(make_tracker, clips):
    return {clip.name: score(follow(make_tracker(), clip), clip) for clip in clips}


def mean_overlap(results, names=None):
    return np.mean([figures.overlap for name, figures in results.items() if names is None or name in names])


def print_row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def print_header(*titles):
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))
