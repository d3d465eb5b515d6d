"""CPU a frame of Analyzer.process with everything on, against MediaPipe's Hands plus Face Mesh.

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
STAGES = ("heads", "hands", "contours", "tiers and letters")


def filtered(folder, name, graph, *videos):
    copy, inputs = Path(folder) / f"{name}.mp4", [each for video in videos for each in ("-i", video)]
    encoding = ["-filter_complex", graph, "-t", "40", "-crf", "16", "-preset", "ultrafast", "-an"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *encoding, copy], check=True)
    return copy


def longest_clip(data, signer):
    return max((data / "signing" / "how2sign").glob(f"*-{signer}-rgb_front.mp4"), key=lambda path: path.stat().st_size)


def footage(data, folder):
    """By name, the videos and how many people the peer is set for."""
    signing, passing = data / "bench" / "signing-720p.mp4", data / "bench" / "people-come-and-go.mp4"
    middle = "fps=24,scale=-2:720,crop=640:720"
    pair = f"[0]{middle}[left];[1]{middle}[right];[left][right]hstack=shortest=1"
    still = "trim=end_frame=1,loop=400:1,setpts=N/30/TB,fps=30,scale=-2:720,noise=alls=4:allf=t"
    return {
        "One signer, 360p": ([filtered(folder, "360", "scale=-2:360", signing)], 1),
        "One signer, 720p": ([signing], 1),
        "One signer, 1080p": ([filtered(folder, "1080", "scale=-2:1080", signing)], 1),
        "Two signers, 720p": ([filtered(folder, "two", pair, longest_clip(data, 5), longest_clip(data, 1))], 2),
        "A dialogue": ([data / "dialogues" / "unit5.mp4"], 2),
        "Single signs, 14 people": (sorted((data / "more_signing" / "wlasl").glob("*.mp4"))[::4], 1),
        "Passers-by": ([passing], 1),
        "An empty room": ([filtered(folder, "empty", still, passing)], 1),
    }


def timed(function, costs):
    def call(*arguments):
        start = time.process_time()
        result = function(*arguments)
        costs.append(time.process_time() - start)
        return result

    return call


def ours(video, frames):
    """The costs of the whole, then of each stage."""
    analyzer, costs = Analyzer(), [[] for _ in range(len(STAGES) + 1)]
    observer = analyzer.observer
    stages = (observer.heads, "update"), (observer.hands, "update"), (observer, "_outline"), (analyzer.scorer, "update")
    for (stage, method), own in zip(stages, costs[1:], strict=True):
        setattr(stage, method, timed(getattr(stage, method), own))
    process = timed(analyzer.process, costs[0])
    for frame in islice(read_frames(video), frames):
        process(frame.image, frame.time)
    return costs


def mean_ms(clips):
    return 1000 * np.concatenate([costs[WARM_UP_FRAMES:] for costs in clips]).mean()


def row(name, videos, people, python, frames):
    whole, *stages = map(mean_ms, zip(*(ours(video, frames) for video in videos), strict=True))
    peer = mean_ms([clip["cpu_s"] for clip in mediapipe_peer.run(python, videos, frames, people=people)])
    print("|", name, "|", " | ".join(f"{cell:.2f}" for cell in (whole, peer, whole / peer, *stages)), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--frames", type=int, default=600, help="the most taken from a video")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # the peer inherits it
    names = ["Footage", "signcam ms", "Peer ms", "Ratio", *STAGES]
    print("|", " | ".join(names), "|\n" + "|---" * len(names) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, (videos, people) in footage(arguments.data, folder).items():
            row(name, videos, people, arguments.peer_python, arguments.frames)


if __name__ == "__main__":
    main()
