"""Puts a head model together from pose pictures."""

import cv2
import numpy as np

from signcam.core.values import Array
from signcam.trackers.head.building.networks import learn_depth, learn_outline, learn_pose
from signcam.trackers.head.building.nuisance import learn_nuisance
from signcam.trackers.head.building.pictures import HEAD_SHARE, PosePicture
from signcam.trackers.head.building.selection import choose_filters, face_patches, other_patches, responses_of
from signcam.trackers.head.building.synthesis import Clutter
from signcam.trackers.head.descriptors import describe_box, generic, unit
from signcam.trackers.head.manifold import Manifold, grid_adjacency
from signcam.trackers.head.model import HeadModel

SEEDS = 100


def build_model(pictures: list[PosePicture], pose_scenes: int = 100_000, outline_scenes: int = 400_000) -> HeadModel:
    """The same pictures always give the same model."""
    random = np.random.default_rng(0)
    clutter = Clutter(random, sheets=min(300, outline_scenes // 100))
    others = other_patches(pictures, clutter, random)
    filters = choose_filters(pictures, others)

    # Every picture counts again in a mirror, which doubles the people and makes left and right alike.
    labels = np.array([picture.pose for picture in pictures] + [(-p.pose[0], p.pose[1]) for p in pictures])
    poses, pose_of = np.unique(labels, axis=0, return_inverse=True)
    poses = poses * HEAD_SHARE
    sparse = responses_of(face_patches(pictures), filters)
    dense = [describe_box(picture.image, picture.head) for picture in pictures] + list(map(_mirrored, pictures))

    def means(rows: Array) -> Array:
        return np.array([rows[pose_of == index].mean(axis=0) for index in range(len(poses))])

    return HeadModel(
        filters=filters,
        faces=random.choice(sparse[np.abs(labels).max(axis=1) <= 45], SEEDS),
        others=random.choice(responses_of(others, filters), SEEDS),
        sparse=Manifold(poses, grid_adjacency(poses), means(sparse)),
        dense=Manifold(poses, grid_adjacency(poses), unit(means(generic(np.array(dense))))),
        pose=learn_pose(pictures, poses, clutter, random, pose_scenes),
        outline=learn_outline(pictures, clutter, random, outline_scenes),
        depth=learn_depth(pictures),
        nuisance=learn_nuisance(pictures),
    )


def _mirrored(picture: PosePicture) -> Array:
    head = picture.head
    return describe_box(cv2.flip(picture.image, 1), head._replace(x=picture.image.shape[1] - head.x - head.width))
