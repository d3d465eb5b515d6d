"""Reading letters, on signers whom no part of the model saw.

The first run trains two readers, which takes about 20 minutes each on one core.
"""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
from spelling_corpus import load, parser, pooled, show, unseen

from signcam.segmenters.clips import Clip, Stretch
from signcam.segmenters.letters.decoding import read_at_once, read_word, to_chances, unbroken
from signcam.segmenters.letters.prior import prior_for
from signcam.segmenters.letters.sightings import to_sightings
from signcam.segmenters.letters.symbols import SYMBOLS, spelled
from signcam.segmenters.metrics import edit_distance
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import Segmenter, segment
from signcam.segmenters.views.ticks import to_ticks
from signcam.stream.offline.extraction import extract

TUNING_WORDS = Path(__file__).with_name("letters_words.csv")
LISTED = 250


def word_sets(clips):
    """By name, the clips that have words."""
    worded = [clip for clip in clips if any(each.text for each in clip.stretches)]
    with TUNING_WORDS.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    more = {
        clip: [Stretch(float(r["start_s"]), float(r["end_s"]), True, r["word"]) for r in rows if r["file"] == clip.name]
        for clip in clips
    }
    return {
        "Careful": [clip for clip in worded if not clip.signer.startswith("how2sign")],
        "Fluent": [clip for clip in worded if clip.signer.startswith("how2sign")],
        "Fluent: how2sign_1": [clip for clip in worded if clip.signer == "how2sign_1"],
        "Fluent: how2sign_5": [clip for clip in worded if clip.signer == "how2sign_5"],
        "Harder: how2sign_5": [replace(clip, stretches=tuple(words)) for clip, words in more.items() if words],
    }


def given(reader_for, clips):
    """Each word's letters, and the reader's chances over its labelled time."""
    words = []
    for clip in clips:
        ticks, clock = to_ticks(clip.frames)
        times = np.interp(np.arange(len(ticks)), clock, clip.frames["time"])
        chances = unbroken(to_chances(reader_for(clip.signer).read_out(to_sightings(ticks))))
        for each in (each for each in clip.stretches if each.text):
            words.append((spelled(each.text).replace(" ", ""), chances[(times >= each.start) & (times <= each.end)]))
    return words


def error(words, read):
    return (
        f"{sum(edit_distance(word, read(each).word) for word, each in words) / sum(len(word) for word, _ in words):.2f}"
    )


def letter_errors(model_for, sets, language):
    rows, prior = [], prior_for(language, ())
    for name, clips in sets.items():
        words, found = given(lambda signer: model_for(signer).reads, clips), pooled(model_for, clips)
        alone = given(lambda signer: replace(reader := model_for(signer).reads, networks=reader.networks[:1]), clips)
        errors = [error(each, lambda chances: read_word(chances, prior)) for each in (words, alone)]
        rows.append(
            (
                name,
                str(len(words)),
                str(found.letters),
                f"{found.letter_error:.2f}",
                *errors,
                error(alone, read_at_once),
            )
        )
    headings = "Found and read", "Spans given", "With one network", "And no language"
    show("Letter error", ("Words", "Count", "Letters", *headings), *rows)


def lists(model_for, sets, language):
    """The other words on a list are drawn from the reader's language, by their shares."""
    rng, shares, rows = np.random.default_rng(0), language.shares, []
    for name, clips in sets.items():
        words = given(lambda signer: model_for(signer).reads, clips)
        truth, chances = sorted({word for word, _ in words}), np.array(list(shares.values()))
        drawn = [each for each in rng.choice(list(shares), 21_000, False, chances / chances.sum()) if each not in truth]
        cells = []
        for expected in ((), (*truth, *drawn)[:LISTED], (*truth, *drawn)[:20_000], tuple(drawn[:LISTED])):
            prior = prior_for(language, expected)
            cells.append(f"{np.mean([read_word(each, prior).word == word for word, each in words]):.0%}")
        rows.append((name, *cells))
    show("Words exactly right", ("Words", "No list", "Among 250", "Among 20,000", "Not among 250"), *rows)


def confidence(model_for, clips):
    readings = [
        (span.reading, spelled(each.text).replace(" ", ""))
        for clip in clips
        for span in segment(model_for(clip.signer), clip.frames)[1]
        for each in clip.stretches
        if each.text and each.start < (span.start + span.end) / 2 < each.end
    ]
    sure, right, offered = np.array(
        [(each.confidence, each.word == word, word in (each.word, *each.alternatives)) for each, word in readings]
    ).T
    rows = [
        (f"{low} to {high}", str(chosen.sum()), *(f"{each[chosen].mean():.2f}" for each in (sure, right, offered)))
        for low, high in ((0, 0.3), (0.3, 0.7), (0.7, 1))
        if (chosen := (sure >= low) & (sure < high)).any()
    ]
    show("Confidence", ("Range", "Words", "Mean", "Right", "Right, or an alternative"), *rows)


def delays(model_for, clips):
    """From the time that the finished word gives a letter, to the first frame whose reading under way has it."""
    waits = []
    for clip in clips:
        segmenter, shown = Segmenter(model_for(clip.signer)), {}
        for number, time in enumerate(clip.frames["time"]):
            segmenter.extend(clip.frames[number : number + 1])
            for letter in (letter for span in segmenter.under_way for letter in span.reading.letters):
                shown.setdefault(letter, time)
        for letter in (letter for span in segmenter.take_spans() for letter in span.reading.letters):
            same = [
                at for each, at in shown.items() if each.letter == letter.letter and abs(each.time - letter.time) < 0.15
            ]
            waits += [min(same) - letter.time] if same else []
    return f"{np.median(waits):.2f} s", f"{np.mean(np.array(waits) <= 0.43):.0%}"


def single_hands(data):
    """Any hand may be a mirror image, so the surer of its two readings counts."""
    with np.load(data / "letters" / "measure.npz") as arrays:
        hands, letters, sources, signers = (arrays[name] for name in ("xyz", "letter", "source", "signer"))
    points, reader = hands[..., :2].astype(np.float32).swapaxes(1, 2), Model.load().reads
    both = [(points * side).reshape(-1, 42).astype(np.float32) for side in ([[1], [1]], [[-1], [1]])]
    logits = np.array([np.mean([network.single_hands(each) for network in reader.networks], 0) for each in both])
    logits -= np.logaddexp.reduce(logits, axis=-1, keepdims=True)
    as_given, either = (np.array(list(SYMBOLS))[each.argmax(1)] == letters for each in (logits[0], logits.max(0)))
    google = sources == "google"
    tuning = np.isin(signers, np.unique(signers[google])[::2])
    rows = {
        "`google`, which is all right-handed": as_given[google],
        "Its ten signers who guided nothing": as_given[google & ~tuning],
        "The other sources, either hand, without J and Z": either[~google & ~np.isin(letters, list("JZ"))],
    }
    show("Single hands", ("Hands", "Count", "Right"), *((k, str(len(v)), f"{v.mean():.2f}") for k, v in rows.items()))


def other_cameras(model_for, clips, poses):
    def changed(change):
        return [replace(clip, frames=change(clip.frames.copy())) for clip in clips]

    def at_rate(rate):
        return lambda frames: frames[np.unique(np.floor(frames["time"] * rate + 0.01), return_index=True)[1]]

    def lose(frames):
        return frames[np.random.default_rng(0).random(len(frames)) > 0.2]

    copies = {"As filmed": clips, "15 fps": changed(at_rate(15)), "10 fps": changed(at_rate(10))}
    copies["A fifth of the frames lost"] = changed(lose)
    if poses:
        seen = extract([poses / Path(clip.name).with_suffix(".pose").name for clip in clips])
        copies["Holistic's `.pose` files"] = [
            Clip.of(o, c.stretches, c.name, c.signer) for c, o in zip(clips, seen, strict=True)
        ]
    figures = {name: pooled(model_for, each) for name, each in copies.items()}
    rows = ((name, *(f"{v:.2f}" for v in (f.letter_error, f.frame_f1, f.span_f1))) for name, f in figures.items())
    show("The clips of the fluent words", ("Landmarks", "Letter error", "Frame F1", "Word F1"), *rows)


def main():
    arguments = parser(__doc__)
    arguments.add_argument(
        "--poses", type=Path, metavar="DIR", help="has a .pose file for each clip with a fluent word"
    )
    options = arguments.parse_args()
    sets, model_for, language = word_sets(load(options.data)[1]), unseen(options), Model.load().reads.language
    letter_errors(model_for, sets, language)
    lists(model_for, sets, language)
    confidence(model_for, [*sets["Careful"], *sets["Fluent"], *sets["Harder: how2sign_5"]])
    other_cameras(model_for, sets["Fluent"], options.poses)
    rows = ((name, *delays(model_for, sets[name])) for name in ("Careful", "Fluent"))
    show("From a letter to its showing", ("Words", "Median", "Within 0.43 s"), *rows)
    single_hands(options.data)


if __name__ == "__main__":
    main()
