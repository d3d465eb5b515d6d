"""RTSP cameras. FFmpeg's errors quote the URL, password and all, so none of them leaves this module."""

from collections.abc import Generator
from threading import Event

import av

from signcam.core.errors import SigncamError
from signcam.media.decoding import ANY_METADATA, Frame, decode
from signcam.stream.sources.address import Address
from signcam.stream.sources.base import LONGEST_SILENCE_S, Unavailable

RTSP_SCHEMES = ("rtsp", "rtsps")
LOW_DELAY = {"probesize": "32", "analyzeduration": "0", "flags": "low_delay", "allowed_media_types": "video"}


class RtspSource:
    worth_waiting_for = True

    def __init__(self, address: Address, transport: str = "tcp") -> None:
        self.name = address.name
        self._address = address
        self._options = {**LOW_DELAY, "rtsp_transport": transport}

    def frames(self, stop: Event) -> Generator[Frame]:
        try:
            with av.open(self._address.url, options=self._options, timeout=LONGEST_SILENCE_S, **ANY_METADATA) as feed:
                if not feed.streams.video:
                    raise Unavailable(f"{self.name} sends no video.")
                yield from decode(feed)
        except av.FFmpegError as error:
            raise trouble_with(self._address, error) from None
        raise Unavailable(f"{self.name} ended its stream.")


def trouble_with(address: Address, error: av.FFmpegError) -> SigncamError:
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return address.refused()
    reason = "it has stopped answering" if isinstance(error, av.ExitError) else error.strerror
    return Unavailable(f"Cannot reach {address.name}: {reason}.")
