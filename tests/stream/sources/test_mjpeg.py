"""MJPEG cameras, against a real HTTP server."""

import json
import os
from contextlib import closing
from itertools import islice
from threading import Event

import cv2
import pytest
from driving import certificate, live, wait_for
from mjpeg_server import JPEG, PICTURE, MjpegServer, part
from rtsp_server import PASSWORD, USER

from signcam.core.errors import SigncamError
from signcam.media.decoding import read_frames
from signcam.stream.sources import CameraSettings, Unavailable, mjpeg, parse_source

THUMBNAIL = cv2.imencode(".jpg", PICTURE[:8, :8])[1].tobytes()
WITH_THUMBNAIL = JPEG[:2] + b"\xff\xe1" + (2 + len(THUMBNAIL)).to_bytes(2) + THUMBNAIL + JPEG[2:]
UNSIZED = b"--frame\r\nContent-Type: image/jpeg\r\n\r\n"
STYLES = {
    "plain": ([part()], {}),
    "chunked, as an ESP32": ([b"\r\n" + part()[:9], part()[9:-2]], {"Transfer-Encoding": "chunked"}),
    "untyped, as FFmpeg": ([part()], {"Content-Type": "application/octet-stream"}),
    "bare line feeds": ([b"--frame\ncontent-length:%d\n\n%s" % (len(JPEG), JPEG)], {}),
    "no length": ([UNSIZED + WITH_THUMBNAIL + b"\r\n"], {}),
    "no length, padded": (
        [UNSIZED, JPEG + bytes(9) + b"\r\n--frame\r\n"],
        {"Content-Type": 'multipart/x-mixed-replace;boundary="--frame"'},
    ),
    "damaged pictures first": ([part(b""), part(JPEG[:40]), part(b"text"), part()], {}),
}


def some_frames(url, count=1):
    with closing(parse_source(url, CameraSettings()).frames(Event())) as frames:
        return list(islice(frames, count))


def final_trouble(url):
    with pytest.raises(SigncamError) as caught:
        some_frames(url)
    assert not isinstance(caught.value, Unavailable)
    return str(caught.value)


@pytest.mark.parametrize("style", STYLES)
def test_each_picture_is_given_without_waiting_for_the_next(style):
    parts, headers = STYLES[style]
    with MjpegServer(parts=[*parts, *parts, None], headers=headers) as camera:
        first, second = some_frames(camera.url(), 2)
    assert cv2.absdiff(first.image, PICTURE).mean() < 3 and first.time <= second.time


@pytest.mark.parametrize("login", ["basic", "digest"])
def test_the_password_is_sent_as_asked_and_a_wrong_one_only_once(login):
    with MjpegServer(login) as camera:
        assert some_frames(camera.url(f"{USER}:{PASSWORD}@", "/vidéo cam?key=a%26b#part"))
        assert {path for path, _ in camera.requests} == {"/vid%C3%A9o%20cam?key=a%26b"}
        assert final_trouble(camera.url(f"{USER}:wrong@")) == f"{camera.url()} refused the user name or password."
        assert "wants a user name" in final_trouble(camera.url())
    assert [given.partition(" ")[0].lower() for _, given in camera.requests] == ["", login, "", login, ""]


def test_a_redirect_or_a_playlist_leads_nowhere():
    with MjpegServer() as other:
        with MjpegServer(status=302, headers={"Location": other.url()}) as camera:
            assert "redirects" in final_trouble(camera.url())
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{other.url()}\n".encode()
        with MjpegServer(parts=[playlist], headers={"Content-Type": "application/vnd.apple.mpegurl"}) as camera:
            assert "not an MJPEG stream" in final_trouble(camera.url(path="/a.m3u8"))
        with MjpegServer(parts=[part(playlist) * 40]) as camera, pytest.raises(Unavailable, match="not JPEG"):
            some_frames(camera.url())
    assert not other.requests


def test_a_camera_that_has_played_may_show_a_page_for_a_while():
    with MjpegServer() as camera:
        source = parse_source(camera.url(), CameraSettings())
        with closing(source.frames(Event())) as frames:
            next(frames)
        camera.headers["Content-Type"], camera.parts = "text/html", [b"<p>Busy"]
        with pytest.raises(Unavailable):
            next(source.frames(Event()))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"status": 503}, "error 503"),
        ({"parts": [b"--frame\r\nContent-Length: 99999999999\r\n\r\n"]}, "garbled"),
        ({"parts": [UNSIZED, *[b"x" * 60_000] * 9]}, "garbled"),
        ({"parts": [b"line\n" * 12_000]}, "garbled"),
    ],
)
def test_nonsense_is_bounded_and_worth_another_try(monkeypatch, settings, words):
    monkeypatch.setattr(mjpeg, "MAX_PICTURE_BYTES", 100_000)
    with MjpegServer(**settings) as camera, pytest.raises(Unavailable, match=words) as caught:
        some_frames(camera.url(path="/video?key=secret"))
    assert "secret" not in str(caught.value)


def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    with MjpegServer("basic", certificate=certificate(tmp_path)) as camera:
        url = camera.url(f"{USER}:{PASSWORD}@")
        assert "SSL_CERT_FILE" in final_trouble(url) and not camera.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
        assert some_frames(url)


def test_a_recording_outlives_a_late_start_a_stall_and_a_restart(tmp_path):
    def becomes(state):
        wait_for(lambda: server.status()["source"]["state"] == state)

    camera, environment = MjpegServer("basic"), os.environ | {"SIGNCAM_RTSP_PASSWORD": PASSWORD}
    with live(camera.url(f"{USER}@", "/video?key=w0rd"), "--record", "--sessions", tmp_path, env=environment) as server:
        becomes("waiting")
        with camera:
            server.wait_for_frames(8)
            camera.flowing.clear()
            becomes("waiting")
            wait_for(lambda: len(camera.requests) >= 4)  # the silent connection is replaced
            camera.flowing.set()
            server.wait_for_frames()
        becomes("waiting")
        shown = json.dumps([server.status(), server.ask("/api/sources")])
        with camera:
            server.wait_for_frames()
        log = server.log()
    [video] = tmp_path.glob("*/video.mp4")
    assert len(list(read_frames(video))) >= 12
    for text in (shown, log, video.with_name("session.json").read_text()):
        assert camera.url() in text and "w0rd" not in text and USER + "@" not in text and "Traceback" not in text
