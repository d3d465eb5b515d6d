"""Whether the hand tracker's shortcuts cost fingerspelling accuracy: the shipped model, on hands tracked three ways.

Without shortcuts, the landmark model stays in floating point, and a missing hand gets a thorough search in every frame.
"""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

from hands import observe, settled
from spelling_corpus import parser, show

from signcam.media.decoding import read_frames
from signcam.segmenters.clips import Clip
from signcam.segmenters.metrics import assess
from signcam.segmenters.model import Model
from signcam.sessions.corpus import read_corpus
from signcam.trackers.hands import FILE_SETTINGS
from signcam.trackers.hands.precision import MODEL
from signcam.trackers.model_files import model_bytes

SIGNERS = ("how2sign_1", "deafiningasl_1", "student_1")


def row(name, entries, follow):
    clips = (Clip.of(follow(read_frames(entry.video)), entry.stretches) for entry in entries)
    figures = assess(Model.load(None), clips)
    return name, f"{figures.frame_f1:.3f}", f"{figures.span_f1:.3f}"


def as_file(frames, settings=FILE_SETTINGS):
    return settled(observe(frames, settings))


def main():
    entries = [entry for entry in read_corpus(parser(__doc__).parse_args().data / "signing") if entry.signer in SIGNERS]
    entries = [entry for entry in entries if any(stretch.present for stretch in entry.stretches)]
    rows = [row("Live", entries, observe), row("As files", entries, as_file)]
    with (
        patch("signcam.trackers.hands.watch.THOROUGH_EVERY", 1),
        patch("signcam.trackers.hands.landmarks.landmark_model", partial(model_bytes, MODEL)),
    ):
        thorough = replace(FILE_SETTINGS, idle_search_interval_s=0)
        rows.append(row("No shortcuts", entries, partial(as_file, settings=thorough)))
    show(f"The {len(entries)} clips with fingerspelling", ("Hands", "Frame F1", "Span F1"), *rows)


if __name__ == "__main__":
    main()
