"""Drives the labeller as a person would, for tests and benchmarks."""

from playwright.sync_api import expect
from recorded import number_on_screen

LANES = {"whole": 7, "ruler": 28, "score": 64, "suggested": 107, "confirmed": 144}  # pixels down the timeline
STILL = """async () => {
  const video = document.querySelector("video");
  for (let calm = 0; calm < 3; ) {
    await new Promise(requestAnimationFrame);
    calm = video.paused && !video.seeking && video.readyState >= 2 ? calm + 1 : 0;
  }
}"""


def open_labeller(page, server, session_id):
    page.goto(f"{server.origin}/web/label.html?id={session_id}&token={server.token}")
    page.wait_for_selector("#timeline")
    page.evaluate(STILL)


def press(page, keys):
    """Keys separated by spaces; `3*ArrowRight` repeats one."""
    for key in keys.split():
        count, _, key = key.rpartition("*")
        for _ in range(int(count or 1)):
            page.keyboard.press(key)


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved", timeout=20_000)


def on_timeline(page, share, lane):
    box = page.locator("#timeline").bounding_box()
    return box["x"] + share * box["width"], box["y"] + LANES[lane]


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
