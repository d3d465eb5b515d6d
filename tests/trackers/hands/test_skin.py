import numpy as np
import pytest

from signcam.trackers import Box, Head
from signcam.trackers.hands.skin import Skin

LIGHT, BROWN, DARK, MASK, GREY = (190, 205, 240), (70, 105, 150), (30, 42, 62), (220, 190, 130), (120, 120, 120)


def sampled(face, light=(1, 1, 1)):
    image, skin = np.full((256, 256, 3), 150.0), Skin()
    image[40:90, 40:80] = face
    image = (image * light).astype(np.uint8)
    skin.sample(image, 0, Head(Box(40, 40, 40, 50), 0, 0, 1))
    return image, skin


@pytest.mark.parametrize("face", [LIGHT, BROWN, DARK, MASK, GREY])
def test_white_light_is_left_alone_whatever_the_face(face):
    image, skin = sampled(face)
    assert skin.in_white_light(image) is image


@pytest.mark.parametrize("face", [LIGHT, BROWN, DARK])
def test_in_blue_light_skin_is_known_and_made_red_again(face):
    image, skin = sampled(face, (1, 0.8, 0.5))
    assert skin.matches(image)[60, 60] > skin.matches(image // np.uint8([2, 1, 2]))[60, 60]
    blue, green, red = skin.in_white_light(image)[60, 60]
    assert red > max(green, blue)
