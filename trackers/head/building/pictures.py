"""Reads the Pointing'04 pictures, and cuts their heads from the wall behind them."""

import csv
import zipfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box
from signcam.trackers.detector import NEAR_FACES, Detection, Detector
from signcam.trackers.head.angles import mesh_angles
from signcam.trackers.head.faces import patch_around
from signcam.trackers.head.geometry import apart, head_around, square
from signcam.trackers.head.mesh import Mesh, MeshFitter, patch_of

LABELLED_TO_DETECTED = 1.26  # the set's boxes are tighter than the detector's
# The labels say where people looked. By the face mesh, heads made this share of the turn, and eyes the rest.
HEAD_SHARE = np.array([5 / 6, 8 / 15])
SOUND_ODDS, SOUND_PAN_DEGREES = 8, 45


@dataclass(frozen=True, eq=False)
class PosePicture:
    """`pose` is the set's pan and tilt."""

    image: Array
    person: int
    pose: tuple[float, float]
    labelled: Box
    face: Detection | None
    mesh: Mesh | None

    @property
    def head(self) -> Box:
        return head_around(self.face.box if self.face else square(self.labelled, LABELLED_TO_DETECTED))


def read_pictures(folder: Path) -> list[PosePicture]:
    """From `pointing04.zip` and `pointing04_labels.csv`, whose columns are file, person, tilt, pan, x, y, w and h."""
    detector, fit = Detector(NEAR_FACES), MeshFitter()
    pictures = []
    try:
        with zipfile.ZipFile(folder / "pointing04.zip") as archive, (folder / "pointing04_labels.csv").open() as labels:
            for row in csv.DictReader(labels):
                image = cv2.imdecode(np.frombuffer(archive.read(row["file"]), np.uint8), cv2.IMREAD_COLOR)
                if image is None:
                    raise ValueError(f"{row['file']} is not a picture")
                box = Box(*(float(row[name]) for name in "xywh"))
                faces = detector.find(image, patch_around(box, 3.4))
                face = faces[0] if faces and apart(box, faces[0].box) < 0.7 else None
                mesh = fit(image, fit(image, patch_of(face)).patch) if face else None
                pose = float(row["pan"]), float(row["tilt"])
                sound = mesh if mesh and mesh.odds > SOUND_ODDS else None
                pictures.append(PosePicture(image, int(row["person"]), pose, box, face, sound))
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise SigncamError(f"{folder} does not hold the Pointing'04 pictures and labels ({error}).") from None
    return pictures


def true_poses(pictures: list[PosePicture]) -> Array:
    """Each head's yaw and pitch: the mesh's where that is sound, or else the label's share and the person's bias."""
    poses = np.array([picture.pose for picture in pictures]) * HEAD_SHARE
    people = np.array([picture.person for picture in pictures])
    sound = np.array([bool(picture.mesh) and abs(picture.pose[0]) <= SOUND_PAN_DEGREES for picture in pictures])
    errors = (
        np.array([mesh_angles(picture.mesh.points)[:2] if picture.mesh else (0.0, 0.0) for picture in pictures]) - poses
    )
    for person in set(people[sound]):
        own = people == person
        poses[own] += np.where(sound[own, None], errors[own], np.median(errors[own & sound], axis=0))
    return poses


def silhouette(image: Array) -> Array:
    """255 on the person: whatever is darker or redder than the grey wall."""
    colour = cv2.cvtColor(cv2.blur(image, (5, 5)), cv2.COLOR_BGR2YCrCb).astype(np.float32)
    upper = colour[: len(image) // 2]
    wall = np.median(np.concatenate([upper[:, 8:20], upper[:, -20:-8]]).reshape(-1, 3), axis=0)
    mask = ((colour[..., 0] < 0.62 * wall[0]) | (colour[..., 1] > wall[1] + 5)).astype(np.uint8)
    mask[:, :8] = mask[:, -8:] = 0  # some pictures have a black rim
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((9, 5), np.uint8))
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    largest = sorted(outlines, key=cv2.contourArea)[-1:]
    return cv2.drawContours(np.zeros_like(mask), largest, -1, (255,), cv2.FILLED)


def outline_box(mask: Array, face: Box) -> Box | None:
    """The whole head with its hair, or None where the silhouette is cut off or has missed the face."""
    x, y, width, height = (max(int(number), 0) for number in face)
    top = int(mask.any(axis=1).argmax())
    tall = y + height - top
    columns = np.flatnonzero(mask[top : top + max(int(0.6 * tall), 1)].any(axis=0))
    if (
        not top
        or not 0.65 * len(columns) < tall < 1.7 * len(columns)
        or mask[y : y + height, x : x + width].mean() < 170
    ):
        return None
    return Box(columns[0], top, len(columns), max(tall, len(columns)))
