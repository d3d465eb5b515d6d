"""There is no camera on a test machine, so OpenCV's capture and the systems' lists of devices are stood in for."""

import os
import sys
import threading
from contextlib import closing
from itertools import repeat
from threading import Event
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from cv2_enumerate_cameras.camera_info import CameraInfo
from driving import signcam

from signcam.stream.sources import CameraSettings, SourceMenu, Unavailable, camera, devices
from signcam.stream.sources.camera import CameraSource, first_camera

GOOD, EMPTY, TIMED_OUT = (True, np.zeros((4, 4), np.uint8)), (True, np.zeros((0, 0, 3), np.uint8)), (False, None)


class StandIn:
    """A camera that tops out at 720p. Each of `answers` is what `retrieve` gives or raises; None fails the `grab`."""

    def __init__(self, answers=(GOOD,) * 3):
        self.properties, self.answers, self.released, self.opened = {}, iter(answers), False, []

    def isOpened(self):
        return True

    def set(self, name, value):
        largest = {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720}
        self.properties[name] = min(value, largest.get(name, value))

    def get(self, name):
        return self.properties.get(name, 0)

    def grab(self):
        self.answer = next(self.answers, None)
        return self.answer is not None

    def retrieve(self):
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer

    def release(self):
        self.released = True


@pytest.fixture
def listed(monkeypatch):
    """What the enumerator finds."""
    found = []
    monkeypatch.setattr(devices, "SYSTEM", "linux")
    monkeypatch.setattr(devices, "enumerate_cameras", lambda backend: found)
    return found


@pytest.fixture
def device(monkeypatch, listed):
    device = StandIn()
    monkeypatch.setattr(cv2, "VideoCapture", lambda number, backend: device.opened.append(number) or device)
    return device


@pytest.fixture
def mac(monkeypatch, device):
    """AVFoundation, with a user who takes a moment over the question and then gives `answer`."""

    def ask(kind, handler):
        def reply():
            mac.status = mac.answer
            handler(mac.answer == 3)

        mac.questions += 1
        threading.Timer(0.3, reply).start()

    def of_kind(kind):
        return [SimpleNamespace(uniqueID=key.__str__, localizedName=name.__str__) for key, name in mac.cameras[kind]]

    mac = SimpleNamespace(status=3, answer=3, questions=0, AVMediaTypeVideo="vide", AVMediaTypeMuxed="muxx")
    mac.cameras = {"vide": [("EA", "FaceTime"), ("0x14", "Webcam")], "muxx": [("0x08", "Camcorder")]}
    mac.AVAuthorizationStatusNotDetermined, mac.AVAuthorizationStatusAuthorized = 0, 3
    mac.AVCaptureDevice = SimpleNamespace(
        authorizationStatusForMediaType_=lambda kind: mac.status,
        requestAccessForMediaType_completionHandler_=ask,
        devicesWithMediaType_=of_kind,
    )
    mac.NSRunLoop = SimpleNamespace(currentRunLoop=lambda: SimpleNamespace(runUntilDate_=id))
    mac.NSDate = SimpleNamespace(date=object)
    monkeypatch.setitem(sys.modules, "AVFoundation", mac)
    monkeypatch.setattr(devices, "SYSTEM", "darwin")
    return mac


def info(number, name, usb=False):
    return CameraInfo(number, name, f"/dev/video{number}", 0x046D if usb else None, None, cv2.CAP_V4L2)


def first_frame(source):
    with closing(source.frames(Event())) as frames:
        return next(frames)


def test_an_unplugged_camera_is_released_and_worth_trying_again(device):
    frames = []
    with pytest.raises(Unavailable, match="unplugged"):
        frames.extend(CameraSource(0, CameraSettings(640, 480, fps=15)).frames(Event()))
    assert [frame.image.shape for frame in frames] == [(4, 4, 3)] * 3 and device.released
    assert device.get(cv2.CAP_PROP_FPS) == 15 and device.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")


def test_no_rate_is_forced_unless_asked(device):
    first_frame(CameraSource(0, CameraSettings()))
    assert cv2.CAP_PROP_FPS not in device.properties and device.released


def test_modes_are_what_the_camera_grants(device):
    modes = CameraSource(0, CameraSettings()).modes()
    assert "1280x720 MJPEG" in modes and modes.count("1280x720") == 1 and "1920x1080" not in modes


def test_frames_that_do_not_decode_are_passed_over(device):
    device.answers = iter([EMPTY, (True, None), cv2.error("!buf.empty()"), TIMED_OUT, GOOD])
    assert first_frame(CameraSource(0, CameraSettings())).image.shape == (4, 4, 3)


@pytest.mark.parametrize("answer", [TIMED_OUT, EMPTY])
def test_a_camera_that_grabs_for_ever_and_gives_nothing_is_reported(device, monkeypatch, answer):
    monkeypatch.setattr(camera, "SILENCE_S", 0.05)
    device.answers = repeat(answer)
    with pytest.raises(Unavailable, match="sends no pictures"):
        first_frame(CameraSource(0, CameraSettings()))
    assert device.released


def test_a_raspberry_pis_processors_are_neither_offered_nor_opened(device, listed):
    listed += [info(14, "bcm2835-isp-capture0"), info(10, "bcm2835-codec-decode"), info(24, "pispbe-output0")]
    assert first_camera(CameraSettings()) is None and not device.opened
    assert not [name for name in SourceMenu([], CameraSettings()).names() if name.startswith("Camera")]


def test_by_default_an_unknown_device_must_give_a_picture_but_a_webcam_is_always_taken(device, listed):
    device.answers = iter([None, None, GOOD])
    listed += [info(0, "unicam-image")]
    assert first_camera(CameraSettings()) is None
    listed.insert(0, info(2, "C920", usb=True))
    assert first_camera(CameraSettings()).name == "Camera 2: C920" and device.opened == [0, 0]
    assert first_camera(CameraSettings()).name == "Camera 0: unicam-image"


def test_macos_waits_for_the_users_answer_and_for_the_camera_to_wake(mac, device):
    mac.status, device.answers = 0, iter([None, None, GOOD])
    assert first_frame(CameraSource(0, CameraSettings())) and mac.questions == 1


def test_macos_says_where_to_undo_a_refusal(mac, device):
    mac.status, mac.answer = 0, 2
    for _ in range(2):
        with pytest.raises(Unavailable, match="Privacy & Security"):
            first_frame(CameraSource(0, CameraSettings()))
    assert mac.questions == 1 and not device.opened


def test_a_camera_is_followed_when_numbers_shift_and_no_other_takes_its_place(mac, device):
    webcam = CameraSource(1, CameraSettings())
    menu = SourceMenu([webcam], CameraSettings())
    names = menu.names()
    assert sorted(names)[1:4] == ["Camera 0: Camcorder", "Camera 1: Webcam", "Camera 2: FaceTime"]
    mac.cameras["muxx"].clear()
    assert first_frame(webcam) and menu.names() == names
    mac.cameras["vide"].pop()
    with pytest.raises(Unavailable, match="not plugged in"):
        first_frame(webcam)
    assert device.opened == [0]


# As macOS does when the second of the two is loaded.
COMPLAINING_LOADER = """
import os, sys

def complain(event, args):
    if event == "import" and args[0] in ("av", "cv2") and {"av": "cv2", "cv2": "av"}[args[0]] in sys.modules:
        os.write(2, b"objc[7]: Class AVFFrameReceiver is implemented in both a and b.\\nsomething else\\n")

sys.addaudithook(complain)
"""


@pytest.mark.parametrize("command", ["live", "analyze"])
def test_the_warning_about_two_ffmpegs_is_hidden_and_nothing_else(tmp_path, command):
    """If this fails, the command imports av before anything of signcam.media."""
    (tmp_path / "sitecustomize.py").write_text(COMPLAINING_LOADER)
    words = [command, tmp_path / "gone.mp4", *["--out", tmp_path] * (command == "analyze")]
    said = signcam(*words, env=os.environ | {"PYTHONPATH": str(tmp_path)}).stderr
    assert "something else" in said and "AVFFrameReceiver" not in said
