"""Reads a `.pose` file as results without scores, a piece at a time."""

import mmap
import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import PoseHeader
from pose_format.utils.reader import BufferReader

from signcam.analysis.observer import HeadBox
from signcam.analysis.results import Person, Result
from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box, Hand, Head
from signcam.media.decoding import check_file
from signcam.sessions.formats.pose.body import BODY, FACE, FACE_POINTS, LEFT_HAND, RIGHT_HAND, head_from_body
from signcam.trackers.hands.depth import guess_depth
from signcam.trackers.head import head_from_mesh

PIECE_FRAMES = 2000
MESH_POINTS = 468
USUAL_HAND_PIXELS = 150
_DAMAGE = struct.error, ValueError, TypeError, IndexError, EOFError, NotImplementedError, ZeroDivisionError, MemoryError


class PoseFile:
    """People are numbered in the file's order. Their hands have no contour, and neither is dominant yet."""

    def __init__(self, path: Path, name: str) -> None:
        check_file(path, name)
        self._path, self._name = path, name
        header, body = self._read(0, 1)
        self._fps, self.size = float(body.fps), (header.dimensions.width, header.dimensions.height)
        self._places, first = {}, 0
        for component in header.components:
            self._places[component.name] = {point: first + place for place, point in enumerate(component.points)}
            first += len(component.points)
        if not any(len(self._places.get(hand, ())) == 21 for hand in (LEFT_HAND, RIGHT_HAND)):
            raise SigncamError(f"{name} has no {RIGHT_HAND}; signcam reads the landmarks of MediaPipe Holistic.")
        if not (0 < self._fps <= 1000 and len(body.data)):
            raise SigncamError(f"{name} has no frames, or no frame rate.")
        self._faces: dict[tuple[int, int], tuple[Array, Array]] = {}  # they cost most, and a file is read twice
        self._scale = self._pixels_per_unit()

    def person_in(self, head_box: HeadBox | None) -> int | None:
        """The person whose head is nearest to the box in the first frame."""
        if head_box is None:
            return None
        heads = {number: each.head.box for number, each in next(self.results()).people.items() if each.head}
        return min(heads, key=lambda number: np.linalg.norm(heads[number].centre - Box(*head_box).centre), default=None)

    def results(self) -> Iterator[Result]:
        frame, angles = 0, dict[int, Head]()
        for points, sure in self._pieces():
            people: list[Any] = [
                (
                    self._heads(points[:, slot], sure[:, slot], angles, slot, frame),
                    *self._hands(points[:, slot], sure[:, slot]),
                )
                for slot in range(points.shape[1])
            ]
            for row in range(len(points)):
                time = round(frame / self._fps, 6)
                seen = {
                    number: Person(time, heads[row], tuple(filter(None, (right[row], left[row]))), None, number)
                    for number, (heads, left, right) in enumerate(people, 1)
                }
                yield Result.of(frame, time, seen, 1)
                frame += 1

    def _pieces(self) -> Iterator[tuple[Array, Array]]:
        """Points as frame × person × point × 3, and the confidence of each, which is 0 where one is missing."""
        first = 0
        while True:  # one frame too many shows whether there are more
            body = self._read(first, first + PIECE_FRAMES + 1)[1]
            data, sure = np.asarray(body.data.data[:PIECE_FRAMES]), body.confidence[:PIECE_FRAMES]
            points = np.zeros((*data.shape[:3], 3), np.float32)
            points[..., : data.shape[3]] = data[..., :3]
            sure = np.where(np.isfinite(points[..., :2]).all(axis=-1) & (sure > 0), sure, 0)
            yield np.nan_to_num(points, nan=0, posinf=0, neginf=0), sure
            if len(body.data) <= PIECE_FRAMES:
                return
            first += PIECE_FRAMES

    def _read(self, first: int, stop: int) -> tuple[Any, Any]:
        try:
            with self._path.open("rb") as file:
                reader = BufferReader(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            header = PoseHeader.read(reader)
            return header, NumPyPoseBody.read(header, reader, start_frame=first, end_frame=stop)
        except _DAMAGE:
            raise SigncamError(f"{self._name} is not a .pose file, or is cut short.") from None

    def _pixels_per_unit(self) -> float:
        """1, unless the file was normalised."""
        for points, sure in self._pieces():
            for places in (list(self._places.get(hand, {}).values()) for hand in (RIGHT_HAND, LEFT_HAND)):
                if len(places) == 21 and len(hands := points[:, :, places, :2][(sure[:, :, places] > 0).all(axis=-1)]):
                    extent = float(np.median(np.ptp(hands, axis=1).max(axis=1)))
                    return USUAL_HAND_PIXELS / extent if 0 < extent < 3 else 1.0
        return 1.0

    def _part(self, points: Array, sure: Array, places: list[int]) -> tuple[Array, Array]:
        """The frames that have all of these points, and the points in pixels. Holistic's depth is in picture widths."""
        rows = np.flatnonzero((sure[:, places] > 0).all(axis=1))
        part = points[rows[:, None], places]
        spread = np.ptp(part[..., 0], axis=1) + np.ptp(part[..., 1], axis=1)
        rows, part = rows[spread > 0], part[spread > 0]
        if len(rows) and (depth := np.median(np.ptp(part[..., 2], axis=1))):
            in_widths = depth < 0.01 * self._scale * np.median(spread[spread > 0])
            part[..., 2] *= (self.size[0] if self._scale == 1 else self._scale) if in_widths else 1
        part[..., :2] *= self._scale
        return rows, part

    def _hands(self, points: Array, sure: Array) -> Iterator[list[Hand | None]]:
        """The left hand in each frame, and then the right.

        Only signcam's own files keep their depth: Holistic's is further from what the models know than a guess is.
        """
        own = self._places.get(FACE, {}).keys() == FACE_POINTS.keys()
        for name, right in (LEFT_HAND, False), (RIGHT_HAND, True):
            hands: list[Hand | None] = [None] * len(points)
            if len(places := list(self._places.get(name, {}).values())) == 21:
                rows, part = self._part(points, sure, places)
                part[..., 2] = part[..., 2] - part[:, :1, 2] if own else 0
                if (flat := ~part[..., 2].any(axis=1)).any():
                    part[flat, :, 2] = guess_depth(part[flat, :, :2], right)
                for row, landmarks, confidence in zip(rows.tolist(), part, sure[rows, places[0]].tolist(), strict=True):
                    hands[row] = Hand(landmarks, right, False, min(confidence, 1.0))
            yield hands

    def _heads(self, points: Array, sure: Array, angles: dict[int, Head], slot: int, first: int) -> list[Head | None]:
        """From the face, or else from the body. That is rougher, so it keeps the angles that the face last gave."""
        heads: list[Head | None] = [None] * len(points)
        if len(places := list(self._places.get(FACE, {}).values())) >= MESH_POINTS:
            if (first, slot) not in self._faces:
                rows, meshes = self._part(points, sure, places[:MESH_POINTS])
                fits = [
                    (*head.box, head.yaw, head.pitch, head.confidence, head.roll)
                    for head in map(head_from_mesh, meshes)
                ]
                self._faces[first, slot] = rows, np.array(fits)
            for row, fit in zip(*(each.tolist() for each in self._faces[first, slot]), strict=True):
                heads[row] = Head(Box(*fit[:4]), *fit[4:])
        body, rough = self._places.get(BODY, {}), {}
        if {"NOSE", "LEFT_EAR", "RIGHT_EAR"} <= body.keys():
            rows, part = self._part(points, sure, [body["NOSE"], body["LEFT_EAR"], body["RIGHT_EAR"]])
            rough = dict(zip(rows.tolist(), (part[..., 0] + 1j * part[..., 1]).tolist(), strict=True))
        for row, head in enumerate(heads):
            if head:
                angles[slot] = head
            elif row in rough and (head := head_from_body(*rough[row])):
                heads[row] = replace(angles[slot], box=head.box) if slot in angles else head
        return heads
