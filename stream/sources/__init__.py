"""Cameras, streams, files and the demo, behind one interface."""

import re
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.stream.sources.address import Address
from signcam.stream.sources.base import Source, Unavailable
from signcam.stream.sources.browser import BrowserSource
from signcam.stream.sources.camera import CameraSettings, CameraSource
from signcam.stream.sources.devices import list_cameras
from signcam.stream.sources.mjpeg import MjpegSource
from signcam.stream.sources.playback import DemoSource, FileSource
from signcam.stream.sources.rtsp import RTSP_SCHEMES, RtspSource

__all__ = ["BrowserSource", "CameraSettings", "Source", "SourceMenu", "Unavailable", "parse_source"]


def parse_source(text: str, camera: CameraSettings, rtsp_transport: str = "tcp", password: str | None = None) -> Source:
    """The source that a word on the command line names."""
    if text.lower() == "demo":
        return DemoSource()
    if text.lower() == "browser":
        return BrowserSource()
    if re.fullmatch("[0-9]{1,3}", text):
        return CameraSource(int(text), camera)
    if "://" in text or re.match(r"\s*(rtsp|http)s?:", text, re.IGNORECASE):
        address = Address.parse(text, password)
        return RtspSource(address, rtsp_transport) if address.scheme in RTSP_SCHEMES else MjpegSource(address)
    if Path(text).is_char_device() or text.startswith(("/dev/video", "/dev/v4l/")):
        return CameraSource(text, camera)
    return FileSource(Path(text))


class SourceMenu:
    """What the page may switch to. It picks by name, so it cannot make the server open a path or URL of its own."""

    def __init__(self, given: list[Source], camera: CameraSettings) -> None:
        self._camera = camera
        self._sources: dict[str, Source] = {}
        for source in given:
            self._add(source)
        for source in (BrowserSource(), DemoSource()):
            self._sources.setdefault(source.name, source)

    def names(self) -> list[str]:
        """The choices, with any camera plugged in since the last call."""
        known = [source.device for source in self._sources.values() if isinstance(source, CameraSource)]
        for number, device in list_cameras().items():
            if device not in known:
                self._add(CameraSource(number, self._camera))
        return list(self._sources)

    def get(self, name: str) -> Source:
        if name not in self._sources:
            raise SigncamError("That is not one of the sources on offer.")
        return self._sources[name]

    def _add(self, source: Source) -> None:
        name, copies = source.name, 1
        while source.name in self._sources:
            copies += 1
            source.name = f"{name} ({copies})"
        self._sources[source.name] = source
