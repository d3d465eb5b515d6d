"""Trains the depth network: python -m signcam.trackers.hands.depth DATA_DIR

It learns the depth that the hand tracker gives, on the sets whose terms allow training: How2Sign (Duarte et al.,
2021; CC BY-NC 4.0), DPAN's word clips (MIT), Intel's sample-videos (CC BY 4.0) and WLASL (Li et al., 2020; C-UDA 1.0).
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import click
import numpy as np
from sklearn.neural_network import MLPRegressor

from signcam.core.values import Array, Hand
from signcam.media.decoding import read_frames
from signcam.trackers.hands import HandTracker
from signcam.trackers.hands.depth import WEIGHTS, features

SETS = ("signing/how2sign", "signing/dpan_words", "more_signing/intel_signs", "more_signing/wlasl")
FRAMES_A_CLIP = 120
LAYERS = (192, 192, 96)
PASSES, AVERAGED_PASSES = 50, 15


def measured_hands(data: Path) -> Iterator[Hand]:
    for video in sorted(video for folder in SETS for video in (data / folder).glob("*.mp4")):
        tracker = HandTracker()
        with closing(read_frames(video)) as frames:
            for frame in islice(frames, FRAMES_A_CLIP):
                hands = tracker.update(frame.image, frame.time)
                yield from (hand for hand in hands if hand.measured and hand.confidence > 0.9)


def varied(landmarks: Array, sides: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Inputs and targets, with each hand mirrored or not, turned a little, shaken, and perhaps of unknown side."""
    count = len(landmarks)
    mirror = rng.choice([-1, 1], count)
    points = landmarks[..., 0] * mirror[:, None] + 1j * landmarks[..., 1]
    points *= np.exp(1j * rng.normal(0, 0.25, (count, 1)))
    xy = np.stack([points.real, points.imag], axis=2)
    xy += rng.normal(0, 0.03, xy.shape) * points.std(axis=1)[:, None, None]
    inputs, sizes = features(xy, sides * mirror * (rng.random(count) < 0.6))
    return inputs, (landmarks[:, 1:, 2] / sizes[:, None]).astype(np.float32)


def train(hands: list[Hand]) -> list[Array]:
    landmarks = np.array([hand.landmarks for hand in hands])
    sides = np.array([1 if hand.right else -1 for hand in hands])
    rng = np.random.default_rng(0)
    network = MLPRegressor(hidden_layer_sizes=LAYERS, batch_size=128, alpha=1e-3, random_state=0)
    history = []
    for _ in range(PASSES):
        network.partial_fit(*varied(landmarks, sides, rng))
        history.append([np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)])
    return [np.mean(layer, axis=0).astype(np.float16) for layer in zip(*history[-AVERAGED_PASSES:], strict=True)]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    if not (hands := list(measured_hands(data))):
        raise click.ClickException(f"No hands were found in {', '.join(SETS)} under {data}.")
    np.savez_compressed(WEIGHTS, *train(hands))


if __name__ == "__main__":
    main()
