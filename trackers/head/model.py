"""What the head tracker learned from pictures of poses, kept as plain arrays."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array
from signcam.trackers.head.manifold import Manifold, grid_adjacency

FORMAT_VERSION = 2
SHIPPED = Path(__file__).with_name("model.npz")


@dataclass(frozen=True, eq=False)
class Perceptron:
    """Each layer is a matrix whose last row is its bias."""

    layers: tuple[Array, ...]

    def __call__(self, values: Array) -> Array:
        for layer in self.layers[:-1]:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        return values @ self.layers[-1][:-1] + self.layers[-1][-1]


@dataclass(frozen=True, eq=False)
class HeadModel:
    """`filters` are the paper's twenty, the vertical view first. `faces` and `others` seed its training set.

    The two manifolds have the same poses: `sparse` holds the twenty responses, and `dense` holds dense maps.
    """

    filters: Array
    faces: Array
    others: Array
    sparse: Manifold
    dense: Manifold
    pose: Perceptron
    outline: Perceptron
    depth: Perceptron
    nuisance: Array

    def save(self, path: Path) -> None:
        arrays = {"filters": self.filters, "faces": self.faces, "others": self.others, "poses": self.dense.poses}
        arrays |= {"sparse": self.sparse.points, "dense": self.dense.points, "nuisance": self.nuisance}
        for name, network in ("pose", self.pose), ("outline", self.outline), ("depth", self.depth):
            arrays |= {f"{name}_{depth}": layer for depth, layer in enumerate(network.layers)}
        halves = {name: array.astype(np.float16) for name, array in arrays.items()}
        with path.open("wb") as file:
            np.savez(file, allow_pickle=False, version=FORMAT_VERSION, **halves)

    @classmethod
    def load(cls, path: Path) -> "HeadModel":
        with np.load(path) as file:
            arrays = {name: file[name].astype(np.float32) for name in file}
        if arrays.get("version") != FORMAT_VERSION:
            raise SigncamError(f"{path} is not a head model that this release of signcam can read.")
        poses = arrays["poses"]
        sparse, dense = (Manifold(poses, grid_adjacency(poses), arrays[name]) for name in ("sparse", "dense"))
        pose, outline, depth = (
            Perceptron(tuple(arrays[key] for key in sorted(arrays) if key.startswith(name)))
            for name in ("pose_", "outline_", "depth_")
        )
        return cls(
            arrays["filters"],
            arrays["faces"],
            arrays["others"],
            sparse,
            dense,
            pose,
            outline,
            depth,
            arrays["nuisance"],
        )


@cache
def shipped_model() -> HeadModel:
    return HeadModel.load(SHIPPED)
