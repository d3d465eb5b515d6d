"""Guards the head tracker's figures on real footage. Each floor lies a little under what is measured."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from signcam.media.decoding import read_frames
from signcam.stream.offline.head_evaluation import find_footage, follow, score
from signcam.trackers import HeadTracker, PeopleTracker
from signcam.trackers.head import head_from_mesh
from signcam.trackers.head.faces import patch_around
from signcam.trackers.head.mesh import MeshFitter

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the footage is not beside the repository")


def frames_of(name, count, step=1):
    return list(islice(read_frames(DATA / name), 0, count, step))


def angles(heads):
    return np.array([(head.yaw, head.pitch, head.roll) for head in heads])


@pytest.mark.parametrize(("name", "least"), [("Sail", 0.9), ("Girl", 0.82), ("Surfer", 0.83)])
def test_dice(name, least):
    (clip,) = find_footage(DATA / "heads" / name)
    assert score(follow(HeadTracker(), clip), clip).overlap > least


def test_angles_keep_to_the_mesh_run_on_every_frame():
    tracker, fit, heads, meshed = HeadTracker(), MeshFitter(), [], []
    for frame in frames_of("bench/signing-720p.mp4", 100):
        heads.append(tracker.update(frame.image, frame.time))
        mesh = fit(frame.image, fit(frame.image, patch_around(heads[-1].box, 1.5)).patch)
        meshed.append(head_from_mesh(mesh.points))
    assert np.abs(angles(heads) - angles(meshed)).mean(axis=0).max() < 1.5
    assert angles(heads)[0] == pytest.approx((10.7, 3.3, 1.7), abs=3)  # by MediaPipe's axes


def test_two_people_in_profile_face_each_other_and_keep_their_numbers():
    tracker = PeopleTracker()
    seen = [tracker.update(frame.image, frame.time) for frame in frames_of("dialogues/unit3.mp4", 400, 2)]
    assert all(list(heads) == [1, 2] for heads in seen)
    left, right = sorted((1, 2), key=lambda number: seen[0][number].box.x)
    assert np.median([(-heads[left].yaw, heads[right].yaw) for heads in seen], axis=0).min() > 45


@pytest.mark.parametrize("fading", [1, 10], ids=["cut", "dissolve"])
def test_a_number_passes_to_no_stranger_and_is_given_back(fading):
    names = "signing/spelled_animals/alligator.mp4", "bench/signing-720p.mp4"
    one, other = ([cv2.resize(frame.image, (640, 360)) for frame in frames_of(name, 90, 2)] for name in names)
    fade = [cv2.addWeighted(one[20 + n], 1 - n / fading, other[n], n / fading, 0) for n in range(fading)]
    tracker = PeopleTracker()
    seen = [tracker.update(image, n / 15) for n, image in enumerate(one[:20] + fade + other[10:40] + one[30:40])]
    assert [list(seen[n]) for n in (19, -11, -1)] == [[1], [2], [1]]
