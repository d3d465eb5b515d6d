"""`signcam live` from the outside."""

import os
import signal
import socket
import subprocess
import sys
import wave
from importlib.metadata import distributions

import pytest
from driving import live, signcam

from signcam.media.decoding import read_frames
from signcam.stream.sources import devices


def refusal(*args, **options):
    outcome = signcam("live", "--no-browser", "--port", 0, *args, timeout=60, **options)
    assert outcome.returncode and not outcome.stdout
    [sentence] = outcome.stderr.splitlines()
    return sentence


def test_bad_files_get_one_sentence(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.mp4").write_text("not a video")
    with wave.open(str(tmp_path / "sound.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    causes = {"gone.mp4": "no file", "empty.mp4": "empty", "notes.mp4": "not a video", "sound.wav": "no video"}
    for name, cause in causes.items():
        assert cause in refusal(tmp_path / name).replace(name, "")


def test_a_camera_that_is_absent_or_will_not_open_gets_one_sentence():
    assert "not plugged in" in refusal(57)
    assert "busy or is not a camera" in refusal(os.devnull)


def test_a_taken_port_gets_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in refusal("demo", "--port", taken.getsockname()[1])


def test_without_the_models_it_says_how_to_supply_them(tmp_path):
    assert "SIGNCAM_MODELS" in refusal("demo", env=os.environ | {"SIGNCAM_MODELS": str(tmp_path)})
    offline = os.environ | {"SIGNCAM_MODELS": "", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    outcome = signcam("live", "demo", "--no-browser", env=offline, timeout=60)
    assert outcome.returncode and "SIGNCAM_MODELS" in outcome.stderr.splitlines()[-1]


def test_with_no_source_it_takes_a_camera_or_says_that_the_demo_plays():
    with live() as server:
        name = server.status()["source"]["name"]
        assert name.startswith("Camera") if devices.list_cameras() else name == "Demo" and "No camera" in server.log()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_cleanly_with_the_recording_whole(small_clip, tmp_path, number):
    with live(small_clip, "--record", "--sessions", tmp_path) as server:
        server.wait_for_frames(10)
        server.process.send_signal(number)
        assert server.process.wait(20) == 0
        assert "Traceback" not in server.log()
    [video] = tmp_path.glob("*/video.mp4")
    assert len(list(read_frames(video))) >= len(video.with_name("frames.jsonl").read_text().splitlines()) >= 8


def test_help_loads_nothing_heavy():
    script = "import sys; from signcam.cli import cli; cli(['--help'], standalone_mode=False); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "analyze" in words and not {"numpy", "cv2", "av", "aiohttp"} & set(words)


def test_nothing_pulls_in_sounddevice():
    assert "sounddevice" not in {distribution.name for distribution in distributions()}
