"""The live page in a real Chromium."""

import asyncio
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, closing

import numpy as np
import pytest
from driving import QUIET_FLAGS, fake_camera, live, wait_for
from footage import write_demo
from jolting import box_offsets, write_jolting
from playwright.sync_api import expect
from rtsp_server import free_port
from watching import LOOK, PROBE, look_at_frames, wait_for_shown

from signcam import subscribe
from signcam.stream.sources.demo import DEMO_SECONDS, demo_head_box

pytestmark = pytest.mark.webrtc
expect.set_options(timeout=30_000)

NO_WEBRTC = "delete window.RTCPeerConnection;"
NO_H264 = "delete window.VideoDecoder; RTCRtpReceiver.getCapabilities = () => ({ codecs: [] });"
# The answer names no address to call, as when UDP is blocked or the page comes through a tunnel.
UNREACHABLE = """
const accept = RTCPeerConnection.prototype.setRemoteDescription;
RTCPeerConnection.prototype.setRemoteDescription = function ({ type, sdp }) {
  return accept.call(this, { type, sdp: sdp.replace(/a=(candidate|end-of).*\\r\\n/g, "") });
};
"""


async def first_record(url, **options):
    async with aclosing(subscribe(url, **options)) as records:
        return await anext(records)


def open_page(page, server, script=""):
    page.add_init_script(script + PROBE)
    page.goto(server.url)
    wait_for_shown(page)


def test_the_demo_plays_over_webrtc_with_the_box_on_the_head(page):
    with live("demo") as server:
        open_page(page, server)
        expect(page.locator("#route")).to_contain_text("WebRTC")
        wait_for_shown(page)
        assert page.evaluate("document.querySelector('video').getVideoPlaybackQuality().totalVideoFrames") >= 10
        left, top, right, bottom = page.evaluate(LOOK)["box"]
        scale = 960 / page.evaluate("document.getElementById('picture').width")
        heads = np.array([demo_head_box(time).centre for time in np.arange(0, DEMO_SECONDS, 0.1)])
        centre = np.array([left + right, top + bottom]) / 2 * scale
        assert np.linalg.norm(heads - centre, axis=1).min() < 0.2 * demo_head_box(0).width
        assert 0.7 < (right - left) * scale / demo_head_box(0).width < 1.4
        expect(page.locator("#verdict")).to_have_text("Fingerspelling")
        expect(page.locator("#verdict")).to_have_text("Not fingerspelling")
        assert "token" not in page.url
        assert "Traceback" not in server.log()


@pytest.mark.parametrize(
    ("script", "route"),
    [
        ("", "^WebRTC"),
        ("delete window.MediaStreamTrackProcessor;", "^WebRTC"),
        (UNREACHABLE, "^WebSocket(, reduced)?$"),
        (NO_WEBRTC + NO_H264, "JPEG"),
    ],
    ids=["webrtc", "video element", "fallback", "no h264"],
)
def test_overlays_land_on_their_own_frames(page, tmp_path, script, route):
    with live(write_jolting(tmp_path / "jolting.mp4")) as server:
        open_page(page, server, script)
        expect(page.locator("#route")).to_have_text(re.compile(route))
        offsets = box_offsets(look_at_frames(page, 20))
        # A box from the frame before or after would be 8 to 20 pixels off, and by a different amount each time.
        assert offsets.std() < 4


def test_keys_switch_layers_and_the_mirror_and_are_remembered(page, tmp_path):
    clip = write_demo(tmp_path / "aside.mp4", seconds=1, fps=15, change=lambda image: image[:, 300:])
    with live(clip) as server:
        open_page(page, server)
        assert page.evaluate(LOOK)["box"][2] < 330
        page.keyboard.press("m")
        assert page.evaluate(LOOK)["box"][0] > page.evaluate("document.getElementById('picture').width") / 2
        with page.expect_response("**/api/follow") as answer:
            size = page.locator("#overlay").bounding_box()
            page.locator("#overlay").click(position={"x": size["width"] * 0.72, "y": size["height"] * 0.27})
        assert answer.value.json() == {"found": True}
        page.focus("#source")
        page.keyboard.press("d")
        page.keyboard.press("h")
        assert server.status()["source"]["name"] == "aside.mp4"
        assert page.evaluate(LOOK)["box"] is None
        page.reload()
        expect(page.locator("#mirror")).to_be_checked()
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_says_what_is_missing(page, tmp_path):
    empty = write_demo(tmp_path / "<b>empty.mp4", seconds=1, fps=15, size=(320, 180), change=np.zeros_like)
    head = write_demo(tmp_path / "head.mp4", seconds=1, fps=15, start=11, change=lambda image: image[:230, 300:660])
    with live(empty, head) as server:
        open_page(page, server)
        expect(page.locator("#hint")).to_contain_text("No head")
        expect(page.locator("#source")).to_have_value("<b>empty.mp4")
        page.select_option("#source", "head.mp4")
        expect(page.locator("#hint")).to_contain_text("No hand")


def test_every_viewer_sees_the_recording_and_outlives_the_others(page, small_clip):
    with live(small_clip) as server:
        open_page(page, server)
        other = page.context.new_page()
        other.goto(f"{server.origin}/web/sessions.html")
        page.keyboard.press("r")
        expect(other.locator(".recording-badge")).to_contain_text("Recording")
        other.goto(server.origin)
        expect(other.locator("#recording")).to_contain_text("Recording")
        other.reload()
        other.close()
        wait_for(lambda: server.status()["viewers"] == 1, seconds=5)
        wait_for_shown(page)
        page.click("#record")
        expect(page.locator("#notices a")).to_have_text("Label it")


def test_the_page_comes_back_after_a_restart_and_after_a_silence(page, small_clip):
    port = free_port()
    with live(small_clip, "--port", port) as first:
        open_page(page, first)
    expect(page.locator("#curtain")).to_contain_text("not answering")
    with live(small_clip, "--port", port) as second:
        assert second.token != first.token
        wait_for_shown(page)
        second.process.send_signal(signal.SIGSTOP)  # what a laptop's sleep looks like from the other end
        expect(page.locator("#curtain")).to_contain_text("not answering")
        second.process.send_signal(signal.SIGCONT)
        wait_for_shown(page)


def test_the_browser_sends_its_own_camera_over_https(browser, tmp_path):
    camera, certificate = tmp_path / "camera.y4m", tmp_path / "certificate.pem"
    clip = write_demo(tmp_path / "clip.mp4", seconds=1, fps=15, size=(640, 360))
    subprocess.run(["ffmpeg", "-v", "error", "-i", clip, camera], check=True)
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*make, "-keyout", tmp_path / "key.pem", "-out", certificate], check=True, capture_output=True)
    phone = browser.browser_type.launch(
        executable_path=shutil.which("chromium"), args=QUIET_FLAGS + fake_camera(camera)
    )
    with closing(phone), live("browser", "--cert", certificate, "--key", tmp_path / "key.pem") as server:
        assert server.url.startswith("https://")
        page = phone.new_page(ignore_https_errors=True)
        open_page(page, server)
        assert all(look["box"][0] < 330 < look["box"][2] for look in look_at_frames(page, 5))
        with ThreadPoolExecutor() as thread:  # Playwright holds this one's event loop
            assert "head" in thread.submit(asyncio.run, first_record(server.url, cert=certificate)).result()
        page.select_option("#source", "Demo")
        page.wait_for_function("() => document.getElementById('picture').width === 960")
        page.select_option("#source", "A browser's camera")
        page.wait_for_function("() => document.getElementById('picture').width === 640")
