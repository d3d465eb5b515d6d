"""Makes a damaged H.264 stream one that any player takes. FFmpeg hides what is missing; browsers stop at it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

import av
from av.video.reformatter import VideoReformatter

from signcam.media.clock import PTS_PER_SECOND
from signcam.media.decoding import Frame, upright
from signcam.media.encoding import full_quality
from signcam.media.fragments import Sample


def concealed(samples: Iterable[Sample]) -> Iterator[Sample]:
    """Whole groups of pictures pass as they are. One with a hole is decoded and encoded again, and marked `spoiled`."""
    before: list[Sample] = []
    for group in _groups(samples):
        gapless = all(one.pts + one.duration == other.pts for one, other in pairwise(group))
        yield from group if gapless and not any(sample.spoiled for sample in group) else _encoded_again(before, group)
        before = group


def _groups(samples: Iterable[Sample]) -> Iterator[list[Sample]]:
    group: list[Sample] = []
    for sample in samples:
        if sample.keyframe and group:
            yield group
            group = []
        group.append(sample)
    yield group


def _encoded_again(before: list[Sample], group: list[Sample]) -> Iterator[Sample]:
    """The group before gives the decoder pictures to fill holes from. A frame that it cannot make repeats the last."""
    decoder, encoder, reformatter = av.CodecContext.create("h264", "r"), full_quality(), VideoReformatter()
    decoder.options, decoder.thread_count = {"flags": "+output_corrupt+low_delay", "flags2": "+showall"}, 1
    picture = None
    for number, sample in enumerate([*before, *group]):
        with suppress(av.FFmpegError):
            picture = next(iter(decoder.decode(av.Packet(sample.data))), picture)
        if picture is not None and number >= len(before):
            packet = encoder.encode(Frame(upright(picture, reformatter), sample.pts / PTS_PER_SECOND))
            yield sample._replace(data=packet.data, keyframe=packet.keyframe, spoiled=True)
