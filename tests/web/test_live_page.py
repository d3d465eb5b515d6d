"""The live page in a real Chromium."""

import re

import numpy as np
import pytest
from driving import live
from footage import write_demo
from jolting import box_offsets, write_jolting
from playwright.sync_api import expect
from watching import LOOK, choose, look_at_frames, open_page, wait_for_shown

from signcam.stream.sources.demo import DEMO_SECONDS, demo_head_box

pytestmark = pytest.mark.webrtc

NO_WEBRTC = "delete window.RTCPeerConnection;"
NO_H264 = "delete window.VideoDecoder; RTCRtpReceiver.getCapabilities = () => ({ codecs: [] });"
# The answer names no address to call, as when UDP is blocked or the page comes through a tunnel.
UNREACHABLE = """
const accept = RTCPeerConnection.prototype.setRemoteDescription;
RTCPeerConnection.prototype.setRemoteDescription = function ({ type, sdp }) {
  return accept.call(this, { type, sdp: sdp.replace(/a=(candidate|end-of).*\\r\\n/g, "") });
};
"""
# The controls and panels that are not wholly in the window, or whose content is cut off.
OUTSIDE = """() => [...document.querySelectorAll("header *, main > *, main button, footer *")].filter((each) => {
  const { right, bottom } = each.getBoundingClientRect();
  const isCut = each.matches(".panel") && each.scrollHeight > each.clientHeight;
  return right > innerWidth || bottom > innerHeight || isCut;
}).map(({ outerHTML }) => outerHTML.slice(0, 60))"""
# How many pixels high a bone and a tag come out, where a 1280-pixel picture is 320 wide. The tag is off the picture.
PAINTED_SMALL = """async () => {
  const { paintShapes } = await import("/web/common/shapes.js");
  const bone = { kind: "line", width: 1.1, points: [0, 99, 1280, 99] };
  return [bone, { kind: "text", width: 16, points: [0, 720], text: "  " }].map((shape) => {
    const context = new OffscreenCanvas(320, 180).getContext("2d");
    paintShapes(context, { layer: [{ ...shape, colours: ["#fff"] }] }, { width: 1280, height: 720 });
    return context.getImageData(8, 0, 1, 180).data.reduce((sum, value, at) => sum + (at % 4 === 3) * value / 255, 0);
  });
}"""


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
        expect(page.locator("#verdict-text")).to_have_text("Fingerspelling")
        expect(page.locator("#verdict-text")).to_have_text("Not fingerspelling")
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
        page.keyboard.press("h")
        assert page.evaluate(LOOK)["box"] is None
        page.reload()
        expect(page.locator("#mirror")).to_be_checked()


def test_it_says_what_is_missing(page, tmp_path):
    empty = write_demo(tmp_path / "<b>empty.mp4", seconds=1, fps=15, size=(320, 180), change=np.zeros_like)
    head = write_demo(tmp_path / "head.mp4", seconds=1, fps=15, start=11, change=lambda image: image[:230, 300:660])
    with live(empty, head) as server:
        open_page(page, server)
        expect(page.locator("#hint")).to_contain_text("No head")
        expect(page.locator("#source")).to_have_text("<b>empty.mp4")
        choose(page, "#source", "head.mp4")
        expect(page.locator("#hint")).to_contain_text("No hand")


def test_a_missing_token_gets_a_page_that_takes_the_address(page, small_clip):
    with live(small_clip) as server:
        assert page.goto(f"{server.origin}/web/sessions.html").status == 401
        expect(page.get_by_role("heading")).to_have_text("signcam needs its token")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(13, 17, 23)"
        page.fill("#token", "stale")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("earlier run")
        page.fill("#token", f" {server.url} ")
        page.keyboard.press("Enter")
        expect(page.locator("#source")).to_have_text("clip.mp4")


def test_notices_move_nothing_and_all_fits_a_laptop_and_a_phone(page, small_clip):
    with live(small_clip) as server:
        page.set_viewport_size({"width": 1366, "height": 640})
        open_page(page, server)
        video = page.locator("#frame").bounding_box()
        for _ in range(3):
            with page.expect_response("**/api/follow"):
                page.locator("#overlay").click(position={"x": 30, "y": 30})
        expect(page.locator(".notice")).to_have_text([re.compile("No head was found there")])
        for _ in range(2):
            page.keyboard.press("p")
            assert page.locator("#frame").bounding_box() == video and video["height"] > 360
            assert page.evaluate(OUTSIDE) == []
        page.set_viewport_size({"width": 360, "height": 740})
        page.locator("#overlay").click(position={"x": 10, "y": 10})
        page.locator("#mirror").scroll_into_view_if_needed()
        expect(page.locator(".notice")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        line, tag = page.evaluate(PAINTED_SMALL)
        assert line >= 1.4 and tag >= 19
