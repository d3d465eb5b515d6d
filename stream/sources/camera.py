"""Local cameras, through OpenCV."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import cv2

from signcam.core.values import Array, as_bgr
from signcam.media.decoding import Frame
from signcam.stream.sources import devices, macos
from signcam.stream.sources.base import Unavailable

SILENCE_S = 5.0
COMMON_SIZES = ((640, 480), (960, 540), (1280, 720), (1920, 1080))
# OpenCV does not say why a camera failed to open, and only Linux lets us find out.
BUSY_HINTS = {
    "linux": "is busy or is not a camera; close the program that is using it (`fuser {path}` names it)",
    "darwin": "is busy; close other camera programs",
    "win32": "is busy or not allowed; close other camera programs, and see Settings > Privacy & security > Camera",
}
MACOS_HINT = "is not allowed; allow your terminal in System Settings > Privacy & Security > Camera"


@dataclass(frozen=True)
class CameraSettings:
    """Wishes: a camera takes its nearest mode. Without MJPEG, most USB cameras manage only 10 fps at 720p."""

    width: int = 1280
    height: int = 720
    fps: float | None = None
    mjpeg: bool = True


class CameraSource:
    worth_waiting_for = False

    def __init__(self, place: int | str, settings: CameraSettings) -> None:
        """`place` is a number or a path."""
        self.device = devices.list_cameras().get(place) if isinstance(place, int) else None
        self.name = f"Camera {place}: {self.device.name}" if self.device else f"Camera {place}"
        self._place, self._settings = place, settings

    def ask_permission(self, stop: Event) -> None:
        """Waits while macOS asks the user."""
        if devices.SYSTEM == "darwin" and not macos.allowed(stop):
            raise Unavailable(f"{self.name} {MACOS_HINT}.")

    def frames(self, stop: Event) -> Generator[Frame]:
        with self._opened(stop) as capture:
            _configure(capture, self._settings)
            last_seen = time.monotonic()
            # DirectShow grabs from a silent camera for ever. macOS gives up after a second, on one that is waking too.
            while not stop.is_set() and time.monotonic() - last_seen < SILENCE_S:
                if not (grabbed := capture.grab()) and devices.SYSTEM != "darwin":
                    break
                # Only V4L2's position is the moment of capture.
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if devices.SYSTEM == "linux" else 0
                moment = stamp if stamp > 0 else time.monotonic()
                if grabbed and (image := _retrieve(capture)) is not None:
                    yield Frame(image, moment)
                    last_seen = time.monotonic()
        raise Unavailable(f"{self.name} sends no pictures; it is unplugged, or another program has it.")

    def works(self) -> bool:
        with suppress(Unavailable), closing(self.frames(Event())) as frames:
            return bool(next(frames))
        return False

    def modes(self) -> list[str]:
        """The modes that the camera takes when asked for the common sizes."""
        modes = []
        with self._opened(Event()) as capture:
            for mjpeg in (False, True):
                for size in COMMON_SIZES:
                    _configure(capture, CameraSettings(*size, mjpeg=mjpeg))
                    modes.append(_mode(capture))
        return list(dict.fromkeys(modes))

    @contextmanager
    def _opened(self, stop: Event) -> Iterator[cv2.VideoCapture]:
        self.ask_permission(stop)
        # When this camera is unplugged, the one that inherits its number must not start in its place.
        place = devices.number_of(self.device) if self.device and devices.SYSTEM != "linux" else self._place
        if place is None:
            raise Unavailable(f"{self.name} is not plugged in.")
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # silent; OpenCV 4.13 moved the function
        capture = cv2.VideoCapture(place, devices.backend())
        try:
            if not capture.isOpened():
                raise Unavailable(f"{self.name} {_diagnosis(place)}.")
            yield capture
        finally:
            capture.release()


def first_camera(settings: CameraSettings) -> CameraSource | None:
    """A real camera is taken even if it is in trouble, so that the user hears of it. Any other device must work."""
    for number, device in devices.list_cameras().items():
        camera = CameraSource(number, settings)
        if device.surely_a_camera or camera.works():
            return camera
    return None


def _retrieve(capture: cv2.VideoCapture) -> Array | None:
    """When an MJPEG frame does not decode, V4L2 reports success with an empty picture, or raises."""
    try:
        decoded, image = capture.retrieve()
    except cv2.error:
        return None
    return as_bgr(image) if decoded and image is not None and image.size else None


def _diagnosis(place: int | str) -> str:
    path = Path(place if isinstance(place, str) else f"/dev/video{place}")
    if not (path.exists() if devices.SYSTEM == "linux" else place in devices.list_cameras()):
        return "is not plugged in; `signcam cameras` lists those that are"
    if devices.SYSTEM == "linux" and not os.access(path, os.R_OK | os.W_OK):
        return "is closed to you; run `sudo usermod -aG video $USER`, then log in again"
    return BUSY_HINTS.get(devices.SYSTEM, "cannot be opened").format(path=path)


def _configure(capture: cv2.VideoCapture, settings: CameraSettings) -> None:
    # V4L2 needs the format before the size. DirectShow forgets it at each change of size or rate, so it is set twice.
    pixel_format = [(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))] if settings.mjpeg else []
    size = [(cv2.CAP_PROP_FRAME_WIDTH, settings.width), (cv2.CAP_PROP_FRAME_HEIGHT, settings.height)]
    rate = [(cv2.CAP_PROP_FPS, settings.fps)] if settings.fps else []
    for name, value in [*pixel_format, *size, *rate, *pixel_format]:
        capture.set(name, value)


def _mode(capture: cv2.VideoCapture) -> str:
    width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    kind = " MJPEG" if capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG") else ""
    fps = capture.get(cv2.CAP_PROP_FPS)
    return f"{width:.0f}x{height:.0f}{kind}" + (f" at {fps:.0f} fps" if fps > 0 else "")
