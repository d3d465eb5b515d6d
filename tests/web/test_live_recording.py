"""Recording from the live page: it does what was meant, and says what happened."""

import asyncio
import json
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, closing

import pytest
from driving import QUIET_FLAGS, certificate, fake_camera, live, wait_for
from footage import write_demo
from playwright.sync_api import expect
from rtsp_server import free_port
from watching import choose, look_at_frames, open_page, wait_for_shown

from signcam import subscribe

pytestmark = pytest.mark.webrtc


def record(page, server):
    """Start, and wait until more than a kill would lose is on disk."""
    page.click("#record")
    wait_for(lambda: (server.status()["recording"] or {}).get("seconds", 0) > 1.2)
    expect(page).to_have_title("● Recording · signcam")


def details_in(folder):
    details = (json.loads(path.read_text()) for path in folder.glob("*/session.json"))
    return [(each["title"], each["signer"]) for each in sorted(details, key=lambda each: each["started"])]


def test_a_recording_has_its_details_stops_at_a_double_click_and_every_viewer_is_told(page, small_clip, tmp_path):
    with live(small_clip, "--title", "Lesson <1>", "--signer", "Ana", "--sessions", tmp_path) as server:
        page.clock.install()
        open_page(page, server)
        expect(page.locator("#title")).to_have_value("Lesson <1>")
        other = page.context.new_page()
        other.goto(f"{server.origin}/web/sessions.html")
        record(page, server)
        expect(other.locator(".recording-badge")).to_contain_text("Recording")
        other.goto(server.origin)
        expect(other.locator("#recording")).to_contain_text("Recording")
        other.focus("#signer")
        page.locator("#signer").press_sequentially("Mr ")  # these letters are keys of the page's too
        page.keyboard.press("Enter")
        expect(other.locator("#signer")).to_have_value("Mr Ana")
        # The second click comes just after the label has changed.
        page.evaluate("""() => new MutationObserver((_, watch) => (watch.disconnect(), record.click()))
          .observe(document.getElementById("record-label"), { childList: true })""")
        page.dblclick("#record")
        for each in (page, other):
            expect(each.locator(".notice a")).to_have_text("Label it")
        other.close()
        page.focus(".notice a")
        page.keyboard.press("f")
        page.clock.run_for(200)
        assert server.status()["recording"] is None
        page.evaluate("import('/web/live/notices.js').then(({ notify }) => notify('Something else.'))")
        page.clock.fast_forward(60_000)
        expect(page.locator(".notice")).to_have_count(1)
        expect(page.locator(".notice a")).to_be_focused()
        wait_for_shown(page, 3)
        page.fill("#title", "Second")
        record(page, server)
    assert details_in(tmp_path) == [("Lesson <1>", "Mr Ana"), ("Second", "Mr Ana")]


def test_it_says_why_nothing_is_recorded(page, small_clip, tmp_path):
    with live(small_clip, "--sessions", tmp_path / "sessions") as server:
        open_page(page, server)
        (tmp_path / "sessions").write_text("in the way")
        for _ in range(2):
            page.click("#record")
            expect(page.locator(".notice")).to_have_count(1)
            expect(page.locator(".notice")).to_contain_text(f"written in {tmp_path / 'sessions'} (")
            expect(page.locator(".notice")).to_contain_text("nothing was recorded")
            page.click(".notice button")
        server.ask("/api/source", {"name": "A browser's camera"})
        expect(page.locator("#share")).to_be_visible()
        page.click("#record")
        expect(page.locator("#recording")).to_have_text("Waiting for a picture to record")
        page.click("#record")
        expect(page.locator(".notice")).to_contain_text("Nothing was recorded, as no picture came from A browser's")


def test_the_page_tells_the_truth_through_a_silence_a_kill_and_a_stop(page, small_clip, tmp_path):
    arguments = small_clip, "--port", free_port(), "--sessions", tmp_path
    with live(*arguments) as first:
        open_page(page, first)
        record(page, first)
        first.process.send_signal(signal.SIGSTOP)  # what a laptop's sleep looks like from the other end
        expect(page.locator("#curtain")).to_contain_text("not answering")
        first.process.send_signal(signal.SIGCONT)
        expect(page).to_have_title("● Recording · signcam")
        expect(page.locator(".notice")).to_have_count(0)
        first.process.kill()
        expect(page.locator(".notice")).to_contain_text("stopped answering during the recording")
        expect(page).to_have_title("signcam")
    with live(*arguments) as second:
        assert second.token != first.token
        expect(page.locator(".notice")).to_contain_text("the session is saved")
        wait_for_shown(page, 3)
        record(page, second)
        session = second.status()["recording"]["id"]
    for _ in range(2):  # a try at reconnecting must not change the story
        page.wait_for_event("websocket")
    expect(page.locator("#curtain")).to_contain_text("signcam has stopped")
    expect(page.locator(".notice")).to_contain_text("The session is saved")
    expect(page.locator(".notice a")).to_have_attribute("href", f"/web/label.html?id={session}")
    expect(page).to_have_title("signcam")
    expect(page.locator("#record-label")).to_have_text("Record")


async def first_record(url, **options):
    async with aclosing(subscribe(url, **options)) as records:
        return await anext(records)


def test_a_browsers_camera_comes_over_https_and_a_recording_of_it_outlasts_a_look_at_sessions(browser, tmp_path):
    camera, (cert, key) = tmp_path / "camera.y4m", certificate(tmp_path)
    clip = write_demo(tmp_path / "clip.mp4", seconds=1, fps=15, size=(640, 360))
    subprocess.run(["ffmpeg", "-v", "error", "-i", clip, camera], check=True)
    flags = QUIET_FLAGS + fake_camera(camera)
    laptop = browser.browser_type.launch(executable_path=shutil.which("chromium"), args=flags)
    with closing(laptop), live("browser", "--cert", cert, "--key", key) as server:
        assert server.url.startswith("https://")
        page = laptop.new_context(ignore_https_errors=True).new_page()
        open_page(page, server)
        assert all(look["box"][0] < 330 < look["box"][2] for look in look_at_frames(page, 5))
        with ThreadPoolExecutor() as thread:  # Playwright holds this one's event loop
            assert "head" in thread.submit(asyncio.run, first_record(server.url, cert=cert)).result()
        choose(page, "#source", "Demo")
        page.wait_for_function("() => document.getElementById('picture').width === 960")
        choose(page, "#source", "A browser's camera")
        page.wait_for_function("() => document.getElementById('picture').width === 640")

        page.keyboard.press("r")
        expect(page.locator("#recording")).to_contain_text("Recording")
        with page.context.expect_page() as opened:
            page.click("nav >> text=Sessions")
        expect(opened.value.locator(".recording-badge")).to_contain_text("Recording")
        opened.value.close()
        wait_for_shown(page, 3)
        warnings = []
        page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
        page.evaluate("location.reload()")
        page.evaluate("window.matchMedia = () => ({ matches: true })")  # a phone, whose camera stops in a hidden tab
        page.click("nav >> text=Sessions")
        wait_for_shown(page, 3)
        assert warnings == ["beforeunload", "confirm"]
