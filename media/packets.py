"""A stored video's packets and their times, without decoding."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.media.decoding import open_video

MAX_GROUP_FRAMES = 250


def packets_around(video: Path, time: float) -> tuple[float, list[bytes]]:
    """The time of the last keyframe up to `time`; then the decoder's settings, and the packets until the next one."""
    with open_video(video) as container:
        stream = container.streams.video[0]
        if stream.codec_context.has_b_frames:
            raise SigncamError(f"{video} does not store its frames in the order shown.")
        container.seek(round(time / float(stream.time_base or 1)), stream=stream)
        packets = container.demux(stream)
        keyframe = next(packets)
        following = islice(takewhile(lambda packet: packet.size and not packet.is_keyframe, packets), MAX_GROUP_FRAMES)
        start = (keyframe.pts or 0) * float(keyframe.time_base or 0)
        return start, [stream.codec_context.extradata or b"", bytes(keyframe), *map(bytes, following)]


def start_of(video: Path) -> float:
    """The stored time that a player shows as 0."""
    with open_video(video) as container:
        return (container.start_time or 0) / av.time_base


def frame_edges(video: Path) -> Array:
    """Every frame's time, then the end of the last."""
    with open_video(video) as container:
        stream = container.streams.video[0]
        if stream.codec_context.has_b_frames or not stream.frames:
            stamps = sorted(packet.pts for packet in _whole_packets(container) if packet.pts is not None)
        else:  # stored in the order shown, so the file's index has the times
            stamps = [entry.timestamp for entry in stream.index_entries]
        if not stamps:
            raise SigncamError(f"{video} has no frames.")
        times = np.array(stamps) * float(stream.time_base or 0)
    return np.append(times, times[-1] + (np.median(np.diff(times)) if len(times) > 1 else 1 / 30))


def _whole_packets(container: InputContainer) -> Iterator[av.Packet]:
    """Up to where the file breaks off, if it does."""
    with suppress(av.InvalidDataError, av.EOFError):
        yield from (packet for packet in container.demux(container.streams.video[0]) if not packet.is_corrupt)
