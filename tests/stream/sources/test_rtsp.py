"""Network cameras and publishing, against a real MediaMTX."""

import json
import os
import re
import subprocess
from contextlib import closing
from itertools import islice
from threading import Event
from urllib.parse import quote, unquote, urlsplit

import numpy as np
import pytest
from driving import live, signcam, wait_for
from footage import write_demo
from hypothesis import given
from hypothesis import strategies as st
from rtsp_server import PASSWORD, USER

from signcam.media.decoding import read_frames
from signcam.stream.sources.address import Address
from signcam.stream.sources.rtsp import RtspSource

CODECS = {
    "h264": ["-c:v", "libx264", "-preset", "ultrafast", "-g", "5"],
    "h265": ["-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "keyint=5:bframes=0:log-level=none"],
    "mjpeg": ["-c:v", "mjpeg", "-huffman", "default", "-force_duplicated_matrix", "1", "-pix_fmt", "yuvj420p"],
}


def some_frames(url, count=5, transport="tcp"):
    with closing(RtspSource(Address.parse(url), transport).frames(Event())) as frames:
        return list(islice(frames, count))


@pytest.mark.parametrize(("codec", "transport"), [("h264", "tcp"), ("h264", "udp"), ("h265", "tcp"), ("mjpeg", "udp")])
def test_each_codec_and_transport_is_read_beside_sound(rtsp, small_clip, tmp_path, codec, transport):
    video = tmp_path / "camera.mov"
    inputs = ["-i", small_clip, "-f", "lavfi", "-i", "sine=duration=2", "-s", "480x272"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *CODECS[codec], video], check=True)
    rtsp.start().feed(video)
    frames = some_frames(rtsp.url(), 8, transport)
    assert {frame.image.shape for frame in frames} == {(272, 480, 3)}
    assert frames[-1].image.std() > 30
    assert np.median(np.diff([frame.time for frame in frames])) == pytest.approx(1 / 15, rel=0.1)
    assert f"with {transport.upper()}, 1 track" in rtsp.log()


@pytest.mark.parametrize("typed", [PASSWORD, quote(PASSWORD, safe="")])
def test_a_password_works_raw_or_quoted(rtsp, small_clip, typed):
    rtsp.start().feed(small_clip, "locked")
    assert some_frames(rtsp.url("locked", f"{USER}:{typed}@"), 1)


@given(st.text(min_size=1).filter(lambda text: not re.match(r"\d+[/?]", text)))
def test_any_password_arrives_whole_and_is_never_shown(password):
    typed = Address.parse(f"rtsp://me:{quote(password, safe='@#/?:')}@camera:554/main?pass=secret")
    apart = Address.parse("RTSP://me@camera:554/main/user=me&pass=secret", password)
    for address in (typed, apart):
        assert unquote(urlsplit(address.url).password) == password
        assert address.name.rstrip("/") == "rtsp://camera:554/main"


def test_a_wrong_password_is_said_once_and_not_retried(rtsp, small_clip):
    rtsp.start().feed(small_clip, "locked")
    with live("demo", rtsp.url("locked", f"{USER}:wrong-one@")) as server:
        server.ask("/api/source", {"name": rtsp.url("locked")})
        wait_for(lambda: server.status()["source"]["state"] == "failed")
        assert "password" in server.status()["source"]["message"]
        assert rtsp.log().count("] opened") == 2  # the feed, and us
        assert "wrong-one" not in server.log()


def test_a_recording_outlives_a_late_start_a_stall_a_kill_and_a_new_size(rtsp, small_clip, tmp_path):
    def becomes(state):
        wait_for(lambda: server.status()["source"]["state"] == state)

    upright = write_demo(tmp_path / "upright.mp4", seconds=1, fps=15, size=(240, 320))
    environment = os.environ | {"SIGNCAM_RTSP_PASSWORD": PASSWORD}
    options = ["--record", "--sessions", tmp_path / "sessions", "--log-format", "json"]
    with live(rtsp.url("locked", f"{USER}@"), *options, env=environment) as server:
        becomes("waiting")
        assert server.ask("/api/health")[0] == 503
        rtsp.start().feed(small_clip, "locked")
        server.wait_for_frames()
        rtsp.stall(True)
        becomes("waiting")
        rtsp.stall(False)
        server.wait_for_frames()
        rtsp.kill()
        becomes("waiting")
        rtsp.start().feed(upright, "locked")
        server.wait_for_frames(10)
        shown = json.dumps([server.status(), server.ask("/api/sources")])
        log = server.log()
    assert {json.loads(line)["level"] for line in log.splitlines()} == {"info", "warning"}
    [session] = [path.parent for path in (tmp_path / "sessions").glob("*/session.json")]
    frames = list(read_frames(session / "video.mp4"))
    assert {frame.image.shape for frame in frames} == {(270, 480, 3)}
    assert frames[-1].image[:, :100].max() < 30 < frames[0].image[:, :100].min()  # boxed in, not stretched
    for text in (shown, log, (session / "session.json").read_text()):
        assert "w0rd" not in text


def test_a_camera_below_half_a_frame_a_second_plays_on_one_connection(rtsp, tmp_path):
    every_frame_a_keyframe = ["-c:v", "libx264", "-tune", "zerolatency", "-g", "1", tmp_path / "slow.mp4"]
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=r=2/5:d=30", *every_frame_a_keyframe], check=True
    )
    rtsp.start().feed(tmp_path / "slow.mp4")
    with live(rtsp.url()) as server:
        wait_for(lambda: server.status()["frames"]["analysed"] >= 3, 40)
        assert server.ask("/api/health")[0] == 200
        assert rtsp.log().count("] opened") == 2  # the feed, and us


def test_published_video_carries_the_overlays_through_a_server_restart(rtsp, small_clip):
    with live(small_clip, "--publish", rtsp.url()) as server:
        wait_for(lambda: server.status()["troubles"])
        for _ in range(2):
            rtsp.start()
            wait_for(lambda: "is publishing" in rtsp.log())
            image = some_frames(rtsp.url(), 10)[-1].image.astype(int)
            plain = next(read_frames(small_clip)).image.astype(int)
            blue_paint, in_plain = (((picture[..., 0] - picture[..., 2]) > 90).sum() for picture in (image, plain))
            assert blue_paint > in_plain + 50
            rtsp.kill()


@pytest.mark.parametrize(
    "words",
    [
        ["live", "ftp://me:hunter2@127.0.0.1:1/"],
        ["rtsp:/me:hunter2@127.0.0.1:1/"],
        ["live", "rtsp://127.0.0.1:1/main?password=p@hunter2"],
    ],
)
def test_a_mistyped_address_is_refused_without_quoting_it(words):
    outcome = signcam(*words, timeout=60)
    assert outcome.returncode and "address" in outcome.stderr and "hunter2" not in outcome.stderr
