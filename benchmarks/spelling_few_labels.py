"""What one confirmed minute adds for a signer whom no part of the model saw."""

import numpy as np
from spelling_corpus import labelled, load, parser, show, spread, unseen

from signcam.segmenters.metrics import assess
from signcam.segmenters.recipes import personal
from signcam.segmenters.training.adaptation import adapt

CONFIRMED_S = 60
MEASURES = {"Frame F1": "frame_f1", "Word F1": "span_f1", "Letter error": "letter_error"}


def adaptation(model, clips, signer, seed):
    """Whole clips are confirmed until they add up to a minute. The tested clips are never seen, even unlabelled."""
    own = labelled(clips, signer)
    own = [own[number] for number in np.random.default_rng(seed).permutation(len(own))]
    count = np.cumsum([clip.frames["time"][-1] for clip in own]).searchsorted(CONFIRMED_S) + 1
    unlabelled = [clip for clip in clips if clip.signer == signer and not clip.stretches]
    return [
        assess(each, own[count:])
        for each in (model, adapt(model, own[:count] + unlabelled, personal("fingerspelling")))
    ]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--draws", type=int, default=4)
    options = arguments.parse_args()
    clips, model_for = load(options.data)[1], unseen(options)
    for signer in ("how2sign_5", "how2sign_1"):
        draws = [adaptation(model_for(signer), clips, signer, 200 + draw) for draw in range(options.draws)]
        rows = [
            (name, *(spread([getattr(pair[when], measure) for pair in draws]) for when in (0, 1)))
            for name, measure in MEASURES.items()
        ]
        show(signer, ("Measure", "Before", "After"), *rows)


if __name__ == "__main__":
    main()
