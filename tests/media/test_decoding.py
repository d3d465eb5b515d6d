import io
import random
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from footage import write_demo
from hypothesis import given
from hypothesis import strategies as st

from signcam.core.errors import SigncamError
from signcam.media.decoding import DamagedVideo, read_frames
from signcam.stream.sources.demo import demo_picture

PICTURE = cv2.resize(demo_picture(1.1), (160, 90), interpolation=cv2.INTER_AREA)


def encode(path, pictures=(PICTURE,) * 3, codec="libx264", pix_fmt="yuv420p", options=None, prepare=None, muxer=None):
    with av.open(str(path), "w", options=muxer) as container:
        stream = container.add_stream(codec, rate=10, options=options)
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.pix_fmt = pix_fmt
        if prepare:
            prepare(stream)
        for picture in pictures:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="bgr24")
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def difference(image, expected):
    assert image.shape == expected.shape
    return cv2.absdiff(image, np.ascontiguousarray(expected)).mean()


def times(path):
    return [frame.time for frame in read_frames(str(path))]


def salvage(file):
    frames = []
    with pytest.raises(DamagedVideo, match="is damaged"):
        frames.extend(read_frames(file))
    return frames


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Four seconds with B-frames, in each common container. The MP4 has its index first, so it opens when cut."""
    folder = tmp_path_factory.mktemp("whole")
    pictures = [cv2.resize(demo_picture(index / 10), (160, 90)) for index in range(40)]
    options = {"g": "10", "bf": "2", "threads": "1"}
    return {
        kind: encode(folder / f"a.{kind}", pictures, options=options, muxer={"movflags": "faststart"})
        for kind in ("mp4", "mkv", "avi", "flv", "ts", "h264")
    }


@pytest.mark.parametrize("kind", ["mp4", "mkv", "avi", "flv", "ts", "h264"])
def test_every_container_gives_the_same_times(whole, kind):
    assert times(whole[kind]) == pytest.approx(np.arange(40) / 10, abs=0.001)


def test_a_variable_rate_keeps_its_true_times(tmp_path):
    moments = [0, 0.02, 0.1, 0.5, 0.533, 2.5]
    assert times(write_demo(tmp_path / "a.mp4", times=moments, size=(64, 36))) == pytest.approx(moments, abs=0.001)


def test_times_go_on_rising_where_two_recordings_were_joined(whole):
    joined = io.BytesIO(whole["ts"].read_bytes() * 2)
    moments = []
    with pytest.raises(DamagedVideo):  # the packet counters jump
        moments.extend(frame.time for frame in read_frames(joined, "a.ts"))
    assert moments == pytest.approx(np.arange(80) / 10, abs=0.001)


@pytest.mark.parametrize("size", [(2, 2), (16, 16), (161, 91), (3840, 2160)])
def test_one_frame_of_any_size(tmp_path, size):
    (frame,) = read_frames(write_demo(tmp_path / "a.mp4", times=[0], size=size))
    assert frame.time == 0
    assert difference(frame.image, cv2.resize(demo_picture(0), size, interpolation=cv2.INTER_AREA)) < 15


@pytest.mark.parametrize("pix_fmt", ["yuv420p10le", "yuv444p", "gray"])
def test_other_pixel_formats_become_bgr_bytes(tmp_path, pix_fmt):
    grey = cv2.cvtColor(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    image = next(read_frames(encode(tmp_path / "a.mkv", codec="ffv1", pix_fmt=pix_fmt))).image
    assert difference(image, grey if pix_fmt == "gray" else PICTURE) < 4


@pytest.mark.parametrize("tags", ["transfer=arib-std-b67:colorprim=bt2020:colormatrix=bt2020nc", "colormatrix=bt2020c"])
def test_hdr_and_rare_colour_tags_are_read(tmp_path, tags):
    video = encode(tmp_path / "a.mp4", pix_fmt="yuv420p10le", options={"x264-params": tags})
    assert difference(next(read_frames(video)).image, PICTURE) < 10


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_sideways_and_mirrored_video_is_shown_as_a_player_would(tmp_path, turns, mirrored):
    video = encode(tmp_path / "a.mp4", prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored))
    expected = np.rot90(PICTURE, turns)
    assert difference(next(read_frames(video)).image, expected[:, ::-1] if mirrored else expected) < 5


def test_wide_pixels_become_square(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    squeezed = cv2.resize(PICTURE, (80, 90), interpolation=cv2.INTER_AREA)
    assert difference(next(read_frames(encode(tmp_path / "a.mp4", [squeezed], prepare=widen))).image, PICTURE) < 6


def test_interlaced_movement_leaves_no_comb(tmp_path):
    woven = np.zeros((96, 160, 3), np.uint8)
    woven[0::2, 20:60] = woven[1::2, 100:140] = 255
    video = encode(tmp_path / "a.mp4", [woven], options={"flags": "+ildct+ilme", "crf": "5"})
    image = next(read_frames(video)).image
    assert image[:, 25:55].min() > 200
    assert image[:, 105:135].max() < 50


@pytest.mark.parametrize("kind", ["mp4", "mkv", "avi", "flv"])
def test_a_file_cut_short_gives_its_frames_and_then_says_so(whole, tmp_path, kind):
    content = whole[kind].read_bytes()
    (tmp_path / f"cut.{kind}").write_bytes(content[: len(content) * 7 // 10])
    assert 5 < len(salvage(tmp_path / f"cut.{kind}")) < 40


@pytest.mark.parametrize("packet", [0, 10])
def test_a_lost_keyframe_does_not_shift_the_later_times(whole, packet):
    with av.open(str(whole["mp4"])) as container:
        lost = list(container.demux(video=0))[packet]
        assert lost.is_keyframe
    content = bytearray(whole["mp4"].read_bytes())
    content[lost.pos : lost.pos + lost.size] = random.Random(0).randbytes(lost.size)
    frames = salvage(io.BytesIO(content))
    assert len(frames) < 40
    assert frames[-1].time == pytest.approx(3.9)


@given(st.sampled_from(["mp4", "mkv", "avi", "ts"]), st.floats(0, 1), st.binary(min_size=1, max_size=400))
def test_any_damage_gives_rising_times_or_a_sentence(whole, kind, place, noise):
    content = bytearray(whole[kind].read_bytes())
    start = int(place * len(content))
    content[start : start + len(noise)] = noise
    moments = []
    try:
        moments.extend(frame.time for frame in read_frames(io.BytesIO(content), "clip"))
    except SigncamError as error:
        assert str(error).endswith(".")
    assert all(np.diff([-1e-9, *moments]) > 0)


@pytest.mark.parametrize("name", ["a.mp4", "a.avi", "a.mkv"])
def test_titles_that_are_not_utf_8_do_no_harm(tmp_path, name):
    def entitle(stream):
        stream.container.metadata["title"] = stream.metadata["title"] = stream.metadata["handler_name"] = "Cafe noir"

    content = encode(tmp_path / name, prepare=entitle).read_bytes()
    assert content.count(b"Cafe noir") >= 2
    (tmp_path / name).write_bytes(content.replace(b"Cafe noir", "Café noir".encode("latin-1")))
    assert len(list(read_frames(tmp_path / name))) == 3


def write_sound(path):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("aac", rate=8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 4096), np.float32), format="fltp", layout="mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode(None)])


def write_playlist(path):
    encode(path.with_name("other.mp4"))
    path.write_text("ffconcat version 1.0\nfile other.mp4\n")


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("a.mp4", lambda path: None, "There is no file"),
        ("a.mp4", lambda path: path.touch(), "is empty"),
        ("a.mp4", lambda path: path.mkdir(), "is a folder"),
        ("a.mp4", lambda path: pytest.importorskip("posix").mkfifo(path), "a device or a pipe"),
        ("a.mp4", write_sound, "has sound but no video"),
        ("a.mp4", write_playlist, "is not a video"),
        ("a.mp4", lambda path: path.write_text("notes\n"), "is not a video"),
        ("a.txt", lambda path: path.write_text("notes\n" * 999), "is not a video"),
        ("a.png", lambda path: cv2.imwrite(str(path), PICTURE), "still picture"),
        ("a.mkv", lambda path: encode(path, [np.zeros((16, 8200, 3), np.uint8)], "ffv1"), "past the limit"),
    ],
)
def test_what_is_no_video_gets_a_sentence_with_its_name(tmp_path, name, make, words):
    make(tmp_path / name)
    with pytest.raises(SigncamError, match=words) as caught:
        next(read_frames(tmp_path / name))
    assert name in str(caught.value)
