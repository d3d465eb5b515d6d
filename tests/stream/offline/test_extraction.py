import shutil

import numpy as np
import pytest
from footage import write_demo
from hypothesis import given
from hypothesis import strategies as st

from signcam.analysis.analyzer import Observer
from signcam.core.errors import SigncamError
from signcam.core.values import Box, Hand, Head
from signcam.media.decoding import read_frames
from signcam.segmenters import model
from signcam.segmenters.values import Contour, Observation
from signcam.stream.offline import extraction
from signcam.stream.offline.extraction import extract, pack, unpack
from signcam.stream.offline.jobs.workers import Workers


def numbers(observations):
    """Everything in them, in a form that can be compared."""
    return [
        (
            seen.time,
            seen.head,
            [(np.float32(hand.landmarks).tolist(), hand.right, hand.dominant, hand.confidence) for hand in seen.hands],
            seen.contour and (np.float32(seen.contour.points).tolist(), np.float32(seen.contour.curvature).tolist()),
        )
        for seen in observations
    ]


@pytest.fixture
def video(tmp_path):
    return write_demo(tmp_path / "a.mp4", 0.2, start=1, size=(480, 270))


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2), st.booleans()), max_size=8))
def test_packing_loses_nothing(frames):
    random = np.random.default_rng(0).random
    observations = [
        Observation(
            index / 30,
            Head(Box(*random(4)), *random(3)) if head else None,
            tuple(Hand(random((21, 3)), random() < 0.5, number == 0, random()) for number in range(hands)),
            Contour(random((100, 2)), random(100)) if contour else None,
        )
        for index, (head, hands, contour) in enumerate(frames)
    ]
    assert numbers(unpack(pack(observations))) == numbers(observations)


def test_it_gives_what_the_observer_sees_and_needs_no_model(video, monkeypatch):
    monkeypatch.setattr(model, "SHIPPED", video)
    observer, done = Observer(), []
    expected = [observer.observe(frame.image, frame.time) for frame in read_frames(video)]
    assert expected[-1].contour
    assert numbers(extract([video], on_progress=done.append)[0]) == numbers(expected)
    assert done[-1] == 1


def test_the_cache_is_private_and_follows_content_hand_and_version(video, tmp_path, monkeypatch):
    cache = tmp_path / "cache"

    def entries(video, **options):
        extract([video], cache_dir=cache, **options)
        return {entry: entry.stat().st_ino for entry in cache.iterdir()}

    first = entries(video)
    assert not any(path.stat().st_mode & 0o077 for path in (cache, *first))
    assert entries(shutil.copy(video, tmp_path / "renamed.mp4")) == first
    assert len(entries(video, hand="left")) == 2
    assert len(entries(write_demo(video, 0.1, size=(64, 36)))) == 3
    monkeypatch.setattr(extraction, "FEATURES_VERSION", -1)
    assert len(entries(video)) == 4


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_entry_is_made_again(video, tmp_path, kept):
    (first,) = extract([video], cache_dir=tmp_path / "cache")
    (entry,) = (tmp_path / "cache").iterdir()
    entry.write_bytes(entry.read_bytes()[: int(entry.stat().st_size * kept)])
    assert numbers(extract([video], cache_dir=tmp_path / "cache")[0]) == numbers(first)


def test_a_bad_video_is_raised_once_the_other_workers_results_are_kept(video, tmp_path):
    (tmp_path / "bad.mp4").write_text("notes")
    with pytest.raises(SigncamError, match=r"bad\.mp4 is not a video"):
        extract([tmp_path / "bad.mp4", video], cache_dir=tmp_path / "cache", workers=Workers(2))
    (entry,) = (tmp_path / "cache").iterdir()
    assert numbers(unpack(entry.read_bytes())) == numbers(extract([video])[0])
