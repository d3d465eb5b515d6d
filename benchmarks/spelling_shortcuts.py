"""Whether the hand tracker's shortcuts cost fingerspelling accuracy: one unseen model, on hands tracked both ways.

Without shortcuts, the landmark model stays in floating point, and both hands are read or looked for in every frame.
"""

import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

from spelling_corpus import labelled, load, parser, show, trainable

from signcam.segmenters.metrics import assess
from signcam.segmenters.recipes import DEFAULT
from signcam.stream.offline.corpora import load_clips, unseen_models
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.model_files import model_bytes

SIGNER = "how2sign_1"
EVERY_FRAME = dict.fromkeys(("other_interval_s", "still_interval_s", "search_interval_s", "idle_search_interval_s"), 0)


def main():
    entries, clips = load(parser(__doc__).parse_args().data)
    quick, model = labelled(clips, SIGNER), unseen_models(trainable(clips), DEFAULT)(SIGNER)
    with (
        tempfile.TemporaryDirectory() as cache,
        patch("signcam.trackers.hands.tracker.HandSettings", partial(HandSettings, **EVERY_FRAME)),
        patch("signcam.trackers.hands.landmarks._model", partial(model_bytes, "hand_landmark_lite.tflite")),
    ):
        thorough = load_clips([entries[clip.name] for clip in quick], cache_dir=Path(cache))
    figures = {"Default": assess(model, quick), "No shortcuts": assess(model, thorough)}
    rows = [(name, f"{each.frame_f1:.3f}", f"{each.span_f1:.3f}") for name, each in figures.items()]
    show(SIGNER, ("Hands", "Frame F1", "Span F1"), *rows)


if __name__ == "__main__":
    main()
