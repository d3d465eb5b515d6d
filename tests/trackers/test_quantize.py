import numpy as np
from ai_edge_litert.interpreter import Interpreter

from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.trackers import HandTracker, Head
from signcam.trackers.hands.landmarks import patch_of_hand
from signcam.trackers.model_files import model_bytes
from signcam.trackers.network import Network
from signcam.trackers.quantize import quantized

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
