"""The angles: against the face mesh on every frame, under a tilted camera, noise and a hand, and on photographs."""

import csv
from itertools import islice

import cv2
import numpy as np
from head_footage import parser, print_header, print_row

from signcam.media.decoding import Frame, read_frames
from signcam.trackers.head import HeadTracker, head_from_mesh
from signcam.trackers.head.building.assembly import build_model
from signcam.trackers.head.building.pictures import read_pictures, true_poses
from signcam.trackers.head.faces import patch_around
from signcam.trackers.head.mesh import MeshFitter

FRAMES = 240
# Where the cover lies and how large it is, in the head box's widths and heights.
COVERS = {
    "left": (-0.4, 0.1, 0.8, 1),
    "right": (0.4, 0.1, 0.8, 1),
    "low": (0, 0.45, 1.1, 0.7),
    "high": (0, -0.4, 1.1, 0.7),
}


def signer_clips(data):
    """The largest file of each signer."""
    with (data / "signing" / "index.csv").open() as index:
        files = {data / "signing" / row["file"]: row["signer"] for row in csv.DictReader(index)}
    return {files[path]: path for path in sorted(files, key=lambda path: path.stat().st_size)}


def heads_in(frames):
    tracker = HeadTracker()
    return [tracker.update(frame.image, frame.time) for frame in frames]


def angles(heads):
    return np.array([(head.yaw, head.pitch, head.roll) if head else [np.nan] * 3 for head in heads])


def meshes_in(frames, box):
    """As MediaPipe does it: each crop comes from the last frame's points."""
    fit, meshes = MeshFitter(), []
    for frame in frames:
        held = meshes and meshes[-1].odds > 0
        meshes.append(fit(frame.image, (meshes[-1] if held else fit(frame.image, patch_around(box, 1.5))).patch))
    return meshes


def plain_angles(points):
    """Axes through the eye corners and cheeks, and from forehead to chin, with no other correction."""
    across, down = points[[263, 454]].sum(axis=0) - points[[33, 234]].sum(axis=0), points[152] - points[10]
    back = np.cross(across := across / np.linalg.norm(across), down)
    down = np.cross(back, across)
    return np.degrees([-np.arcsin(across[2]), np.arctan2(-down[2], back[2]), np.arctan2(across[1], across[0])])


def tilted(frames, box, degrees=20):
    matrix = cv2.getRotationMatrix2D(box.centre.tolist(), -degrees, 1)
    return (Frame(cv2.warpAffine(frame.image, matrix, frame.image.shape[1::-1]), frame.time) for frame in frames)


def still(image):
    noise = np.random.default_rng(0).normal(0, 4, (len(image) + 60, *image.shape[1:])).astype(np.int16)
    return (Frame(cv2.add(image, noise[n : n + len(image)], dtype=cv2.CV_8U), n / 30) for n in range(60))


def covered(frames, heads, cover):
    """A blob of the face's own colour rises over half the face in a quarter of a second, and stays."""
    for frame, head in zip(frames, heads, strict=True):
        box, below = head.box, np.interp(frame.time - frames[0].time, (0.5, 0.75), (1.5, 0))
        centre = box.centre + np.add(cover[:2], (cover[0] * below * 2, below * np.sign(cover[1]))) * box[2:]
        colour = cv2.mean(cv2.getRectSubPix(frame.image, (8, 8), box.centre.tolist()))
        shape = centre.tolist(), np.multiply(cover[2:], box[2:]).tolist(), 0
        yield Frame(cv2.ellipse(frame.image.copy(), shape, colour, cv2.FILLED), frame.time)


def cell(values):
    return " / ".join(f"{value:.1f}" for value in values)


def error(these, those):
    return np.nanmean(np.abs(these - those), axis=0)


def on_signers(data):
    print_header(
        "Yaw / pitch / roll, degrees",
        "From the mesh",
        "Tilted 20°",
        "Jitter",
        "Half covered",
        "The mesh, covered",
        "No depth",
    )
    for signer, path in sorted(signer_clips(data).items()):
        frames = list(islice(read_frames(path), FRAMES))
        heads = heads_in(frames)
        own, box, meshes = angles(heads), heads[0].box, meshes_in(frames, heads[0].box)
        plain = np.array([plain_angles(mesh.points) for mesh in meshes])
        thrown, mesh_thrown = [], []
        for cover in COVERS.values():
            hidden = list(covered(frames[:54], heads[:54], cover))
            thrown.append(error(angles(heads_in(hidden))[24:], own[24:54]))
            mesh_thrown.append(error([plain_angles(mesh.points) for mesh in meshes_in(hidden, box)[24:]], plain[24:54]))
        flat, deep = (angles(head_from_mesh(mesh.points * (1, 1, depth)) for mesh in meshes) for depth in (0, 1))
        print_row(
            signer,
            cell(error(own, plain)),
            cell(np.nanmean(angles(heads_in(tilted(frames[:60], box))) - own[:60], axis=0)),
            cell(angles(heads_in(still(frames[0].image))).std(axis=0)),
            cell(np.mean(thrown, axis=0)),
            cell(np.mean(mesh_thrown, axis=0)),
            cell(error(flat, deep)),
        )


def on_nods(data):
    """Played at up to three times their speed, the nods and shakes last as little as a fifth of a second."""
    print_header("Clip", "Speed", "Share of the mesh's swing", "Error, degrees")
    for name, axis in ("nods", 1), ("shakes", 0):
        clip = list(read_frames(data / "nods" / f"{name}.mp4"))
        for speed in 1, 3:
            frames = [Frame(frame.image, index / 30) for index, frame in enumerate(clip[::speed])]
            heads = heads_in(frames)
            own = angles(heads)[:, axis]
            plain = np.array([plain_angles(mesh.points)[axis] for mesh in meshes_in(frames, heads[0].box)])
            swings = [series[3:] - series[:-3] for series in (plain, own)]
            print_row(name, f"×{speed}", f"{np.polyfit(*swings, 1)[0]:.0%}", f"{error(own, plain):.1f}")


def on_photographs(data):
    """Pictures of five people, each seen alone, with a model built from the other ten."""
    pictures = read_pictures(data / "poses")
    others = [picture for picture in pictures if picture.person % 3]
    tracker = HeadTracker(model=build_model(others, pose_scenes=40_000, outline_scenes=1000))
    rows = [row for row, picture in enumerate(pictures) if not picture.person % 3][::2]
    truths, pictures, heads = true_poses(pictures)[rows], [pictures[row] for row in rows], []
    for picture in pictures:
        tracker.reset()
        heads.append(tracker.update(picture.image, 0.0))
    seen = angles(heads)[:, :2]
    pans = np.abs([picture.pose[0] for picture in pictures])
    print_header("Pan label", "Pictures with an answer", "Yaw / pitch error, degrees")
    for title, rows in ("0° to 45°", pans <= 45), ("60° to 90°", pans > 45):
        print_row(title, f"{np.isfinite(seen[rows]).mean():.1%}", cell(error(seen[rows], truths[rows])))


if __name__ == "__main__":
    parts = {"signers": on_signers, "nods": on_nods, "photographs": on_photographs}
    arguments = parser(__doc__)
    arguments.add_argument("part", choices=parts)
    options = arguments.parse_args()
    parts[options.part](options.data)
