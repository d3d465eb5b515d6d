"""Is the frame on screen the frame that gets the label? 100 random seeks in Chromium on each kind of video.

python benchmarks/session_seeks.py
"""

import random
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from driving import chromium, live
from labelling import import_numbered, open_labeller, seek_and_label
from recorded import record, uneven_times

from signcam.sessions.store import SessionStore

FRAMES, SEEKS = 900, 100


def main():
    with tempfile.TemporaryDirectory() as scratch:
        store, steady = SessionStore(Path(scratch, "sessions")), [frame * 1.001 / 30 for frame in range(FRAMES)]
        sessions = {
            "Recorded, 29.97 fps": record(store, times=steady),
            "Recorded, variable rate": record(store, times=uneven_times(FRAMES, 1)),
            "Imported, 29.97 fps": import_numbered(store, Path(scratch, "steady.mp4"), steady),
            "Imported, variable rate": import_numbered(store, Path(scratch, "uneven.mkv"), uneven_times(FRAMES, 2)),
            "Imported, the picture 1.5 s after the sound": import_numbered(
                store, Path(scratch, "late.mkv"), [1.5 + time for time in steady]
            ),
        }
        print("| Video | Exact |\n|---|---|")
        with live("browser", "--sessions", store.root) as server, chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            for name, session in sessions.items():
                open_labeller(page, server, session.id)
                chance = random.Random(name)
                outcomes = [seek_and_label(page, session, chance) for _ in range(SEEKS)]
                wrong = [(shown, labelled) for shown, labelled in outcomes if labelled != [shown]]
                print(f"| {name} | {SEEKS - len(wrong)} of {SEEKS} |", *wrong, flush=True)


if __name__ == "__main__":
    main()
