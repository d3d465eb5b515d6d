import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.stream.sources.demo import demo_head_box, demo_picture
from signcam.trackers.detector import FAR_FACES, NEAR_FACES, PALMS, Detector
from signcam.trackers.network import Patch

patches = st.builds(Patch, st.floats(90, 110), st.floats(90, 110), st.floats(80, 160), st.floats(-4, 4), st.booleans())


@given(patches)
def test_a_crop_shows_a_spot_where_the_patch_maps_it(patch):
    image = np.zeros((200, 200), np.uint8)
    image[85:95, 105:115] = 255
    crop = patch.crop(image, 128).astype(float)
    rows, columns = np.mgrid[:128, :128] + 0.5
    spot = np.array([(crop * columns).sum(), (crop * rows).sum()]) / crop.sum()
    assert patch.to_picture(spot, 128) == pytest.approx([110, 90], abs=0.2)
    assert patch.to_crop(np.array([110, 90]), 128) == pytest.approx(spot, abs=0.3)


def test_a_mirrored_patch_is_the_plain_one_flipped():
    image = np.random.default_rng(0).integers(256, size=(64, 64), dtype=np.uint8)
    assert np.array_equal(Patch(32, 32, 32, mirrored=True).crop(image, 32), image[16:48, 16:48][:, ::-1])


@pytest.mark.parametrize(("model", "patch"), [(FAR_FACES, None), (NEAR_FACES, Patch(470, 150, 300, 0.2))])
def test_one_face_is_found_once(model, patch):
    (face,) = Detector(model).find(demo_picture(0), patch)
    assert face.box.centre == pytest.approx(demo_head_box(0).centre, abs=25)


def test_a_blank_picture_has_no_palms():
    assert Detector(PALMS).find(np.zeros((90, 160, 3), np.uint8)) == []


def test_loading_a_model_is_silent_and_leaves_stderr_working():
    script = (
        "import sys; from signcam.trackers.detector import *; Detector(PALMS); Detector(PALMS); sys.stderr.write('ok')"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr == "ok"
