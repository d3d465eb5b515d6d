"""Several people's hands: whose they are, whether a neighbour changes anything, and what a second person costs.

python benchmarks/hands_people.py DATA_DIR PEER_PYTHON [--only owners|neighbours|cost]
"""

import argparse
import math
import time
from collections import Counter, defaultdict
from itertools import cycle, islice
from pathlib import Path

import cv2
import mediapipe_peer
import numpy as np
from hands import BLUE_LIGHT, grey, observe, settled

from signcam import Analyzer
from signcam.analysis.scorer import Scorer
from signcam.media.decoding import Frame, read_frames
from signcam.segmenters.model import Model
from signcam.trackers.hands import FILE_SETTINGS
from signcam.trackers.hands.landmarks import palm_centre

SAME_HAND_PIXELS = 50  # a head's width, in the dialogues
RAISED_Y = 260
PAIRS = 8


def owners(data, python):
    """MediaPipe Pose, run on each half of the picture, says where each person's two hands are."""
    videos, figures = sorted((data / "dialogues").glob("unit*.mp4")), defaultdict(list)
    for video, bodies in zip(videos, mediapipe_peer.bodies(python, videos), strict=True):
        for frame, pair in zip(settled(observe(read_frames(video), FILE_SETTINGS)), bodies, strict=True):
            people = sorted((one for one in frame.people.values() if one.head), key=lambda one: one.head.box.x)
            if len(people) != 2:
                continue
            true = {(who, side): np.mean(at, axis=0) for who, body in enumerate(pair) for side, at in body.items()}
            for who, person in enumerate(people):
                centres = [palm_centre(hand.landmarks) for hand in person.hands]
                for hand, centre in zip(person.hands, centres, strict=True):
                    near = [key for key, at in true.items() if math.dist(at, centre) < SAME_HAND_PIXELS]
                    figures["Hands where Pose has none"].append(not near)
                    if near:
                        figures["Hands given to the wrong person"].append(all(key[0] != who for key in near))
                    if len(near) == 1:
                        figures["Hands given the wrong side"].append(hand.right != (near[0][1] == "right"))
                if (at := true.get((who, "right"), (0, math.inf)))[1] < RAISED_Y:
                    found = any(math.dist(at, centre) < SAME_HAND_PIXELS for centre in centres)
                    figures["Raised right hands found"].append(found)
    for name, values in figures.items():
        print(f"| {name} | {sum(values)} of {len(values)}, {np.mean(values):.1%} |")


def spelling(frames, as_file, inside=lambda x, y: True):
    """For each frame, whether someone whose head is `inside` a part of the picture spells."""
    seen = settled(observe(frames, FILE_SETTINGS)) if as_file else observe(frames)
    results = list(Scorer(Model.load(None)).run(seen))
    heads = [(number, one.head) for result in results for number, one in result.people.items() if one.head]
    numbers = {number for number, head in heads if inside(*head.box.centre)}
    return np.array([any(r.people[n].fingerspelling.label for n in numbers & r.people.keys()) for r in results])


def agreement(one, other):
    return f"{2 * (one & other).sum() / (one.sum() + other.sum()):.3f}"


def changed(frames, change):
    return (Frame(change(frame.image), frame.time) for frame in frames)


def beside(frames, others):
    """The middle 440 pixels of two clips, so that the heads are about six widths apart."""
    for frame, other in zip(frames, cycle(others)):
        yield Frame(np.hstack([frame.image[:, 100:540], other.image[:, 100:540]]), frame.time)


def spelled_clips(data, signer):
    rows = [line.split(",") for line in (data / "signing" / "index.csv").read_text().splitlines()]
    return sorted({data / "signing" / row[0] for row in rows if row[1:3] == [signer, "fingerspelling"]})[:PAIRS]


def neighbours(data):
    clip = [frame for frame in read_frames(data / "bench" / "signing-720p.mp4") if frame.time >= 19]
    david = islice(read_frames(data / "heads" / "David" / "video.mp4"), len(clip))
    behind = cycle([cv2.resize(frame.image, (1280, 720)) for frame in david])

    def inset(image):
        picture = next(behind).copy()
        picture[-252:, -280:] = cv2.resize(image[:, 240:1040], (280, 252), interpolation=cv2.INTER_AREA)
        return picture

    copies = {
        "Inset": (inset, lambda x, y: x > 1000 and y > 468),
        "Grey": (grey,),
        "Blue light": (lambda image: cv2.transform(image, BLUE_LIGHT),),
        "A fifth as bright": (lambda image: image // 5,),
        "Mirrored": (lambda image: cv2.flip(image, 1),),
    }
    print("| Frame F1 against the plain clip | Live | As a file |\n|---|---|---|")
    plain = [spelling(clip, as_file) for as_file in (False, True)]
    for name, (change, *where) in copies.items():
        cells = [agreement(plain[as_file], spelling(changed(clip, change), as_file, *where)) for as_file in (0, 1)]
        print("|", name, "|", " | ".join(cells), "|", flush=True)
    alone, together = [[], []], [[], []]
    for one, other in zip(spelled_clips(data, "how2sign_1"), spelled_clips(data, "how2sign_5"), strict=True):
        frames, others = list(read_frames(one)), list(read_frames(other))
        for as_file in (0, 1):
            alone[as_file] += [*spelling(frames, as_file), *spelling(others, as_file)]
            together[as_file] += [
                *spelling(beside(frames, others), as_file, lambda x, y: x < 440),
                *spelling(beside(others, frames), as_file, lambda x, y: x < 440),
            ]
    cells = [agreement(np.array(one), np.array(other)) for one, other in zip(alone, together, strict=True)]
    print("| Beside another signer |", " | ".join(cells), "|")


def cpu_ms(*footage):
    """The whole analysis of each video. The videos take turns, so that a busy machine slows all alike."""
    analyzers, spent, count = [Analyzer() for _ in footage], Counter(), 0
    for frames in zip(*footage, strict=False):
        for index, (frame, analyzer) in enumerate(zip(frames, analyzers, strict=True)):
            start = time.process_time()
            analyzer.process(frame.image, frame.time)
            spent[index] += time.process_time() - start
        count += 1
    return np.array([1000 * spent[index] / count for index in range(len(footage))])


def cost(data):
    cv2.setNumThreads(1)
    video = data / "bench" / "signing-720p.mp4"
    frames = list(changed(read_frames(video), lambda image: cv2.resize(image[:, 160:1120], (640, 480))))
    # The man who waits at the start of a dialogue, played back and forth.
    waiting = islice(read_frames(data / "dialogues" / "unit9.mp4"), 20, 70)
    watcher = list(changed(waiting, lambda image: cv2.resize(image[:, :380], (440, 480))))
    watcher = list(changed(watcher + watcher[::-1], lambda image: np.pad(image, ((0, 0), (100, 100), (0, 0)))))
    half = len(frames) // 2
    one, two, watched = cpu_ms(frames, beside(frames, frames[half:] + frames[:half]), beside(frames, watcher))
    print(f"| One signer | {one:.1f} ms |\n| Two signers | {two:.1f} ms, {two / one:.2f} times |")
    print(f"| A signer and someone who watches | {watched:.1f} ms, {watched / one:.2f} times |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--only", choices=["owners", "neighbours", "cost"])
    arguments = parser.parse_args()
    if arguments.only in (None, "owners"):
        owners(arguments.data, arguments.peer_python)
    if arguments.only in (None, "neighbours"):
        neighbours(arguments.data)
    if arguments.only in (None, "cost"):
        cost(arguments.data)


if __name__ == "__main__":
    main()
