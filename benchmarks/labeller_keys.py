"""How many key presses and clicks get every spelled word of `how2sign_1` right, by hand and with suggestions?

    python benchmarks/labeller_keys.py DATA_DIR [--model FILE] [--sessions FOLDER]

The signer's clips are joined into one session. A script that knows the answers then labels it on the real page, the
cheapest way that the page offers, and the labels on the disk are checked. `--sessions` keeps the import for next time.
"""

import argparse
import csv
import itertools
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from annotator import Annotator, Word
from driving import chromium, live
from labelling import open_labeller, saved
from recorded import suggest

from signcam.media.decoding import Frame, read_frames
from signcam.media.packets import frame_edges
from signcam.media.writing import writing_video
from signcam.sessions.corpus import read_corpus
from signcam.sessions.formats.words import words_in
from signcam.sessions.labels import Labels
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import cache_path, suggestions
from signcam.stream.offline.importing import Import, import_video

SIGNER, PAUSE_S = "how2sign_1", 0.5
TOLERANCES_S = 0.2, 0.1


def words_of(clips, tolerance_s):
    """An edge is right within the tolerance, or anywhere in an `uncertain` stretch that touches it."""
    for entry, offset in clips:
        doubtful = [each for each in entry.stretches if each.present is None]
        for span in (each for each in entry.stretches if each.present):
            early = min([span.start - tolerance_s, *(each.start for each in doubtful if each.end == span.start)])
            late = max([span.end + tolerance_s, *(each.end for each in doubtful if each.start == span.end)])
            starts, ends = (early, span.start + tolerance_s), (span.end - tolerance_s, late)
            yield Word(
                span.start + offset,
                span.end + offset,
                *((low + offset, high + offset) for low, high in (starts, ends)),
                span.text.replace(" ", ""),
            )


def joined(models, clips):
    if known := models.store.sessions():
        return known[0]
    with tempfile.TemporaryDirectory() as scratch:
        with (path := Path(scratch, f"{SIGNER}.mp4")).open("wb") as file, writing_video(file) as writer:
            for entry, offset in clips:
                for frame in read_frames(entry.video):
                    writer.write(Frame(frame.image, frame.time + offset))
        return models.store.open(import_video(models, Import(path)).session)


def count(browser, server, session, suggested, words, by_mouse, way):
    Labels().save(session.labels_path)
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    open_labeller(page, server, session.id)
    page.uncheck("#play-on-jump")
    annotator = Annotator(page, session.timeline(), suggested, by_mouse)
    way(annotator, words)
    saved(page)
    assert "to review" not in page.inner_text("#progress")
    page.close()
    labels = [label for label in session.labels().lane("fingerspelling", session.details().person) if label.present]
    for word, label in zip(words, labels, strict=True):
        assert word.is_right(label), (word, label)
    return annotator.counts


def main():
    parser = argparse.ArgumentParser()
    for name in ("data", "--model", "--sessions"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    entries = [entry for entry in read_corpus(options.data / "signing") if entry.signer == SIGNER]
    entries.sort(key=lambda entry: [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", entry.name)])
    lengths = (round(frame_edges(entry.video)[-1] + PAUSE_S, 2) for entry in entries)
    clips = list(zip(entries, itertools.accumulate(lengths, initial=0), strict=False))
    with (options.data / "signing/sentences.csv").open(encoding="utf-8") as file:
        subtitles = "\n".join(
            row["sentence"] for row in csv.DictReader(file) if any(row["file"] == each.name for each in entries)
        )
    with tempfile.TemporaryDirectory() as scratch:
        models = Models(SessionStore(options.sessions or scratch), options.model)
        session, model = joined(models, clips), models.load()
        arguments = "--sessions", models.store.root, *(["--model", options.model] if options.model else [])
        print(
            "| Words to expect | Edges within | With | By hand | With suggestions | Share | Those went on |\n"
            + "|---" * 7
            + "|"
        )
        for expected in ("", subtitles):
            session.expect(words_in(expected))
            cases = [(tolerance, by_mouse) for tolerance in TOLERANCES_S for by_mouse in (False, True)]
            tallies = []
            for way in (Annotator.by_hand, Annotator.review):
                if way is Annotator.by_hand:
                    suggest(session, [], model)
                else:
                    cache_path(session, model).unlink()
                spans = [span for span in suggestions(session, model).spans if span.tier == "fingerspelling"]
                with live("browser", *arguments) as server, chromium() as browser:
                    tallies.append(
                        [
                            count(browser, server, session, spans, list(words_of(clips, t)), by_mouse, way)
                            for t, by_mouse in cases
                        ]
                    )
            for (tolerance, by_mouse), alone, helped in zip(cases, *tallies, strict=True):
                case = (
                    "The sentences" if expected else "None",
                    f"{tolerance} s",
                    "Mouse and keys" if by_mouse else "Keys",
                )
                parts = ", ".join(f"{name} {number}" for name, number in sorted(helped.items()) if number)
                cells = *case, alone.total(), helped.total(), f"{helped.total() / alone.total():.2f}", parts
                print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
