"""Measures the face at a box: by the mesh where it fits, and by the detector and the pose network where it does not."""

import math
from dataclasses import dataclass, replace

import numpy as np

from signcam.core.values import Array, Box
from signcam.trackers.head.angles import mesh_angles, mesh_box
from signcam.trackers.head.faces import CLEAR_SCORE, SURE_SCORE, Faces
from signcam.trackers.head.geometry import apart, change_between, head_around, moved, size_of
from signcam.trackers.head.mesh import Mesh, eye_slope, patch_of
from signcam.trackers.head.pose import PoseReader
from signcam.trackers.network import Patch

HOLDS_ODDS, PLAIN_ODDS = 8.0, 12.0
PROFILE_DEGREES = 32, 52  # between these yaws of the mesh, which stops near 55°, the pose network takes over
RETRY_S = 0.7
OFFSET_GAIN = 0.4
MIN_MESH_PIXELS = 14
FIRST_REFITS = 2  # the mesh creeps for a few fits after the detector placed it, which would read as a turn
ROLL = 0.7  # the share of the head's roll by which the detector's crop is turned upright


@dataclass(frozen=True, eq=False)
class Reading:
    """`head` is the usual box, `others` are clear faces beside it, and `profile` is the network's share of angles."""

    head: Box
    angles: Array
    score: float
    mesh: Mesh | None
    profile: float
    others: tuple[Box, ...] = ()

    @property
    def clear(self) -> bool:
        return self.score >= CLEAR_SCORE

    @property
    def sure(self) -> bool:
        """No hand has scored this high."""
        return self.score >= SURE_SCORE

    @property
    def plain(self) -> bool:
        """Sharp, uncovered and not side on."""
        return self.mesh is not None and self.mesh.odds > PLAIN_ODDS and self.profile < 0.5


class FaceReader:
    def __init__(self, faces: Faces, pose: PoseReader, use_mesh: bool) -> None:
        self._faces, self._pose, self._use_mesh = faces, pose, use_mesh
        self._held: tuple[Patch, Box] | None = None
        self._failed_s, self._refits = -math.inf, FIRST_REFITS
        self._offset = np.zeros(4)  # from the detector's box to the mesh's, which differs from person to person

    @property
    def meshed(self) -> bool:
        """Whether the mesh fitted last time, and so spares the detector."""
        return self._held is not None

    def read(self, image: Array, head: Box, angles: Array, time_s: float) -> Reading | None:
        """The face nearest to this usual box, which was last seen at these angles."""
        if self._held:
            (patch, before), self._held = self._held, None
            zoom = size_of(head) / size_of(before)
            x, y = (head.centre + ((patch.x, patch.y) - before.centre) * zoom).tolist()
            if reading := self._by_mesh(image, Patch(x, y, patch.side * zoom, patch.angle_rad), time_s):
                return reading
        faces = self._faces.around(image, head, ROLL * math.radians(angles[2]))
        if not faces:
            return None
        face, found = faces[0], head_around(faces[0].box)
        beside = [other for other in faces[1:] if other.score > CLEAR_SCORE and apart(face.box, other.box) > 0.6]
        others = tuple(head_around(other.box) for other in beside)
        wait_s = RETRY_S if abs(angles[0]) > PROFILE_DEGREES[1] or face.score < CLEAR_SCORE else RETRY_S / 4
        worth_a_try = self._use_mesh and time_s - self._failed_s > wait_s and found.width > MIN_MESH_PIXELS
        if worth_a_try and (reading := self._by_mesh(image, patch_of(face), time_s)):
            self._offset += OFFSET_GAIN * (change_between(found, reading.head) - self._offset)
            return replace(reading, score=max(reading.score, face.score), others=others)
        pose = self._pose.read(image, found, 0.0, face)
        roll = math.degrees(eye_slope(face)) * float(np.interp(abs(pose[0]), PROFILE_DEGREES, (1, 0)))
        if abs(roll) > 10:
            pose = self._pose.read(image, found, roll, face)
        return Reading(moved(found, self._offset), np.append(pose, roll), face.score, None, 1.0, others)

    def expect(self, mesh: Mesh | None, head: Box) -> None:
        """Look for the next mesh where this one lay in this usual box."""
        self._held = (mesh.patch, head) if mesh else None

    def _by_mesh(self, image: Array, patch: Patch, time_s: float) -> Reading | None:
        mesh = self._faces.mesh(image, patch)
        if mesh.odds > 0 and not _alike(patch, mesh.patch):
            mesh = self._faces.mesh(image, mesh.patch)
        while self._refits and mesh.odds > HOLDS_ODDS:
            mesh, self._refits = self._faces.mesh(image, mesh.patch), self._refits - 1
        if mesh.odds < HOLDS_ODDS:
            self._failed_s = time_s
            return None
        angles = mesh_angles(mesh.points)
        head = mesh_box(mesh.points, angles)
        low, high = PROFILE_DEGREES
        profile = min(max((abs(angles[0]) - low) / (high - low), 0), 1)
        if profile:
            angles[2] *= 1 - profile / 2
            yaw, pitch = self._pose.read(image, head, angles[2], None).tolist()
            further = max(yaw, angles[0]) if angles[0] > 0 else min(yaw, angles[0])  # the mesh never overstates
            angles[:2] += profile * ((further, pitch) - angles[:2])
        return Reading(head, angles, min(SURE_SCORE + 0.02 * (mesh.odds - PLAIN_ODDS), 0.95), mesh, profile)


def _alike(patch: Patch, other: Patch) -> bool:
    shift = math.hypot(other.x - patch.x, other.y - patch.y) / patch.side
    return (
        shift < 0.06 and abs(math.log(other.side / patch.side)) < 0.12 and abs(other.angle_rad - patch.angle_rad) < 0.15
    )
