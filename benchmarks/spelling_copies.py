"""Agreement between each clip that has fingerspelling and its altered copies, by a model that never saw the signer.

Copies are made with ffmpeg and go through the trackers. Agreement is the frame F1 of a copy's labels, taken at the
original's frame times, against the original's.
"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from spelling_corpus import labelled, load, parser, show, trainable

from signcam.segmenters.frames import to_frames
from signcam.segmenters.metrics import Figures, compare
from signcam.segmenters.recipes import DEFAULT
from signcam.segmenters.segmenter import segment
from signcam.stream.offline.corpora import unseen_models
from signcam.stream.offline.extraction import extract

FILTERS = {
    "Encoded again": "null",
    "Mirrored": "hflip",
    "15 fps": "fps=15:round=up",
    "60 fps (repeated frames)": "fps=60",
    "A fifth of the frames dropped": r"select=gte(random(0)\,0.2)+eq(n\,0)",
    "Half the size, in an odd-sized frame": "scale=iw/2:ih/2,pad=iw*2-1:ih*2-1:iw/3:ih/3:gray",
}


def copy_of(video, filters, path):
    encoding = ["-fps_mode", "passthrough", "-pix_fmt", "yuv444p", "-crf", "18", "-preset", "ultrafast", "-an"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-vf", filters, *encoding, "-threads", "1", path], check=True)
    return path


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth clip")
    options = arguments.parse_args()
    entries, clips = load(options.data)
    model_for = unseen_models(trainable(clips), DEFAULT)
    spelled = [clip for clip in labelled(clips) if (clip.targets > 0).any()][:: options.every]
    rows = []
    for name, filters in FILTERS.items():
        with tempfile.TemporaryDirectory() as folder:
            paths = [copy_of(entries[c.name].video, filters, Path(folder) / f"{n}.mp4") for n, c in enumerate(spelled)]
            copies = [to_frames(observations) for observations in extract(paths)]
        agreement, accuracy = Figures(), Figures()
        for clip, frames in zip(spelled, copies, strict=True):
            original, scores = (segment(model_for(clip.signer), each)[0] for each in (clip.frames, frames))
            nearest = ((frames["time"][1:] + frames["time"][:-1]) / 2).searchsorted(clip.frames["time"])
            aligned = [scores[number] for number in nearest]
            agreement += compare(aligned, np.where([score.label for score in original], 1, -1))
            accuracy += compare(aligned, clip.targets)
        rows.append((name, f"{agreement.frame_f1:.2f}", f"{accuracy.frame_f1:.2f}"))
    show(f"{len(spelled)} clips", ("Copy", "Agreement", "Frame F1 against the labels"), *rows)


if __name__ == "__main__":
    main()
