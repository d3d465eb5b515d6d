"""Nods and shakes found on the model-labelled times in gestures.csv, and false ones on heads that make none.

python benchmarks/gestures.py DATA_DIR
"""

import csv
import sys
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from signcam import read_frames
from signcam.media.decoding import Frame
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import Segmenter
from signcam.segmenters.values import NOD, SHAKE, Observation
from signcam.stream.offline.reports import table
from signcam.trackers import HeadTracker


def gestures_in(frames):
    tracker, segmenter = HeadTracker(), Segmenter(Model.of(*(Model.load().tiers[name] for name in (NOD, SHAKE))))
    seen = [Observation(frame.time, tracker.update(frame.image, frame.time), (), None) for frame in frames]
    segmenter.update(*seen)
    segmenter.finish()
    return segmenter.take_spans(), seen[-1].time


def tally(data, groups=None):
    """A gesture is found if spans of its tier cover half of it. A span that touches no label of its tier is false."""
    labels, counts = defaultdict(list), defaultdict(Counter)
    for row in csv.DictReader(Path(__file__).with_suffix(".csv").read_text().splitlines()):
        if not groups or row["group"] in groups:
            labels[row["file"], row["group"]].append(
                (row["gesture"], float(row["start_s"] or 0), float(row["end_s"] or 0))
            )
    for (file, group), marked in labels.items():
        spans, seconds = gestures_in(read_frames(data / file))
        shared = np.array(
            [
                [max(min(s.end, end) - max(s.start, start), 0) * (kind in (s.tier, "uncertain")) for s in spans]
                for kind, start, end in marked
            ]
        )
        counts[group].update(seconds=seconds, false=int((shared.sum(0) == 0).sum()))
        for (kind, start, end), covered in zip(marked, shared.sum(1), strict=True):
            if kind in (NOD, SHAKE):
                counts[group].update(
                    gestures=1, found=int(covered >= (end - start) / 2), covered=covered / (end - start)
                )
    return counts


def filmed(picture, hertz, share):
    """Ten seconds of one picture, with sensor noise, through a camera that swings by a share of its height."""
    random, (height, width) = np.random.default_rng(0), picture.shape[:2]
    for time in np.arange(300) / 30:
        shift = share * height * np.sin(2 * np.pi * hertz * time) * np.array([time > 5, time <= 5])
        moved = cv2.warpAffine(picture, np.c_[np.eye(2), shift], (width, height), borderMode=cv2.BORDER_REPLICATE)
        yield Frame(cv2.add(moved, random.integers(0, 12, (height, width, 1), np.uint8).repeat(3, 2)), time)


if __name__ == "__main__":
    data = Path(sys.argv[1])
    rows = [("Footage", "Seconds", "Gestures", "Found", "Mean share covered", "False spans")]
    for group, n in tally(data).items():
        covered = f"{n['covered'] / n['gestures']:.2f}" if n["gestures"] else "-"
        rows.append((group, f"{n['seconds']:.0f}", str(n["gestures"]), str(n["found"]), covered, str(n["false"])))
    videos = "nods/nods.mp4", "bench/signing-720p.mp4", "heads/FaceOcc2/video.mp4", "signing/spelled_animals/bear.mp4"
    stills = [next(islice(read_frames(data / video), 10, None)).image for video in videos]
    for name, swings in ("A still head", [(0, 0)]), ("A swinging camera", [(0.7, 0.08), (2, 0.04)]):
        false = sum(len(gestures_in(filmed(still, *swing))[0]) for still in stills for swing in swings)
        rows.append((name, str(10 * len(stills) * len(swings)), "0", "0", "-", str(false)))
    print(table(rows))
