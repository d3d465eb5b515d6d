"""How quick is the labeller on a one-hour and a ten-hour session of two people and twenty tiers?

    python benchmarks/session_length.py DATA_DIR

The first seconds are DATA_DIR/bench/signing-720p.mp4, through the live encoder, analyzer and recorder; steps are timed
there. The rest is a blank 720p picture at 30 frames a second, which keeps the files small and every index full-size.
Each of the forty lanes has 480 labels an hour. As many spans are suggested, on every lane of the hour, and on ten lanes
of the ten hours.
"""

import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import numpy as np
from driving import chromium, live
from labelling import STILL, labeller_url, press, saved
from recorded import suggest

from signcam.analysis.analyzer import Analyzer
from signcam.media.decoding import Frame, read_frames
from signcam.media.encoding import H264Encoder
from signcam.segmenters.values import Letter, Reading, Span
from signcam.sessions.edits import BUILT_IN
from signcam.sessions.labels import Label, Labels, TierEntry
from signcam.sessions.recorder import Recorder
from signcam.sessions.store import SessionStore

FPS, REAL_FRAMES, SPAN_EVERY_S = 30, 210, 7.5
TIERS = [*BUILT_IN, *(f"tier {number}" for number in range(17))]
LINE = '{"frame":%d,"time":%.6f,"head":null,"hands":[],"fingerspelling":{"score":-1,"label":false}}\n'
READING = Reading("WORD", 0.7, tuple(Letter(letter, 0) for letter in "WORD"), ("WARD", "WORM", "CORD"))
# From the start of navigation until the first picture is shown, and the lanes are painted with their suggestions.
OPENED = """async () => {
  while (!document.querySelector("main[aria-busy=false] #stage[data-frame='0']")) {
    await new Promise(requestAnimationFrame);
  }
  return performance.now();
}"""
# From the key until the browser has painted: for a step, the new picture; for an edit, the timeline.
TIMED_KEY = """async ([key, isStep]) => {
  await new Promise((resolve) => setTimeout(resolve, 60 + 17 * Math.random()));
  const start = performance.now();
  const { dataset } = document.querySelector("#stage");
  const before = dataset.frame;
  dispatchEvent(new KeyboardEvent("keydown", { key }));
  do await new Promise(requestAnimationFrame);
  while (isStep && dataset.frame === before);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


def encoded(images):
    encoder = H264Encoder(1280, crf=26, bits_per_pixel=4.5)  # as the live pipeline sets it
    return [encoder.encode(Frame(image, number / FPS)) for number, image in enumerate(images)]


def long_session(store, hours, real, blank, results):
    recorder, count = Recorder(store, real[0].size), hours * 3600 * FPS
    for number, packet in zip(range(count), itertools.chain(real, itertools.cycle(blank)), strict=False):
        recorder.add_packet(packet.data, number / FPS, packet.keyframe)
        if number < len(results):
            recorder.add_result(results[number])
    with recorder.session.results_path.open("a") as lines:
        lines.writelines(LINE % (number, number / FPS) for number in range(len(results), count))
    recorder.close()
    places = list(itertools.product(np.arange(4, hours * 3600 - 4, SPAN_EVERY_S).tolist(), TIERS, (1, 2)))
    labels = (Label(start, start + 1, True, "WORD", tier, person) for start, tier, person in places)
    Labels.of([*labels, *map(TierEntry, TIERS[3:])]).save(recorder.session.labels_path)
    suggested = [
        Span(start + 2, start + 3, 0.9, tier, person, reading=READING if tier == TIERS[0] else None)
        for start, tier, person in places
        if hours == 1 or tier in TIERS[:5]
    ]
    suggest(recorder.session, suggested)
    return recorder.session


def measure(browser, server, session):
    opens = []
    for _ in range(4):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(labeller_url(server, session.id))
        opens.append(page.evaluate(OPENED))
        if len(opens) < 4:
            page.close()
    page.evaluate(STILL)
    timings = {"Open, the first time": opens[:1], "Open again": opens[1:]}
    timings["Step forward"] = [page.evaluate(TIMED_KEY, ["ArrowRight", True]) for _ in range(60)]
    timings["Step back"] = [page.evaluate(TIMED_KEY, ["ArrowLeft", True]) for _ in range(30)]
    jumps = [key for _ in range(5) for key in ("End", "Home")]
    timings["Jump to the other end"] = [page.evaluate(TIMED_KEY, [key, True]) for key in jumps]
    timings["Change person"] = [page.evaluate(TIMED_KEY, ["p", False]) for _ in range(10)]
    press(page, "m 3*ArrowRight m")
    for name, view in (("Edit", ""), ("Edit, whole session in view", "f")):
        press(page, view)
        timings[name] = []
        for key in "xa" * 8:
            saved(page)
            timings[name].append(page.evaluate(TIMED_KEY, [key, False]))
    timings["Edit on disk"] = []
    for key in "xa" * 3:
        saved(page)
        start = time.perf_counter()
        with page.expect_response("**/edits"):
            press(page, key)
        timings["Edit on disk"].append(1000 * (time.perf_counter() - start))
    page.close()
    return timings


def main():
    footage = itertools.islice(read_frames(Path(sys.argv[1], "bench/signing-720p.mp4")), REAL_FRAMES)
    images = [frame.image for frame in footage]
    results = list(Analyzer().run(Frame(image, number / FPS) for number, image in enumerate(images)))
    real, blank = encoded(images), encoded([np.zeros_like(images[0])] * FPS)
    with tempfile.TemporaryDirectory() as scratch:
        store = SessionStore(scratch)
        sessions = [long_session(store, hours, real, blank, results) for hours in (1, 10)]
        with live("browser", "--sessions", scratch) as server, chromium() as browser:
            short, long = (measure(browser, server, session) for session in sessions)
    print("| Milliseconds, median (worst) | One hour | Ten hours |\n|---|---|---|")
    for name in short:
        cells = (f"{statistics.median(timings[name]):.0f} ({max(timings[name]):.0f})" for timings in (short, long))
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
