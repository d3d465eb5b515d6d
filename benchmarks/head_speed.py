"""CPU time a frame on one core, detector calls included. The trackers take turns on each sequence."""

import time
from itertools import islice

import cv2
import numpy as np
from head_footage import parser, print_header, print_row, sequences
from head_peers import add_peers_option, trackers
from threadpoolctl import threadpool_limits

from signcam.media.decoding import Frame, read_frames
from signcam.trackers.head import PeopleTracker
from signcam.trackers.head.mesh import MeshFitter
from signcam.trackers.network import Patch


def cpu_ms(step, frames):
    before = time.process_time()
    for frame in frames:
        step(frame)
    return (time.process_time() - before) * 1000 / len(frames)


def tracking_ms(make, frames, box):
    tracker = make()
    tracker.start(frames[0].image, box)
    return cpu_ms(lambda frame: tracker.update(frame.image, frame.time), frames[1:])


def scenes(data):
    signing = list(islice(read_frames(data / "bench" / "signing-720p.mp4"), 300))
    for height in 360, 720, 1080:
        yield (
            f"One signer, {height}p",
            [Frame(cv2.resize(each.image, (height * 16 // 9, height)), each.time) for each in signing],
        )
    yield "Two people in profile", list(read_frames(data / "dialogues" / "unit1.mp4"))
    passing = list(islice(read_frames(data / "bench" / "people-come-and-go.mp4"), 900))
    yield "Passers-by, at 10 frames a second", passing
    yield "An empty room, at 30", [Frame(passing[index % 45].image, index / 30) for index in range(900)]


def show(title, row):
    print_row(title, *(f"{ms:.2f}" for ms in row), f"{row[0] / row[1]:.2f}")


if __name__ == "__main__":
    options = add_peers_option(parser(__doc__)).parse_args()
    threadpool_limits(1)
    makers, rows, lengths = dict(islice(trackers(options).items(), 2)), [], []
    print_header("ms a frame", *makers, "signcam / NanoTrack")
    for clip in sequences(options.data):
        rows.append([tracking_ms(make, clip.frames(), clip.boxes[0]) for make in makers.values()])
        lengths.append(len(clip.boxes))
        show(clip.name, rows[-1])
    show("All frames", np.average(rows, axis=0, weights=lengths))

    print_header("PeopleTracker", "ms a frame", "In runs of the face mesh")
    for title, frames in scenes(options.data):
        fit, patch = MeshFitter(), Patch(300, 200, 200)
        mesh_ms = cpu_ms(lambda frame, fit=fit, patch=patch: fit(frame.image, patch), frames[:100])
        tracker = PeopleTracker()
        ms = cpu_ms(lambda frame, tracker=tracker: tracker.update(frame.image, frame.time), frames)
        print_row(title, f"{ms:.2f}", f"{ms / mesh_ms:.2f}")
