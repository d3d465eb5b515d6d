"""Local cameras, through OpenCV."""

import os
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from signcam.core.values import as_bgr
from signcam.media.decoding import Frame
from signcam.stream.sources.base import Unavailable

# Named, since OpenCV would otherwise try each backend in turn; DirectShow, since Media Foundation opens slowly.
BACKEND = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
COMMON_SIZES = ((640, 480), (960, 540), (1280, 720), (1920, 1080))
# OpenCV does not say why a camera failed to open, and only Linux lets us find out.
BUSY_HINTS = {
    "linux": "is busy or is not a camera; close the program that is using it (`fuser {path}` names it)",
    "darwin": "is busy or not allowed; allow your terminal in System Settings > Privacy & Security > Camera",
    "win32": "is busy or not allowed; close other camera programs, and see Settings > Privacy & security > Camera",
}


@dataclass(frozen=True)
class CameraSettings:
    """Wishes: a camera takes its nearest mode. Without MJPEG, most USB cameras manage only 10 fps at 720p."""

    width: int = 1280
    height: int = 720
    fps: float | None = None
    mjpeg: bool = True


def list_cameras() -> dict[int, str]:
    """Each camera's number and name. Starts none of them."""
    return dict(sorted((camera.index, camera.name) for camera in enumerate_cameras(BACKEND)))


class CameraSource:
    worth_waiting_for = False

    def __init__(self, device: int | str, settings: CameraSettings) -> None:
        model = list_cameras().get(device) if isinstance(device, int) else None
        self.name = f"Camera {device}: {model}" if model else f"Camera {device}"
        self._device, self._settings = device, settings

    def ask_permission(self) -> None:
        """macOS shows its prompt only to the main thread, so call this there first."""
        if sys.platform == "darwin":
            cv2.VideoCapture(self._device, BACKEND).release()

    def frames(self, stop: Event) -> Generator[Frame]:
        with self._opened() as capture:
            _configure(capture, self._settings)
            while capture.grab():
                # Only V4L2's position is the moment of capture.
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if BACKEND == cv2.CAP_V4L2 else 0
                moment = stamp if stamp > 0 else time.monotonic()
                decoded, image = capture.retrieve()
                if decoded:
                    yield Frame(as_bgr(image), moment)
                elif stop.is_set():
                    return
        raise Unavailable(f"{self.name} sends no pictures; it is unplugged, or another program has it.")

    def modes(self) -> list[str]:
        """The modes that the camera takes when asked for the common sizes."""
        modes = []
        with self._opened() as capture:
            for mjpeg in (False, True):
                for size in COMMON_SIZES:
                    _configure(capture, CameraSettings(*size, mjpeg=mjpeg))
                    modes.append(_mode(capture))
        return list(dict.fromkeys(modes))

    @contextmanager
    def _opened(self) -> Iterator[cv2.VideoCapture]:
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self._device, BACKEND)
        try:
            if not capture.isOpened():
                raise Unavailable(f"{self.name} {self._diagnosis()}.")
            yield capture
        finally:
            capture.release()

    def _diagnosis(self) -> str:
        path = Path(self._device if isinstance(self._device, str) else f"/dev/video{self._device}")
        if not (path.exists() if sys.platform == "linux" else self._device in list_cameras()):
            return "is not plugged in; `signcam cameras` lists those that are"
        if sys.platform == "linux" and not os.access(path, os.R_OK | os.W_OK):
            return "is closed to you; run `sudo usermod -aG video $USER`, then log in again"
        return BUSY_HINTS.get(sys.platform, "cannot be opened").format(path=path)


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
