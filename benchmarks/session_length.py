"""How quick is the labeller on a one-hour and a ten-hour session, with 2,000 labels and 2,000 suggestions an hour?

    python benchmarks/session_length.py DATA_DIR

The first seconds are DATA_DIR/bench/signing-720p.mp4, through the live encoder, analyzer and recorder; steps are timed
there. The rest is a blank 720p picture at 30 frames a second, which keeps the files small and every index full-size.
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
from labelling import STILL, press, saved

from signcam.analysis.analyzer import Analyzer
from signcam.media.decoding import Frame, read_frames
from signcam.media.encoding import H264Encoder
from signcam.sessions.labels import Label, Labels
from signcam.sessions.recorder import Recorder
from signcam.sessions.store import SessionStore

FPS, REAL_FRAMES, SPAN_EVERY_FRAMES = 30, 210, 54
LINE = '{"frame":%d,"time":%.6f,"head":null,"hands":[],"fingerspelling":{"score":%.3f,"label":%s}}\n'
# From the start of navigation until the first picture is decoded and the timeline is painted.
OPENED = """async () => {
  while (document.querySelector("video").readyState < 2 || !document.querySelector("#time").textContent) {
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
    encoder = H264Encoder(1280, crf=23, bits_per_pixel=4.5)  # as the live pipeline sets it
    return [encoder.encode(Frame(image, number / FPS)) for number, image in enumerate(images)]


def long_session(store, hours, real, blank, results):
    recorder, count = Recorder(store, *real[0].size), hours * 3600 * FPS
    for number, packet in zip(range(count), itertools.chain(real, itertools.cycle(blank)), strict=False):
        recorder.add_packet(packet.data, number / FPS, packet.keyframe)
        if number < len(results):
            recorder.add_result(results[number])
    scores = 0.9 * np.sin(np.arange(count) * 2 * np.pi / SPAN_EVERY_FRAMES) - 0.1
    with recorder.session.results_path.open("a") as lines:
        for number, score in itertools.islice(enumerate(scores.tolist()), len(results), None):
            lines.write(LINE % (number, number / FPS, score, "true" if score > 0 else "false"))
    recorder.close()
    starts = (np.arange(0, count, SPAN_EVERY_FRAMES) / FPS + 1).round(3).tolist()
    Labels.of(Label(start, start + 0.5, True, "WORD") for start in starts).save(recorder.session.labels_path)
    return recorder.session


def measure(browser, server, session):
    opens = []
    for _ in range(3):
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(f"{server.origin}/web/label.html?id={session.id}&token={server.token}")
        opens.append(page.evaluate(OPENED))
        if len(opens) < 3:
            page.close()
    page.evaluate(STILL)
    timings = {"Open": opens}
    timings["Step forward"] = [page.evaluate(TIMED_KEY, ["ArrowRight", True]) for _ in range(60)]
    timings["Step back"] = [page.evaluate(TIMED_KEY, ["ArrowLeft", True]) for _ in range(30)]
    jumps = [key for _ in range(5) for key in ("End", "Home")]
    timings["Jump to the other end"] = [page.evaluate(TIMED_KEY, [key, True]) for key in jumps]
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
