"""Runs a MediaPipe model on a square patch of a picture."""

import math
import threading
from contextlib import nullcontext
from dataclasses import dataclass

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from signcam.core.stderr import without_lines
from signcam.core.values import Array
from signcam.trackers.model_files import model_bytes

DIM_LEVEL = 160
GREETING = b"INFO: Created TensorFlow Lite XNNPACK delegate"
_first_model = threading.Lock()  # taken once and never released


@dataclass(frozen=True)
class Patch:
    """A square of the picture, turned clockwise about its centre. A mirrored one is cropped right to left."""

    x: float
    y: float
    side: float
    angle_rad: float = 0.0
    mirrored: bool = False

    def matrix(self, size: int) -> Array:
        """The affine map from a crop of `size` pixels to the picture, with pixel corners on whole numbers."""
        cos, sin = math.cos(self.angle_rad) * self.side, math.sin(self.angle_rad) * self.side
        across_x, across_y = (-cos, -sin) if self.mirrored else (cos, sin)
        return np.array(
            [
                [across_x / size, -sin / size, self.x - (across_x - sin) / 2],
                [across_y / size, cos / size, self.y - (across_y + cos) / 2],
            ]
        )

    def crop(self, image: Array, size: int, border: int = cv2.BORDER_CONSTANT) -> Array:
        matrix = self.matrix(size)
        matrix[:, 2] = matrix @ (0.5, 0.5, 1) - 0.5  # OpenCV has pixel centres on whole numbers
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(image, matrix, (size, size), flags=flags, borderMode=border)

    def grey(self, image: Array, size: int) -> Array:
        return cv2.cvtColor(self.crop(image, size, cv2.BORDER_REPLICATE), cv2.COLOR_BGR2GRAY)

    def to_crop(self, points: Array, size: int) -> Array:
        matrix = self.matrix(size)
        return (points - matrix[:, 2]) @ matrix[:, :2] * (size / self.side) ** 2

    def to_picture(self, points: Array, size: int) -> Array:
        matrix = self.matrix(size)
        return points @ matrix[:, :2].T + matrix[:, 2]


class Network:
    """One model, by file name or content, on one thread.

    `lowest` is the value that it expects for black; white is 1. With `brighten`, a dim crop is scaled up first.
    """

    def __init__(self, model: str | bytes, lowest: float = 0.0, brighten: bool = False) -> None:
        self._brighten = brighten
        content = model_bytes(model) if isinstance(model, str) else model
        self._interpreter = Interpreter(model_content=content, num_threads=1)
        # LiteRT greets once a process, from C++, and exports no log level.
        with without_lines(GREETING) if _first_model.acquire(blocking=False) else nullcontext():
            self._interpreter.allocate_tensors()
        source = self._interpreter.get_input_details()[0]
        self._input = self._interpreter.tensor(source["index"])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self._levels = np.linspace(lowest, 1, 256, dtype=np.float32)
        self.size = int(source["shape"][1])

    def __call__(self, crop: Array) -> list[Array]:
        """The model's outputs for a BGR crop of `size` × `size`."""
        if self._brighten and (top := int(crop[::8, ::8].max())) < DIM_LEVEL:
            crop = cv2.convertScaleAbs(crop, alpha=DIM_LEVEL / max(top, 16))
        cv2.LUT(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB), self._levels, dst=self._input()[0])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]
