"""One signer's hands: against MediaPipe, against changed copies, and as whole files.

    python benchmarks/hands.py DATA_DIR PEER_PYTHON [--only live|files] [--signers NAME...]

Each part takes several minutes.
"""

import argparse
import csv
from collections import defaultdict
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import cv2
import mediapipe_peer
import numpy as np

from signcam.analysis.observer import Observer
from signcam.analysis.survey import Survey
from signcam.media.decoding import Frame, read_frames
from signcam.segmenters.contour import ContourSettings, ContourTracker, contour_of
from signcam.trackers.hands import FILE_SETTINGS
from signcam.trackers.hands.depth import guess_depth
from signcam.trackers.hands.landmarks import palm_length
from signcam.trackers.network import Patch

CLIPS, FRAMES = 16, 200  # for each signer, and for each clip
SPELLS_LEFT = {"student_1"}  # as the picture shows it
BLUE_LIGHT = np.diag([1.2, 0.95, 0.65])
COPIES = ("mirrored", "15 fps", "60 fps", "dim", "grey", "blue light")
SAME_HAND_HEADS = 0.35
STILL, MOVING = 0.06, 0.2  # the mean change of the hand's picture, over its contrast


def observe(frames, settings=None):
    observer = Observer(hands=settings)
    return [observer.observe(frame.image, frame.time) for frame in frames]


def settled(seen):
    return list(Survey(lambda: seen).revised())


def grey(image):
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)


def dominant(seen):
    return next((hand for hand in seen.hands if hand.dominant), None)


def against_peer(seen, peer, side, head_width, figures):
    def nearest(ours, theirs):
        gaps = [(np.hypot(*(hand.landmarks[:, :2] - theirs).T).mean() / head_width, hand) for hand in ours.hands]
        gap, hand = min(gaps, key=lambda pair: pair[0], default=(np.inf, None))
        return (gap, hand) if gap < SAME_HAND_HEADS else (None, None)

    last_seen = seen[0].time
    for index, (ours, theirs) in enumerate(zip(seen, peer, strict=True)):
        for name, landmarks in theirs.items():
            gap, hand = nearest(ours, landmarks)
            figures["found" if name == side else "other found"].append(hand is not None)
            if hand and name == side:
                figures["distance"].append(gap)
                figures["called dominant"].append(hand.dominant)
        if side in theirs:
            if ours.time - last_seen > 0.15:
                later = zip(seen[index:], peer[index:], strict=True)
                times = (one.time for one, other in later if side in other and nearest(one, other[side])[1])
                figures["delay"].append(next(times, np.inf) - ours.time)
            last_seen = ours.time


def against_copies(frames, seen, figures):
    """Whether a changed copy has the same dominant hand, in the frames where either has one."""
    times, everything = np.array([frame.time for frame in frames]), range(len(frames))
    noise = np.random.default_rng(0).normal(0, 2, (3, *frames[0].image.shape)).astype(np.float32)
    dim = (cv2.addWeighted(f.image, 0.15, noise[i % 3], 1, 0, dtype=cv2.CV_8U) for i, f in enumerate(frames))
    copies = {
        "mirrored": (everything, (replace(frame, image=cv2.flip(frame.image, 1)) for frame in frames)),
        "grey": (everything, (replace(frame, image=grey(frame.image)) for frame in frames)),
        "blue light": (everything, (replace(frame, image=cv2.transform(frame.image, BLUE_LIGHT)) for frame in frames)),
        "dim": (everything, (Frame(image, time) for image, time in zip(dim, times, strict=True))),
    }
    for rate in (15, 60):
        ticks = np.arange(0, times[-1], 1 / rate)
        sources = np.searchsorted(times, ticks + 1e-4) - 1
        copies[f"{rate} fps"] = sources, [Frame(frames[i].image, tick) for i, tick in zip(sources, ticks, strict=True)]
    for name, (sources, copy) in copies.items():
        for source, other in zip(sources, observe(copy), strict=True):
            one, two = dominant(seen[source]), dominant(other)
            if one or two:
                figures[name].append(bool(one and two) and (one.right == two.right) != (name == "mirrored"))


def curvature_changes(frames, seen, figures):
    """The paper's change of curvature between frames, on hands whose picture is all but still, or clearly not."""
    unsteadied = ContourTracker(ContourSettings(steady_s=1e-9))
    raw = [unsteadied.update(frame.image, frame.time, one.hands) for frame, one in zip(frames, seen, strict=True)]
    for before, now in pairwise(zip(frames, seen, raw, strict=True)):
        if not (before[1].contour and now[1].contour and before[2] and now[2]):
            continue
        landmarks = dominant(before[1]).landmarks
        patch = Patch(*landmarks[:, :2].mean(axis=0), 2.2 * palm_length(landmarks))
        first, second = (patch.grey(one[0].image, 48).astype(float) for one in (before, now))
        change = np.abs(first - second).mean() / first.std()
        if now[1].contour is not before[1].contour and not STILL <= change <= MOVING:
            kind = "still" if change < STILL else "moving"
            figures[kind].append(np.linalg.norm(now[1].contour.curvature - before[1].contour.curvature))
            figures[f"{kind} raw"].append(np.linalg.norm(now[2].curvature - before[2].curvature))


def without_picture(seen, figures):
    """What the landmarks alone, and their x and y alone, say of the contour and the depth."""
    for one in seen:
        if one.contour and (hand := dominant(one)).measured:
            figures["sketch"].append(np.corrcoef(contour_of(hand).curvature, one.contour.curvature)[0, 1])
            guessed = guess_depth(hand.landmarks[None, :, :2], hand.right)[0]
            for name, depth in (("guessed", guessed), ("flat", 0)):
                figures[name].append(np.abs(depth - hand.landmarks[:, 2]).mean() / palm_length(hand.landmarks))


def measure(signer, videos, python):
    figures = defaultdict(list)
    for video, peer in zip(videos, mediapipe_peer.run(python, videos, FRAMES), strict=True):
        frames = list(islice(read_frames(video), len(peer["hands"])))
        seen = observe(frames)
        head_width = np.median([one.head.box.width for one in seen if one.head])
        against_peer(seen, peer["hands"], "left" if signer in SPELLS_LEFT else "right", head_width, figures)
        against_copies(frames, seen, figures)
        curvature_changes(frames, seen, figures)
        without_picture(seen, figures)
        sides = [hand.right for hand in map(dominant, seen) if hand]
        figures["switches"].append(sum(one != other for one, other in pairwise(sides)))
        figures["minutes"].append(frames[-1].time / 60)
    return figures


def column(figures):
    def share(name):
        return f"{np.mean(figures[name]):.1%}" if figures[name] else "none"

    def median(name, digits):
        return f"{np.median(figures[name]):.{digits}f}" if figures[name] else "none"

    delays = np.array(figures["delay"])
    return {
        "Frames where MediaPipe finds the dominant hand": len(figures["found"]),
        "Found in those": share("found"),
        "Called dominant, when found": share("called dominant"),
        "Other hand found": share("other found"),
        "Raised hands found within 0.1 s of MediaPipe": f"{(delays <= 0.1001).sum()} of {len(delays)}",
        "Landmark distance in head widths, median": median("distance", 3),
        "Changes of dominant hand a minute": f"{sum(figures['switches']) / sum(figures['minutes']):.1f}",
        **{f"Same dominant hand: {name}": share(name) for name in COPIES},
        "Curvature change, still hand, median": median("still", 1),
        "The same without steadying": median("still raw", 1),
        "Curvature change, moving hand, median": median("moving", 1),
        "Curvature from landmarks alone, median correlation": median("sketch", 2),
        "Guessed depth's error in palms, median": median("guessed", 3),
        "The same for a depth of 0": median("flat", 3),
    }


def as_files(signer, videos):
    """Every labelled clip whole. The mirrored copy stands for a left-handed signer."""
    figures, right = defaultdict(list), signer not in SPELLS_LEFT
    for video in videos:
        seen = observe(read_frames(video), FILE_SETTINGS)
        final, mirrored = settled(seen), settled([mirror(one) for one in seen])
        for name, results, wanted in (("chosen", final, right), ("mirrored", mirrored, not right)):
            if sides := {hand.right == hand.dominant for one in results for hand in one.hands}:
                figures[name].append(sides == {wanted})
        figures["measured"] += [hand.measured for one in final for hand in one.hands]
        pairs = [(dominant(early), dominant(late)) for early, late in zip(seen, final, strict=True) if dominant(late)]
        figures["early"] += [bool(early) and early.landmarks is late.landmarks for early, late in pairs]
    return figures


def mirror(seen):
    hands = [replace(hand, landmarks=hand.landmarks * (-1, 1, 1), right=not hand.right) for hand in seen.hands]
    head = seen.head and replace(seen.head, box=seen.head.box._replace(x=-sum(seen.head.box[::2])), yaw=-seen.head.yaw)
    return replace(seen, head=head, hands=tuple(hands), others=())


def files_column(figures):
    return {
        "Clips with the signer's own dominant hand throughout": f"{sum(figures['chosen'])} of {len(figures['chosen'])}",
        "The same with the landmarks mirrored": f"{sum(figures['mirrored'])} of {len(figures['mirrored'])}",
        "Hands measured": f"{np.mean(figures['measured']):.1%}",
        "Dominant hands already taken for it while tracking": f"{np.mean(figures['early']):.1%}",
    }


def show(results, column):
    pooled = defaultdict(list)
    for figures in results.values():
        for name, values in figures.items():
            pooled[name] += values
    columns = {name: column(figures) for name, figures in {**results, "All": pooled}.items()}
    print("\n| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for row in columns["All"]:
        print("|", row, "|", " | ".join(str(cells[row]) for cells in columns.values()), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--only", choices=["live", "files"])
    parser.add_argument("--signers", nargs="+", default=["dpan_B", "how2sign_1", "student_1"], help="for the live part")
    arguments = parser.parse_args()
    with (arguments.data / "signing" / "index.csv").open() as index:
        rows = [row for row in csv.DictReader(index) if row["label"] != "unlabelled"]
    videos = {
        signer: sorted({arguments.data / "signing" / row["file"] for row in rows if row["signer"] == signer})
        for signer in sorted({row["signer"] for row in rows})
    }
    if arguments.only != "files":
        some = {name: videos[name][:: max(len(videos[name]) // CLIPS, 1)][:CLIPS] for name in arguments.signers}
        show({signer: measure(signer, own, arguments.peer_python) for signer, own in some.items()}, column)
    if arguments.only != "live":
        show({signer: as_files(signer, own) for signer, own in videos.items()}, files_column)


if __name__ == "__main__":
    main()
