"""CPU time a frame on one core, detector calls included. The trackers take turns on each sequence."""

import time
from itertools import islice

import numpy as np
from head_footage import parser, print_header, print_row, sequences
from head_peers import add_peers_option, trackers
from threadpoolctl import threadpool_limits

from signcam.media.decoding import read_frames
from signcam.trackers.head import HeadTracker

SLOW_PEER_FRAMES = 60


def cpu_ms(make, frames, box):
    tracker = make()
    tracker.start(frames[0].image, box)
    before = time.process_time()
    for frame in frames[1:]:
        tracker.update(frame.image, frame.time)
    return (time.process_time() - before) * 1000 / (len(frames) - 1)


def measure(makers, frames, box):
    return [cpu_ms(make, frames[: SLOW_PEER_FRAMES if name == "CSRT" else None], box) for name, make in makers.items()]


def show(title, row):
    print_row(title, *(f"{ms:.2f}" for ms in row), f"{row[0] / row[1]:.2f}")


if __name__ == "__main__":
    options = add_peers_option(parser(__doc__)).parse_args()
    threadpool_limits(1)
    makers, rows, lengths = trackers(options), [], []
    print_header("ms a frame", *makers, "signcam / NanoTrack")
    for clip in sequences(options.data):
        rows.append(measure(makers, clip.frames(), clip.boxes[0]))
        lengths.append(len(clip.boxes))
        show(clip.name, rows[-1])
    show("All frames", np.average(rows, axis=0, weights=lengths))
    signing = list(islice(read_frames(options.data / "bench" / "signing-720p.mp4"), 400))
    show("Signing, 720p", measure(makers, signing, HeadTracker().update(signing[0].image, 0).box))
