import gzip
import shutil

import pytest
from footage import write_demo

from signcam.core.errors import SigncamError
from signcam.stream.offline import extraction
from signcam.stream.offline.extraction import extract
from signcam.stream.offline.jobs import Workers


def numbers(observations):
    return [seen.to_line() for seen in observations]


@pytest.fixture
def video(tmp_path):
    return write_demo(tmp_path / "a.mp4", 0.2, start=1, size=(480, 270))


def test_it_gives_the_signers_observations(video):
    done = []
    (seen,) = extract([video], on_progress=done.append)
    assert (len(seen), seen[-1].hands[0].right, done[-1]) == (6, True, 1)
    assert seen[-1].contour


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
    monkeypatch.setattr(extraction, "tracking_version", lambda: "later")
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
    assert gzip.decompress(entry.read_bytes()) == b"".join(numbers(extract([video])[0]))
