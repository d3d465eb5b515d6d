"""Chooses between the landmark model and its 8-bit rewrite.

The rewrite takes little over half the time on a processor with 8-bit dot products, and longer than the original on
one without. No portable call says which this is, so the two are raced once, and the winner's name is kept.
"""

import hashlib
import platform
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import cv2
import numpy as np
from platformdirs import user_cache_path

from signcam.core.files import make_folder, replacing
from signcam.trackers.model_files import model_bytes
from signcam.trackers.network import Network
from signcam.trackers.quantize import quantized

MODEL = "hand_landmark_lite.tflite"
WORTHWHILE = 0.8  # of the original's time: rounding costs a little accuracy
LAPS = 8
# Other work must not decide the race, but Windows counts a thread's time too coarsely for it.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


@cache
def landmark_model() -> bytes:
    exact, note = model_bytes(MODEL), _note()
    with suppress(OSError):
        if (winner := note.read_bytes()) in (b"float", b"int8"):
            return quantized(exact) if winner == b"int8" else exact
    rounded = quantized(exact)
    exact_s, rounded_s = best_times(exact, rounded)
    faster = rounded_s < WORTHWHILE * exact_s
    with suppress(OSError):  # with nowhere to write, each run races anew
        make_folder(note.parent)
        with replacing(note) as part:
            part.write_bytes(b"int8" if faster else b"float")
    return rounded if faster else exact


def best_times(*models: bytes) -> list[float]:
    """Each model's quickest run, in seconds. They take turns, so that a busy machine slows all alike."""
    networks = [Network(model) for model in models]
    laps = [[_lap(network) for network in networks] for _ in range(LAPS)]
    return [min(times) for times in zip(*laps, strict=True)]


def _lap(network: Network) -> float:
    crop = np.zeros((network.size, network.size, 3), np.uint8)
    start = _clock()
    network(crop)
    return _clock() - start


def _note() -> Path:
    """One for each machine and runtime, since a cluster shares its home folders."""
    machine = f"{platform.node()} {platform.machine()} {cv2.getCPUFeaturesLine()} {version('ai-edge-litert')}"
    name = hashlib.sha256(machine.encode()).hexdigest()[:16]
    return user_cache_path("signcam", appauthor=False) / "precision" / name
