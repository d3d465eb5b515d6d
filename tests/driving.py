"""Starts real programs for tests and benchmarks: signcam itself, and Chromium."""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlsplit
from urllib.request import Request, urlopen

from playwright.sync_api import sync_playwright

SIGNCAM = [sys.executable, "-m", "signcam"]
QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def signcam(*args, **options):
    """Run a command to its end."""
    return subprocess.run([*SIGNCAM, *map(str, args)], capture_output=True, text=True, check=False, **options)


class Live:
    """A running `signcam live`. `url` is the printed one; `origin` has no path or token."""

    def __init__(self, process, log):
        self.process, self._log = process, log
        self.url = process.stdout.readline().strip()
        assert self.url.startswith("http"), self.log()
        parts = urlsplit(self.url)
        self.origin, self.port = f"{parts.scheme}://{parts.netloc}", parts.port
        self.token = parse_qs(parts.query)["token"][0]
        self.headers = {"Authorization": f"Bearer {self.token}"}

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def ask(self, path, body=None, headers=None):
        """The status and the JSON of an answer. A body makes it a POST; `headers` replace the token's."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = Request(self.origin + path, data, self.headers if headers is None else headers)
        try:
            response = urlopen(request, timeout=20)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, json.load(response) if "json" in response.headers["Content-Type"] else None

    def status(self):
        return self.ask("/api/health")[1]

    def wait_for_frames(self, count=5):
        """Until so many more frames have been analysed."""
        start = self.status()["frames"]["analysed"]
        wait_for(lambda: self.status()["frames"]["analysed"] >= start + count)


@contextmanager
def live(*args, prefix=(), **options):
    command = [*prefix, *SIGNCAM, "live", "--no-browser", "--port", "0", *map(str, args)]
    with (
        tempfile.TemporaryFile("a+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True, **options) as process,
    ):
        try:
            yield Live(process, log)
        except Exception as error:
            log.seek(0)
            error.add_note(f"signcam's exit code was {process.poll()}, and its log:\n{log.read()[-4000:]}")
            raise
        finally:
            process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
            try:
                process.wait(10)
            finally:
                process.kill()


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET_FLAGS, *flags])
        yield browser
        browser.close()


def fake_camera(y4m):
    """Flags that give Chromium this file as its camera, with permission granted."""
    return [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={y4m}",
    ]


def certificate(folder):
    """The paths of a self-signed certificate for this machine, and of its key."""
    paths, names = (folder / "cert.pem", folder / "key.pem"), "subjectAltName=DNS:localhost,IP:127.0.0.1"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost", "-addext", names]
    subprocess.run([*make, "-out", paths[0], "-keyout", paths[1]], check=True, capture_output=True)
    return paths


def wait_for(condition, seconds=20):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return value
