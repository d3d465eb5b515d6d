"""Jitter, ten minutes of looped signing, and what happens when people leave and return."""

from itertools import islice

import cv2
import numpy as np
import psutil
from head_footage import parser, print_header, print_row

from signcam.core.values import Box
from signcam.media.decoding import read_frames
from signcam.trackers.head import HeadTracker
from signcam.trackers.scores import dice

# people-come-and-go.mp4, model-labelled: a frame, the head's box in it, and the first frame with nobody in view.
VISITS = (
    (98, (423, 15, 58, 84), 200),
    (266, (433, 3, 48, 46), 450),
    (560, (435, 0, 70, 90), 700),
    (798, (417, 35, 46, 48), 870),
    (980, (430, 11, 63, 80), 1201),
    (1274, (426, 0, 52, 52), 1363),
)
EMPTY_FRAMES = 22
SHARED_SCENE = (480, 360)


def jitter(image):
    """The largest standard deviation of the box's centre and size, in head widths, under fresh sensor noise."""
    random, tracker = np.random.default_rng(0), HeadTracker()
    noise = random.normal(0, 4, (len(image) + 150, *image.shape[1:])).astype(np.int16)
    heads = [
        tracker.update((image + noise[index : index + len(image)]).clip(0, 255).astype(np.uint8), index / 30)
        for index in range(150)
    ]
    boxes = np.array([(*head.box.centre, *head.box[2:]) for head in heads[30:]])
    return boxes.std(axis=0).max() / boxes[:, 2].mean()


def looped(frames, seconds=600):
    tracker, length, laps, memory = HeadTracker(), frames[-1].time + frames[1].time, [], []
    for lap in range(int(seconds / length) + 1):
        heads = [tracker.update(frame.image, lap * length + frame.time) for frame in frames]
        laps.append(np.array([head.box if head else [np.nan] * 4 for head in heads]))
        memory.append(psutil.Process().memory_info().rss / 1e6)
    print_row("Looped signing: Dice of the last lap with the second", dice(laps[-1], laps[1]).mean())
    print_row(
        "Looped signing: lowest Dice of any frame with the second lap", min(dice(lap, laps[1]).min() for lap in laps)
    )
    print_row("Looped signing: spread of the box's width", f"{laps[-1][:, 2].std() / laps[-1][:, 2].mean():.1%}")
    print_row("Looped signing: memory growth after the second lap", f"{memory[-1] - memory[1]:.1f} MB")


def empty_room(path):
    given, free, counts = HeadTracker(), HeadTracker(), np.zeros(3, int)
    for index, frame in enumerate(read_frames(path)):
        for start, box, _ in VISITS:
            if index == start:
                given.start(frame.image, box)
        heads = [tracker.update(frame.image, frame.time) for tracker in (given, free)]
        if any(0 <= index - empty < EMPTY_FRAMES for _, _, empty in VISITS):
            counts += [1, *(head is not None for head in heads)]
    print_row("Empty room: frames with a head, started on each visitor", f"{counts[1]} of {counts[0]}")
    print_row("Empty room: frames with a head, left to itself", f"{counts[2]} of {counts[0]}")


def portraits(path, count=170):
    """The signer, with the head in the middle and 60 pixels wide."""
    frames = [frame.image for frame in islice(read_frames(path), count)]
    box = HeadTracker().update(frames[0], 0).box
    zoom = 60 / box.width
    matrix = np.c_[np.eye(2) * zoom, (240, 130) - box.centre * zoom]
    frames = [cv2.warpAffine(image, matrix, SHARED_SCENE, borderMode=cv2.BORDER_REPLICATE) for image in frames]
    return list(islice((frames + frames[::-1]) * 9, count))


def alone(pictures):
    tracker = HeadTracker()
    return [tracker.update(image, index / 30).box for index, image in enumerate(pictures)]


def on_head(head, box):
    return head is not None and dice(np.array(head.box), np.array(box)) > 0.5


def leave_and_return(pictures):
    """Seconds to report no head after a cut to an empty wall, and to find it again somewhere else."""
    tracker, boxes = HeadTracker(), alone(pictures)
    wall = cv2.resize(pictures[0][:, :100], SHARED_SCENE)
    shown = pictures[:45] + [wall] * 60 + [np.roll(image, 140, axis=1) for image in pictures[105:]]
    heads = [tracker.update(image, index / 30) for index, image in enumerate(shown)]
    back = [on_head(head, Box(box.x + 140, *box[1:])) for head, box in zip(heads[105:], boxes[105:], strict=True)]
    return max(index + 1 for index, head in enumerate(heads[44:105]) if head) / 30, [*back, True].index(True) / 30


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    videos = [data / "bench" / "signing-720p.mp4"] + [
        data / "signing" / name
        for name in ("dpan_words/careful.mp4", "spelled_animals/alligator.mp4", "student_spelling/ARE.mp4")
    ]
    signers = [portraits(video) for video in videos]
    print_header("What", "Measured")
    print_row("Jitter on a still head, worst of four", f"{max(jitter(pictures[0]) for pictures in signers):.2%}")
    gone, back = np.max([leave_and_return(pictures) for pictures in signers], axis=0)
    print_row("Time to report no head, worst of four", f"{gone:.2f} s")
    print_row("Time to find it again, worst of four", f"{back:.2f} s")
    empty_room(data / "bench" / "people-come-and-go.mp4")
    looped(list(read_frames(videos[0])))
