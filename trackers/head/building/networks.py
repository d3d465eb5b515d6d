"""Trains the small networks: one fits a box to a head's outline, one reads the pose, and one gives a face depth."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box
from signcam.trackers.detector import Detection
from signcam.trackers.head.angles import flat_features
from signcam.trackers.head.building.pictures import PosePicture, true_poses
from signcam.trackers.head.building.synthesis import Clutter, Cutout, finished, outline_scene, placing
from signcam.trackers.head.descriptors import outline_features, pose_features
from signcam.trackers.head.geometry import moved, size_of
from signcam.trackers.head.model import Perceptron

BATCH = 256
POSE_SCENE_PIXELS = 64
POSE_SPREAD_DEGREES = 8
DEPTH_RIDGE = 2e-5
MIRRORED_POINTS = [1, 0, 2, 3, 5, 4]


def learn_outline(pictures: list[PosePicture], clutter: Clutter, random: Generator, scenes: int) -> Perceptron:
    """Outputs: the change to the head's box, the log odds that there is a head, and the log of the likely error."""
    cutouts = [cutout for picture in pictures if (cutout := Cutout.of(picture, 0.2)).outline]

    def example() -> tuple[Array, Array]:
        present = random.random() < 0.85
        scene, change = outline_scene(cutouts[random.integers(len(cutouts))], clutter, random, present)
        return outline_features(scene), np.r_[change, present]

    def slope(outputs: Array, truth: Array) -> Array:
        errors, present = outputs[:, :4] - truth[:, :4], truth[:, 4]
        box = (20 * errors).clip(-1, 1) * [1, 1, 0.7, 0.7] * present[:, None]  # Huber's loss
        presence = 0.25 * (1 + np.tanh(outputs[:, 4] / 2)) - 0.5 * present
        spread = 0.3 * (1 - 10 * np.abs(errors[:, :2]).mean(axis=1) / np.exp(outputs[:, 5])).clip(-3, 1) * present
        return np.c_[box, presence, spread]

    return _train(example, scenes, (256, 128, 6), slope, random)


def learn_pose(
    pictures: list[PosePicture], poses: Array, clutter: Clutter, random: Generator, scenes: int
) -> Perceptron:
    """Outputs: a log weight for each of the manifold's poses."""
    cutouts, truths = [Cutout.of(picture, 0.4) for picture in pictures], true_poses(pictures)

    def example() -> tuple[Array, Array]:
        index = random.integers(len(pictures))
        features, side = _pose_example(pictures[index], cutouts[index], clutter, random)
        pose = truths[index] * [side, 1]
        return features, _softmax(-((poses - pose) ** 2).sum(axis=1) / (2 * POSE_SPREAD_DEGREES**2))

    return _train(example, scenes, (128, 128, len(poses)), lambda outputs, truth: _softmax(outputs) - truth, random)


def learn_depth(pictures: list[PosePicture]) -> Perceptron:
    """A ridge regression. Outputs: the depth of each point of the mesh, in the units of `flat_features`."""
    meshes = [picture.mesh.points for picture in pictures if picture.mesh]
    if not meshes:
        raise SigncamError("The face mesh fits none of the pictures.")
    features, spreads = zip(*map(flat_features, meshes), strict=True)
    inputs = np.c_[np.array(features), np.ones(len(meshes))]
    depths = np.array([points[:, 2] - points[:, 2].mean() for points in meshes]) / np.array(spreads)[:, None]
    ridge = DEPTH_RIDGE * len(meshes) * np.eye(inputs.shape[1])
    return Perceptron((np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ depths),))


def _pose_example(picture: PosePicture, cutout: Cutout, clutter: Clutter, random: Generator) -> tuple[Array, int]:
    """The features, and -1 if the picture was mirrored."""
    pixels, side = POSE_SCENE_PIXELS, random.choice([-1, 1])
    face = picture.face if random.random() < 0.8 else None
    # Without a detection, the box may be the tracker's guess or a tight one that the user gave.
    head = picture.head if face or random.random() < 0.7 else picture.labelled
    slack = 0.035 if face else 0.08
    head = moved(head, (*random.normal(0, slack, 2), *[random.normal(0, 1.3 * slack)] * 2))
    zoom = pixels / 1.5 / size_of(head)
    stretch = zoom * np.exp(random.normal(0, 0.03, 2)) * [side, 1]
    matrix = placing(head, np.full(2, pixels / 2), stretch, random.normal(0, 0.1))
    image, mask = cutout.warped(matrix, pixels, random)
    scene = finished(
        image, mask, clutter.patch(pixels) if cutout.outline and random.random() < 0.8 else image, clutter, random
    )
    if face:
        points = face.points + random.normal(0, 0.012 * face.box.width, face.points.shape)
        points = (points if side > 0 else points[MIRRORED_POINTS]) @ matrix[:, :2].T
        face = Detection(Box(0, 0, face.box.width * zoom, face.box.height * zoom), points, face.score)
    middle = Box.around((pixels / 2, pixels / 2), pixels / 1.5, pixels / 1.5)
    return pose_features(scene, middle, face), side


def _softmax(values: Array) -> Array:
    weights = np.exp(values - values.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def _train(
    example: Callable[[], tuple[Array, Array]],
    count: int,
    widths: tuple[int, ...],
    slope: Callable[[Array, Array], Array],
    random: Generator,
    epochs: int = 10,
) -> Perceptron:
    """AdamW. `slope` is the loss's derivative by the outputs; scikit-learn's networks take no loss of one's own."""
    inputs, truths = (np.empty((count, len(part)), np.float32) for part in example())
    for row in range(count):
        inputs[row], truths[row] = example()
    shapes = pairwise((inputs.shape[1], *widths))
    layers = [random.normal(0, fan**-0.5, (fan + 1, width)).astype(np.float32) for fan, width in shapes]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = [batch for _ in range(epochs) for batch in np.array_split(random.permutation(count), count // BATCH)]
    for step, batch in enumerate(batches):
        values = [inputs[batch]]
        for layer in layers[:-1]:
            values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
        back = (slope(Perceptron((layers[-1],))(values[-1]), truths[batch]) / len(batch)).astype(np.float32)
        rate = 3e-3 * min((step + 1) / 100, 1 - step / len(batches))
        for depth, layer in reversed(list(enumerate(layers))):
            change = np.vstack([values[depth].T @ back, back.sum(axis=0)])
            if depth:
                back = (back @ layer[:-1].T) * (values[depth] > 0)
            means[depth] += 0.1 * (change - means[depth])
            squares[depth] += 0.01 * (change * change - squares[depth])
            layer -= rate * (means[depth] / (np.sqrt(squares[depth]) + 1e-8) + 0.2 * layer)
    return Perceptron(tuple(layers))
