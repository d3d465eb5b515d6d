"""Runs the suite in a private network where one is at hand, since WebRTC stacks bind every interface.

A run fails if our own calls cause a deprecation warning, and, with SIGNCAM_NO_SKIPS set, if a test is skipped.
"""

import os
import shutil
import sys
import tempfile
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from signcam.trackers.hands import precision
from signcam.trackers.model_files import fetch_models, model_bytes, models_dir

ISOLATE = os.environ.get("SIGNCAM_ISOLATE") or shutil.which(str(Path(__file__).parents[2] / "shared" / "isolate"))
STARTUP = Path(__file__).parent / "startup"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=90_000)  # the machine may be busy, and jobs give way to everything else on it
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_configure(config):
    config.addinivalue_line("markers", "webrtc: opens WebRTC, so runs only in a private network")
    if not is_worker(config):
        fetch_models()
        os.environ["SIGNCAM_MODELS"] = str(models_dir())
        isolate(config)
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ["SIGNCAM_DEPRECATIONS"] = str(Path(folder.name) / "deprecations")
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STARTUP), os.environ.get("PYTHONPATH")]))
        spec = spec_from_file_location("deprecations", STARTUP / "sitecustomize.py")
        spec.loader.exec_module(module_from_spec(spec))


def is_worker(config):
    """Whether this is one of the processes of `pytest -n`, which inherit all that the first has set up."""
    return hasattr(config, "workerinput")


def isolate(config):
    if ISOLATE and not os.environ.get("SIGNCAM_ISOLATED"):
        config.pluginmanager.getplugin("capturemanager").stop_global_capturing()
        command = [ISOLATE, sys.executable, "-m", "pytest", *config.invocation_params.args]
        os.execvpe(ISOLATE, command, {**os.environ, "SIGNCAM_ISOLATED": "1"})


def pytest_runtest_setup(item):
    if item.get_closest_marker("webrtc") and not ISOLATE:
        pytest.skip("set SIGNCAM_ISOLATE to a command that gives a private network")


def pytest_sessionfinish(session):
    if is_worker(session.config):
        return
    terminal = session.config.pluginmanager.getplugin("terminalreporter")
    notes = Path(os.environ["SIGNCAM_DEPRECATIONS"])
    faults = [f"DEPRECATED {line}" for line in notes.read_text("utf-8").splitlines()] if notes.exists() else []
    if os.environ.get("SIGNCAM_NO_SKIPS"):
        faults += [f"MUST NOT SKIP {report.nodeid}" for report in terminal.stats.get("skipped", [])]
    if faults:
        terminal.write_line("\n".join(["", *sorted(set(faults))]), red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@cache
def race_winner():
    return b"float" if precision.landmark_model() == model_bytes(precision.MODEL) else b"int8"


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test touches the user's own sessions or caches."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SIGNCAM_SESSIONS", str(home / "sessions"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    # A test's commands must track as its own process does, so they do not race the two hand models anew.
    (note := precision._note()).parent.mkdir(parents=True, exist_ok=True)
    note.write_bytes(race_winner())


@pytest.fixture
def browser():
    """One for each test, as Playwright's event loop would get in the way of the async tests."""
    from driving import chromium

    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def rtsp(tmp_path):
    """A server that is not started yet."""
    from rtsp_server import RtspServer

    if not (shutil.which("mediamtx") and shutil.which("ffmpeg")):
        pytest.skip("mediamtx and ffmpeg are not both on PATH")
    with RtspServer(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def small_clip(tmp_path_factory):
    """Two seconds of the demo at 480×270 and 15 fps, which is cheap to play."""
    from footage import write_demo

    return write_demo(tmp_path_factory.mktemp("clip") / "clip.mp4", seconds=2, fps=15, start=1, size=(480, 270))


@pytest.fixture
def page(browser):
    """A tab that fails its test on any script error."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, ignore_https_errors=True)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors
