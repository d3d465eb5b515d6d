"""Each file here shares one server and one browser. Every test begins with no sessions, jobs or models."""

import os
import shutil

import pytest
from browsing import empty, visit
from driving import chromium, live

from signcam.sessions.store import SessionStore

PATIENCE_MS = 120_000  # jobs give way to everything else on the machine


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    home = tmp_path_factory.mktemp("shared")
    folders = {"XDG_CACHE_HOME": str(home / "cache"), "XDG_CONFIG_HOME": str(home / "config")}
    with live("browser", "--sessions", home / "sessions", env=os.environ | folders) as server:
        yield server, SessionStore(home / "sessions")


@pytest.fixture
def store(shared):
    yield shared[1]
    empty(*shared)


@pytest.fixture
def page(page):
    page.set_viewport_size({"width": 1366, "height": 640})
    page.set_default_timeout(PATIENCE_MS)
    return page


@pytest.fixture
def open_page(page, shared, store):
    return lambda: visit(page, shared[0])
