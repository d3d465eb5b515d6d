"""Drives the labeller as a person would, for tests and benchmarks."""

import itertools

import av
import numpy as np
from footage import write_demo
from playwright.sync_api import expect
from recorded import SIZE, number_on_screen, numbered_picture

from signcam.sessions.models import Models
from signcam.stream.offline.importing import Import, import_video

ROWS = {"whole": 5, "ruler": 20}  # pixels down the timeline
# Until the picture has reached the playhead, and is at rest.
STILL = """async () => {
  const [video, stage, counter] = ["video", "#stage", "#frame"].map((name) => document.querySelector(name));
  for (let calm = 0, end = performance.now() + 30_000; calm < 2; ) {
    if (performance.now() > end) throw new Error(`Frame ${stage.dataset.frame} is shown at ${counter.textContent}`);
    await new Promise(requestAnimationFrame);
    calm = video.paused && counter.textContent === `frame ${stage.dataset.frame}` ? calm + 1 : 0;
  }
}"""


def labeller_url(server, session_id):
    return f"{server.origin}/web/label.html?id={session_id}&token={server.token}"


def open_labeller(page, server, session_id):
    page.goto(labeller_url(server, session_id))
    page.wait_for_selector("main[aria-busy=false]", timeout=300_000)
    page.evaluate(STILL)


def press(page, keys):
    """Keys separated by spaces; `3*ArrowRight` repeats one."""
    for key in keys.split():
        count, _, key = key.rpartition("*")
        for _ in range(int(count or 1)):
            page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved", timeout=20_000)


def spans(page, session, tier="fingerspelling", person=1):
    """A lane's labels on the disk, once the page has saved them."""
    saved(page)
    return [(span.start, span.end, span.present, span.text) for span in session.labels().lane(tier, person)]


def on_timeline(page, share, row=0):
    """A point that far across the timeline, on a row at its top or on the lane of that index."""
    box = page.locator("#timeline").bounding_box()
    lane = None if row in ROWS else page.locator("#lanes li").nth(row).bounding_box()
    return box["x"] + share * box["width"], lane["y"] + lane["height"] / 2 if lane else box["y"] + ROWS[row]


def at(page, seconds, row=0):
    """The point of a time that is in view."""
    start, end = (float(page.get_attribute("#timeline", f"data-{edge}")) for edge in ("start", "end"))
    return on_timeline(page, (seconds - start) / (end - start), row)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def seek_and_label(page, session, random):
    """Go somewhere by a click, steps or a pause, and label that one frame. Gives the frame shown and those labelled."""
    page.mouse.click(*on_timeline(page, random.uniform(0.01, 0.99), "whole"))
    way = random.choice(["", "", "ArrowLeft", "3*ArrowRight", "Shift+ArrowLeft", "Space"])
    page.wait_for_timeout(random.choice([0, 300]))  # before and after the pictures nearby are decoded
    press(page, way)
    if way == "Space":
        page.wait_for_timeout(random.uniform(50, 300))
        page.evaluate(
            "document.querySelector('video').paused || dispatchEvent(new KeyboardEvent('keydown', {key: ' '}))"
        )
    page.evaluate(STILL)
    shown = number_on_screen(page)
    press(page, "m m")
    saved(page)
    (label,) = session.labels().spans
    press(page, "Delete")
    return shown, list(session.timeline().frames_between(label.start, label.end))


def import_numbered(store, path, times):
    """An imported session of numbered pictures. If the first comes after 0, a tone starts before it."""
    numbers = itertools.count()
    silent = write_demo(path, times=times, size=SIZE, change=lambda _: numbered_picture(next(numbers)))
    video = _with_tone(silent, path.with_stem("with sound"), times[-1]) if times[0] else silent
    return store.open(import_video(Models(store), Import(video)).session)


def _with_tone(source, path, seconds):
    with av.open(str(source)) as silent, av.open(str(path), "w") as output:
        video = output.add_stream_from_template(silent.streams.video[0])
        audio = output.add_stream("pcm_s16le", rate=8000, layout="mono")
        tone = (8000 * np.sin(np.arange(round(8000 * seconds)) / 3)).astype(np.int16)
        sound = av.AudioFrame.from_ndarray(tone[None], format="s16", layout="mono")
        sound.sample_rate, sound.pts = 8000, 0
        output.mux(audio.encode(sound))
        for packet in silent.demux(silent.streams.video[0]):
            if packet.size:
                packet.stream = video
                output.mux(packet)
    return path
