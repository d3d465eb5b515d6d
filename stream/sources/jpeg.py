"""Decodes the JPEG pictures that browsers and MJPEG cameras send."""

import av
from av.video.reformatter import VideoReformatter

from signcam.core.values import Array
from signcam.media.decoding import upright


class JpegDecoder:
    def __init__(self, longest_side: int) -> None:
        self._codec = av.CodecContext.create("mjpeg", "r")
        self._codec.options, self._codec.thread_count = {"max_pixels": str(longest_side**2)}, 1
        self._reformatter = VideoReformatter()

    def decode(self, jpeg: bytes) -> Array | None:
        """None if the picture is damaged or too large."""
        try:
            pictures = self._codec.decode(av.Packet(jpeg)) if jpeg else []  # an empty packet would end the decoder
        except av.FFmpegError:
            return None
        return upright(pictures[0], self._reformatter) if pictures else None
