"""What each part of the reader's training adds, and what adapting to a signer's confirmed words adds.

Each row of the first table is one small network, trained for two minutes and scored on the 48 words of a signer whom
it never saw.
"""

import time
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from letters import error, given, word_sets
from spelling_corpus import LEFT_OUT, load, parser, reader_without, show, spread

from signcam.segmenters.letters.decoding import read_word
from signcam.segmenters.letters.prior import prior_for
from signcam.segmenters.training.letters.adaptation import adapt_reader
from signcam.segmenters.training.letters.fitting import Schedule, fit, untrained
from signcam.segmenters.training.letters.handshapes import read_handshapes
from signcam.segmenters.training.letters.lessons import Mix
from signcam.segmenters.training.letters.sources import Sources
from signcam.stream.offline.reader_building import training_clips

NO_REAL_WORDS = Sources(spelled=0, mix=Mix(real=0, moved=0, recombined=0))


def letter_error(reader, clips):
    return error(given(lambda _: reader, clips), lambda chances: read_word(chances, prior_for(reader.language, ())))


def parts(data, teacher, tested):
    clips = training_clips(data, LEFT_OUT[0])
    pictured = read_handshapes(data / "letters" / "train.npz", np.random.default_rng(0))

    def trained(sources, seed=0):
        rng = np.random.default_rng(seed)
        lessons = sources.lessons(clips, pictured, teacher.language, teacher, rng)
        return letter_error(
            replace(teacher, networks=(fit(untrained(rng, 96), lessons.draw, Schedule(1200), rng),)), tested
        )

    rows = {"Everything": trained(Sources()), "Another seed": trained(Sources(), 1)}
    rows["Without real words"] = trained(NO_REAL_WORDS)
    rows["Nor the fluent forms of letters"] = trained(replace(NO_REAL_WORDS, taught=True, signed=0))
    with patch("signcam.segmenters.training.letters.lessons.RESHAPED", 0):
        rows["With real handshapes in all the signing around words"] = trained(Sources())
    show("Parts of the training", ("Network", "Letter error"), *rows.items())


def adapting(reader, tested, others, draws=4):
    """Clips are confirmed until they hold ten words. The test is on the words that were not among them."""
    rows, seconds = [], []
    for seed in range(draws):
        clips = [tested[each] for each in np.random.default_rng(seed).permutation(len(tested))]
        texts = [{each.text for each in clip.stretches if each.text} for clip in clips]
        count = np.cumsum(list(map(len, texts))).searchsorted(10) + 1
        rest = [clip for clip, own in zip(clips, texts, strict=True) if not own & set().union(*texts[:count])]
        start, adapted = time.process_time(), adapt_reader(reader, clips[:count] + others)
        seconds.append(time.process_time() - start)
        rows.append([float(letter_error(each, rest)) for each in (reader, adapted)])
    show(
        "Adapting to ten words",
        ("Before", "After", "CPU seconds"),
        (*map(spread, np.transpose(rows)), spread(seconds, ".1f")),
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--quick", action="store_true", help="measure only the adapting")
    options = arguments.parse_args()
    clips, reader = load(options.data)[1], reader_without(options.data, options.readers, LEFT_OUT[0])
    sets = word_sets(clips)
    tested = sets["Fluent: how2sign_5"] + sets["Harder: how2sign_5"]
    signing = [clip for clip in clips if clip.signer == "how2sign_5" and set(clip.targets) == {-1}]
    adapting(reader, tested, signing[:3])
    if not options.quick:
        parts(options.data, reader, tested)


if __name__ == "__main__":
    main()
