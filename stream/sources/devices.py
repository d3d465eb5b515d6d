"""The cameras of this machine, numbered as OpenCV numbers them."""

import re
import sys
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from signcam.stream.sources import macos

SYSTEM = sys.platform
# Named, since OpenCV would otherwise try each backend in turn; DirectShow, since Media Foundation opens slowly.
BACKENDS = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}
# The picture processors of Raspberry Pis and Intel laptops. They claim to capture, but only libcamera can drive them.
NOT_CAMERAS = re.compile(r"bcm2835-(isp|codec)|pispbe|rp1-cfe|rpivid|rpi-hevc|Intel IPU\w* ISYS|ipu3-")


@dataclass(frozen=True)
class Device:
    name: str
    identity: str
    surely_a_camera: bool = True
    """On Linux, what is not on USB may be any part of a chip."""


def list_cameras() -> dict[int, Device]:
    """Starts none of them."""
    if SYSTEM == "darwin":
        return {number: Device(name, identity) for number, (identity, name) in enumerate(macos.devices())}
    return {
        each.index: Device(each.name or "", each.path or "", SYSTEM != "linux" or each.vid is not None)
        for each in sorted(enumerate_cameras(backend()), key=lambda each: each.index)
        if not NOT_CAMERAS.match(each.name or "")
    }


def number_of(device: Device) -> int | None:
    """Outside Linux, numbers shift as cameras come and go."""
    return next((number for number, each in list_cameras().items() if each == device), None)


def backend() -> int:
    return BACKENDS.get(SYSTEM, cv2.CAP_ANY)
