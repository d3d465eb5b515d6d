"""Pictures to H.264 or JPEG packets."""

from dataclasses import dataclass
from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.frame import PictureType

from signcam.core.values import Array
from signcam.media.clock import PTS_PER_SECOND, to_pts
from signcam.media.decoding import Frame

TIME_BASE = Fraction(1, PTS_PER_SECOND)
LONGEST_SIDE = 1920
KEYFRAME_EVERY_S = 1.0
KEYFRAME_AT_MOST_EVERY_S = 0.2
# The H.264 level that covers every live picture: 1920×1920 at 60 fps, or 1920×1080 at 120.
HIGHEST_LEVEL = 51
BT601 = 6  # the matrix that OpenCV converts with; untagged, players would take 720p for BT.709

Size = tuple[int, int]


@dataclass(frozen=True)
class Packet:
    data: bytes
    time: float
    keyframe: bool
    size: Size

    def for_av(self, start: float = 0.0) -> av.Packet:
        packet = av.Packet(self.data)
        packet.pts = packet.dts = to_pts(self.time - start)
        packet.time_base, packet.is_keyframe = TIME_BASE, self.keyframe
        return packet


def size_of(image: Array) -> Size:
    return image.shape[1], image.shape[0]


def shrink(image: Array, longest_side: int) -> Array:
    """The picture within a size, and with the even sides that H.264 needs."""
    scale = longest_side / max(size_of(image))
    if scale < 1:
        width, height = (max(2, 2 * round(side * scale / 2)) for side in size_of(image))
        return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)
    width, height = size_of(image)
    if width % 2 or height % 2:
        return cv2.copyMakeBorder(image, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    return image


def letterbox(image: Array, size: Size) -> Array:
    """The whole picture, centred in `size`."""
    if size_of(image) == size:
        return image
    scale = min(wanted / side for wanted, side in zip(size, size_of(image), strict=True))
    width, height = (max(1, round(side * scale)) for side in size_of(image))
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    boxed = np.zeros((size[1], size[0], 3), np.uint8)
    boxed[top : top + height, left : left + width] = cv2.resize(image, (width, height))
    return boxed


class H264Encoder:
    """Constant quality under a ceiling of `bits_per_pixel` each second. Each frame gives its packet at once."""

    def __init__(self, longest_side: int, crf: int, bits_per_pixel: float) -> None:
        self._longest_side, self._crf, self._bits_per_pixel = longest_side, crf, bits_per_pixel
        self._codec: VideoCodecContext | None = None
        self._keyframe_time = 0.0

    def encode(self, frame: Frame, keyframe_wanted: bool = False) -> Packet:
        image = shrink(frame.image, self._longest_side)
        codec, self._codec = self._codec, None  # one that fails is not used again
        if codec is None or (codec.width, codec.height) != size_of(image):
            codec = self._open(*size_of(image))
        planes: Array = cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420)
        # PyAV 18.0's from_numpy_buffer would save a copy, but misplaces the colour if the height is no multiple of 4.
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        picture.pts, picture.time_base = to_pts(frame.time), TIME_BASE
        if frame.time - self._keyframe_time >= (KEYFRAME_AT_MOST_EVERY_S if keyframe_wanted else KEYFRAME_EVERY_S):
            picture.pict_type = PictureType.I
        [packet] = codec.encode(picture)
        self._codec = codec
        if packet.is_keyframe:
            self._keyframe_time = frame.time
        return Packet(bytes(packet), frame.time, packet.is_keyframe, size_of(image))

    def _open(self, width: int, height: int) -> VideoCodecContext:
        codec = av.CodecContext.create("libx264", "w")
        assert isinstance(codec, VideoCodecContext)
        codec.width, codec.height, codec.pix_fmt, codec.colorspace = width, height, "yuv420p", BT601
        codec.time_base, codec.framerate, codec.thread_count = TIME_BASE, Fraction(30), 1
        ceiling = max(round(self._bits_per_pixel * width * height), 200_000)
        codec.options = {
            "preset": "ultrafast",
            "tune": "zerolatency",
            "profile": "baseline",
            "forced-idr": "1",
            "crf": str(self._crf),
            "maxrate": str(ceiling),
            "bufsize": str(ceiling // 2),
        }
        return codec


def full_quality() -> H264Encoder:
    """What viewers and recordings get."""
    return H264Encoder(LONGEST_SIDE, crf=26, bits_per_pixel=4.5)


class JpegEncoder:
    """For browsers that cannot decode H.264."""

    def __init__(self, longest_side: int, quality: int) -> None:
        self._longest_side, self._quality = longest_side, quality

    def encode(self, frame: Frame, keyframe_wanted: bool = False) -> Packet:
        image = shrink(frame.image, self._longest_side)
        _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, self._quality])
        return Packet(data.tobytes(), frame.time, True, size_of(image))
