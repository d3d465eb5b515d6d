"""CPU a frame of Analyzer.process, against MediaPipe's Hands plus Face Detection.

    python benchmarks/analysis.py DATA_DIR PEER_PYTHON

PEER_PYTHON is the Python of an environment that has mediapipe==0.10.21. Decoding is left out on both sides.
"""

import argparse
import os
import subprocess
import tempfile
import time
from itertools import islice
from pathlib import Path

import mediapipe_peer
import numpy as np

from signcam import Analyzer
from signcam.media.decoding import read_frames

WARM_UP_FRAMES = 5
STAGES = ("head", "hands", "contour", "spelling")


def scaled(video, height, folder):
    copy = Path(folder) / f"{height}.mp4"
    encoding = ["-vf", f"scale=-2:{height}", "-crf", "16", "-preset", "ultrafast", "-an"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, *encoding, copy], check=True)
    return copy


def timed(function, costs):
    def call(*arguments):
        start = time.process_time()
        result = function(*arguments)
        costs.append(time.process_time() - start)
        return result

    return call


def ours(video, frames):
    """The costs of the whole, then of each stage."""
    analyzer = Analyzer()
    stages = (analyzer.head_tracker, analyzer.hand_tracker, analyzer.observer.contour_tracker, analyzer.segmenter)
    costs = [[] for _ in range(len(stages) + 1)]
    for stage, own in zip(stages, costs[1:], strict=True):
        stage.update = timed(stage.update, own)
    process = timed(analyzer.process, costs[0])
    for frame in islice(read_frames(video), frames):
        process(frame.image, frame.time)
    return costs


def mean_ms(clips):
    return 1000 * np.concatenate([costs[WARM_UP_FRAMES:] for costs in clips]).mean()


def row(name, videos, python, frames):
    whole, *stages = map(mean_ms, zip(*(ours(video, frames) for video in videos), strict=True))
    peer, lite = (
        mean_ms([clip["cpu_s"] for clip in mediapipe_peer.run(python, videos, frames, lite)]) for lite in (False, True)
    )
    cells = [whole, peer, whole / peer, lite, whole / lite, *stages]
    print("|", name, "|", " | ".join(f"{cell:.2f}" for cell in cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--frames", type=int, default=400, help="the most taken from a video")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the peer inherits it
    names = ["Footage", "signcam ms", "Peer ms", "Ratio", "Lite peer ms", "Ratio", *STAGES]
    print("|", " | ".join(names), "|\n" + "|---" * len(names) + "|")
    signing = arguments.data / "bench" / "signing-720p.mp4"
    with tempfile.TemporaryDirectory() as folder:
        footage = {
            "Two hands, 360p": [scaled(signing, 360, folder)],
            "Two hands, 720p": [signing],
            "Two hands, 1080p": [scaled(signing, 1080, folder)],
            "Single words, 480p": sorted((arguments.data / "signing" / "dpan_words").glob("*.mp4"))[::16],
            "Passers-by, 432p": [arguments.data / "bench" / "people-come-and-go.mp4"],
        }
        for name, videos in footage.items():
            row(name, videos, arguments.peer_python, arguments.frames)


if __name__ == "__main__":
    main()
