"""There is no camera on a test machine, so OpenCV's capture is stood in for."""

from threading import Event

import cv2
import numpy as np
import pytest

from signcam.stream.sources import CameraSettings, Unavailable
from signcam.stream.sources.camera import CameraSource


class StandIn:
    """A camera that tops out at 720p and is unplugged after three frames."""

    def __init__(self):
        self.properties, self.frames_left, self.released = {}, 3, False

    def isOpened(self):
        return True

    def set(self, name, value):
        self.properties[name] = min(
            value, {cv2.CAP_PROP_FRAME_WIDTH: 1280, cv2.CAP_PROP_FRAME_HEIGHT: 720}.get(name, value)
        )

    def get(self, name):
        return self.properties.get(name, 0)

    def grab(self):
        self.frames_left -= 1
        return self.frames_left >= 0

    def retrieve(self):
        return True, np.zeros((4, 4), np.uint8)

    def release(self):
        self.released = True


@pytest.fixture
def device(monkeypatch):
    device = StandIn()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: device)
    return device


def test_an_unplugged_camera_is_released_and_worth_trying_again(device):
    frames = []
    with pytest.raises(Unavailable, match="unplugged"):
        frames.extend(CameraSource(0, CameraSettings(640, 480, fps=15)).frames(Event()))
    assert [frame.image.shape for frame in frames] == [(4, 4, 3)] * 3 and device.released
    assert device.get(cv2.CAP_PROP_FPS) == 15 and device.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")


def test_no_rate_is_forced_unless_asked(device):
    frames = CameraSource(0, CameraSettings()).frames(Event())
    next(frames)
    frames.close()
    assert cv2.CAP_PROP_FPS not in device.properties and device.released


def test_modes_are_what_the_camera_grants(device):
    modes = CameraSource(0, CameraSettings()).modes()
    assert "1280x720 MJPEG" in modes and modes.count("1280x720") == 1 and "1920x1080" not in modes
