"""What the default recipe makes of few labels: self-training from three clips, and adapting after one minute."""

from dataclasses import replace

import numpy as np
from spelling_corpus import draw_clips, labelled, load, parser, show, spread, trainable

from signcam.segmenters.metrics import assess
from signcam.segmenters.recipes import DEFAULT
from signcam.segmenters.training import train
from signcam.segmenters.training.adaptation import adapt
from signcam.stream.offline.corpora import unseen_models

CONFIRMED_S = 60
MEASURES = {"Frame F1": "frame_f1", "Span F1": "span_f1", "Frames wrong": "frame_error"}


def report(title, draws):
    """`draws` holds a pair of figures, before and after, for each draw."""
    rows = []
    for name, measure in MEASURES.items():
        before, after = np.array([[getattr(figures, measure) for figures in pair] for pair in draws]).T
        was, now = (before, after) if measure == "frame_error" else (1 - before, 1 - after)
        gone, better = 1 - now.mean() / was.mean(), f"{(now < was).sum()} of {len(draws)}"
        rows.append((name, spread(before, ".3f"), spread(after, ".3f"), f"{gone:.0%}", better))
    show(title, ("Measure", "Before", "After", "Error gone", "Draws improved"), *rows)


def self_training(clips, seed):
    """Figures before and after self-training; and, as a ceiling, before and after learning half of the true labels."""
    three, others = draw_clips(labelled(clips, "how2sign_5"), 3, np.random.default_rng(seed))
    unlabelled, half = [clip for clip in clips if not clip.stretches], seed % 2
    before, after, taught = (
        train(three + more, replace(DEFAULT, seed=seed)) for more in ([], unlabelled, others[half::2])
    )
    return [assess(m, others) for m in (before, after)], [assess(m, others[1 - half :: 2]) for m in (before, taught)]


def adaptation(model, clips, signer, seed):
    """Whole clips are confirmed until they add up to a minute. The tested clips are never seen, even unlabelled."""
    own = labelled(clips, signer)
    own = [own[number] for number in np.random.default_rng(seed).permutation(len(own))]
    count = np.cumsum([clip.frames["time"][-1] for clip in own]).searchsorted(CONFIRMED_S) + 1
    unlabelled = [clip for clip in clips if clip.signer == signer and not clip.stretches]
    return [assess(each, own[count:]) for each in (model, adapt(model, own[:count] + unlabelled))]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--draws", type=int, default=10)
    arguments.add_argument("--first-seed", type=int, default=200)
    options = arguments.parse_args()
    clips, seeds = load(options.data)[1], range(options.first_seed, options.first_seed + options.draws)
    guessed, taught = zip(*(self_training(clips, seed) for seed in seeds), strict=True)
    report("Self-training from three clips of how2sign_5", guessed)
    report("True labels for half of the other clips instead, tested on the other half", taught)
    model_for = unseen_models(trainable(clips), DEFAULT)
    for signer in ("how2sign_5", "how2sign_1"):
        draws = [adaptation(model_for(signer), clips, signer, seed) for seed in seeds]
        report(f"Adapting to {signer}, unseen until one minute is confirmed", draws)


if __name__ == "__main__":
    main()
