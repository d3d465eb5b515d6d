from dataclasses import replace

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.trackers import HandTracker, Head
from signcam.trackers.detector import PALMS, Detector
from signcam.trackers.hands.landmarks import patch_of_hand
from signcam.trackers.model_files import model_bytes
from signcam.trackers.network import Network, Patch
from signcam.trackers.quantize import quantized, resized

MODEL = "hand_landmark_lite.tflite"


def test_most_weights_become_integers():
    tensors = Interpreter(model_content=quantized(model_bytes(MODEL))).get_tensor_details()
    kernels = [tensor for tensor in tensors if len(tensor["quantization_parameters"]["scales"]) > 1]
    assert sum(np.prod(kernel["shape"]) for kernel in kernels if kernel["dtype"] == np.int8) > 800_000


def test_landmarks_stay_within_a_hundredth_of_the_crop():
    exact, rounded = Network(MODEL), Network(quantized(model_bytes(MODEL)))
    tracker, gaps = HandTracker(), []
    for time in (1.1, 1.9, 3.4, 4.3, 7.3):
        image = demo_picture(time)
        hand = tracker.update(image, time, Head(demo_head_box(time), 0, 0, 1))[0]
        crop = patch_of_hand(hand.landmarks).crop(image, exact.size)
        gaps.append(np.linalg.norm((exact(crop)[0] - rounded(crop)[0]).reshape(21, 3)[:, :2], axis=1).mean())
    assert 0 < np.mean(gaps) < exact.size / 100


def test_a_detector_for_a_smaller_picture_finds_the_same_palm():
    small = replace(PALMS, file=resized(model_bytes(PALMS.file), 128), grids=((16, 2), (8, 6)))
    whole, quick = (Detector(model).find(demo_picture(1.1), Patch(480, 270, 540)) for model in (PALMS, small))
    assert min(np.linalg.norm(palm.box.centre - whole[0].box.centre) for palm in quick) < 0.3 * whole[0].box.width
