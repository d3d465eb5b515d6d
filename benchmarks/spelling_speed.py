"""CPU a frame for the contour, the views and smoothing; and the time to train the shipped model on cached features."""

import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from spelling_corpus import TRAINING_SETS, load, parser, show

from signcam.analysis.observer import Observer
from signcam.media.decoding import read_frames
from signcam.segmenters.contour import ContourTracker
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import Segmenter

FRAMES = 600


def main():
    data = parser(__doc__).parse_args().data
    observer, contours, segmenter = Observer(), ContourTracker(), Segmenter(Model.load())
    contour_ms, segmenter_ms = [], []
    for frame in islice(read_frames(data / "bench" / "signing-720p.mp4"), FRAMES):
        seen = observer.observe(frame.image, frame.time)
        start = time.thread_time()
        contours.update(frame.image, frame.time, seen.hands, seen.head)
        middle = time.thread_time()
        segmenter.update(seen)
        contour_ms.append((middle - start) * 1000)
        segmenter_ms.append((time.thread_time() - middle) * 1000)
    contour, views = (sum(each) / len(each) for each in (contour_ms, segmenter_ms))

    load(data)
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "signcam", "train", data / "signing", "--out", Path(folder) / "model.npz"]
        start = time.perf_counter()
        subprocess.run([*command, *(f"--only={name}" for name in TRAINING_SETS)], check=True, capture_output=True)
        training = time.perf_counter() - start
    show(
        "Speed",
        ("What", "Measured", "Target"),
        ("Contour", f"{contour:.2f} ms", ""),
        ("Views and smoothing", f"{views:.2f} ms", ""),
        ("Together", f"{contour + views:.2f} ms", "1.5 ms"),
        ("`signcam train` on cached features, start to end", f"{training:.1f} s", "30 s"),
    )


if __name__ == "__main__":
    main()
