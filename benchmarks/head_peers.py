"""Other trackers, behind HeadTracker's two methods."""

import math
from functools import partial

import cv2
import numpy as np

from signcam.core.values import Box, Head
from signcam.trackers.detector import FAR_FACES, Detector
from signcam.trackers.head import CLASSIC, HeadTracker
from signcam.trackers.head.filters import IntegralImage
from signcam.trackers.head.geometry import change_between, head_around, moved
from signcam.trackers.head.model import shipped_model

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)


class OpenCvTracker:
    def __init__(self, create):
        self._tracker = create()

    def start(self, image, box):
        self._tracker.init(image, [round(number) for number in box])

    def update(self, image, time):
        found, box = self._tracker.update(image)
        return Head(Box(*box), 0, 0, 1) if found else None


class EveryFrameDetector:
    """MediaPipe's full-range model on the whole picture. It keeps the nearest face, framed like the first box."""

    def __init__(self):
        self._detector = Detector(FAR_FACES)

    def start(self, image, box):
        self._box, face = box, self._nearest(image, box)
        self._framing = change_between(face, box) if face else (0, 0, 0, 0)

    def update(self, image, time):
        if face := self._nearest(image, self._box):
            self._box = moved(face, self._framing)
        return face and Head(self._box, 0, 0, 1)

    def _nearest(self, image, box):
        heads = [head_around(face.box) for face in self._detector.find(image)]
        return min(heads, key=lambda head: math.dist(head.centre, box.centre), default=None)


class ParticleFilter:
    """Sampling and resampling of place and size, weighed by the same twenty responses against the first head's."""

    def __init__(self, count, seed=0):
        self._count, self._random, self._filters = count, np.random.default_rng(seed), shipped_model().filters

    def start(self, image, box):
        self._size = np.array(box[2:])
        self._particles = np.tile([*box.centre, 1.0], (self._count, 1))
        self._head = IntegralImage(image).responses(self._filters, np.array([box]))

    def update(self, image, time):
        particles = self._particles
        particles[:, :2] += self._random.normal(0, 0.15, (self._count, 2)) * self._size * particles[:, 2:]
        particles[:, 2] *= np.exp(self._random.normal(0, 0.015, self._count))
        sizes = self._size * particles[:, 2:]
        windows = np.c_[particles[:, :2] - sizes / 2, sizes]
        distances = ((IntegralImage(image).responses(self._filters, windows) - self._head) ** 2).sum(axis=1)
        weights = np.exp(-(distances - distances.min()) / 0.5)
        weights /= weights.sum()
        self._particles = particles[self._random.choice(self._count, self._count, p=weights)]
        return Head(Box(*weights @ windows), 0, 0, 1)


def add_peers_option(arguments):
    arguments.add_argument("--peers", help="the folder of NanoTrack's two .onnx files [default: DATA/../peers]")
    return arguments


def trackers(options):
    folder = options.peers or options.data.resolve().parent / "peers"
    nano = cv2.TrackerNano_Params()
    nano.backbone, nano.neckhead = f"{folder}/nanotrack_backbone_sim.onnx", f"{folder}/nanotrack_head_sim.onnx"
    makers = {
        "signcam": HeadTracker,
        "NanoTrack": partial(OpenCvTracker, partial(cv2.TrackerNano_create, nano)),
        "Face detector": EveryFrameDetector,
        "signcam, classic": partial(HeadTracker, CLASSIC),
    }
    if hasattr(cv2, "TrackerCSRT_create"):
        makers["CSRT"] = partial(OpenCvTracker, cv2.TrackerCSRT_create)
    else:
        print("CSRT is left out: it needs opencv-contrib-python-headless in place of opencv-python-headless.")
    return makers
