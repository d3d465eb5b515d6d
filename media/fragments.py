"""Writes H.264 packets as MP4, and finds them again in a fragmented file that a crash has left with holes.

FFmpeg's reader gives up at the first box that it cannot follow. Each fragment stands alone, so they are searched for.
"""

import mmap
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av

from signcam.media.encoding import TIME_BASE, Size

# Fragments are readable as soon as they are written, and closing turns them into an ordinary MP4 in place.
FRAGMENTED = {
    "movflags": "hybrid_fragmented+frag_keyframe+delay_moov+default_base_moof",
    "frag_duration": "200000",
    "flush_packets": "1",
}
FRAGMENT = re.compile(rb"moof\0\0\0\x10mfhd")
IDR_SLICE = 5


class Sample(NamedTuple):
    """One frame, in Annex B form. `end` is the place in the file that follows it. A `spoiled` one is not all there."""

    data: bytes
    pts: int
    duration: int
    keyframe: bool
    end: int = 0
    spoiled: bool = False


class PacketWriter:
    def __init__(self, path: Path, size: Size, options: dict[str, str] | None = None) -> None:
        self._container = av.open(str(path), "w", format="mp4", options=options)
        self._stream = self._container.add_mux_stream("h264", width=size[0], height=size[1])
        self._stream.time_base = TIME_BASE

    def write(self, sample: Sample) -> None:
        packet = av.Packet(sample.data)
        packet.stream, packet.time_base, packet.is_keyframe = self._stream, TIME_BASE, sample.keyframe
        packet.pts = packet.dts = sample.pts
        packet.duration = sample.duration
        self._container.mux(packet)

    def close(self) -> None:
        self._container.close()


def surviving_samples(path: Path) -> Iterator[Sample]:
    """Every frame of which something is left, in order, from the first keyframe on."""
    if not path.stat().st_size:
        return
    last_pts = -1
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        for start in [found.start() - 4 for found in FRAGMENT.finditer(content)]:
            with suppress(struct.error, KeyError):  # the fragment's own table is cut or garbled
                for sample in _samples(content, start):
                    if sample.pts > last_pts and (sample.keyframe or last_pts >= 0):
                        last_pts = sample.pts
                        yield sample


def _samples(content: mmap.mmap, start: int) -> Iterator[Sample]:
    """ISO 14496-12, 8.8: a fragment's defaults, its first time, and a row for each of its frames."""
    traf = _boxes(
        _boxes(content[start + 8 : start + min(int.from_bytes(content[start : start + 4]), 1 << 20)])[b"traf"]
    )
    defaults = _fields(traf[b"tfhd"], 8, int.from_bytes(traf[b"tfhd"][1:4]), (0x2, 0x8, 0x10))
    pts, table = int.from_bytes(traf[b"tfdt"][4:]), traf[b"trun"]
    flags, count, offset = struct.unpack_from(">IIi", table)
    row, place = 16 if flags & 0x4 else 12, start + offset
    for _ in range(min(count, 10_000)):
        own = _fields(table, row, flags, (0x100, 0x200, 0x400, 0x800))
        duration, size = own.get(0x100) or defaults[0x8], own.get(0x200) or defaults[0x10]
        units, whole = _units(content[place : place + size])
        if units and place + size <= len(content):
            keyframe = any(unit[0] & 0x1F == IDR_SLICE for unit in units)
            yield Sample(
                b"".join(b"\0\0\0\1" + unit for unit in units), pts, duration, keyframe, place + size, not whole
            )
        row, place, pts = row + 4 * len(own), place + size, pts + duration


def _boxes(content: bytes) -> dict[bytes, bytes]:
    boxes, place = {}, 0
    while (size := int.from_bytes(content[place : place + 4])) >= 8:
        boxes[content[place + 4 : place + 8]] = content[place + 8 : place + size]
        place += size
    return boxes


def _fields(box: bytes, place: int, flags: int, bits: tuple[int, ...]) -> dict[int, int]:
    present = [bit for bit in bits if flags & bit]
    return dict(zip(present, struct.unpack_from(f">{len(present)}I", box, place), strict=True))


def _units(sample: bytes) -> tuple[list[bytes], bool]:
    """The frame's NAL units up to any hole, and whether it has none. H.264 never has three zero bytes in a unit."""
    units, place = [], 0
    while place < len(sample):
        length = int.from_bytes(sample[place : place + 4])
        unit = sample[place + 4 : place + 4 + length].partition(b"\0\0\0")[0]
        units += [unit] * bool(unit)
        if not 0 < length == len(unit):
            return units, False
        place += 4 + length
    return units, True
