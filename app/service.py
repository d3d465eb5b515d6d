"""Wires the options of `signcam live` into a pipeline and a server, and runs them until told to stop."""

import asyncio
import gc
import logging
import os
import secrets
import signal
import sys
import threading
import webbrowser
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

from platformdirs import user_config_path

from signcam import web
from signcam.core.errors import SigncamError
from signcam.core.text import clean_name
from signcam.logs import start_logging
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.server.auth import Auth, stored_secret
from signcam.stream.server.site import ServerSettings, load_certificate, parse_ice_server, serving
from signcam.stream.sources import CameraSettings, Source, SourceMenu, parse_source
from signcam.stream.sources.address import Address
from signcam.stream.sources.camera import CameraSource, first_camera
from signcam.stream.sources.playback import DemoSource
from signcam.stream.sources.rtsp import RTSP_SCHEMES
from signcam.trackers.model_files import fetch_models

log = logging.getLogger(__name__)

MIN_TOKEN_LENGTH = 16


def run(options: SimpleNamespace) -> None:
    start_logging(options.log_format)
    # The event loop lets go of the GIL at every datagram, and by default would wait 5 ms to get it back.
    sys.setswitchinterval(0.001)
    asyncio.Runner().run(_serve(options))
    # All is saved and released. Closing the runner would wait for any thread or WebRTC task that is still stuck.
    logging.shutdown()
    os._exit(0)


async def _serve(options: SimpleNamespace) -> None:
    width, height = options.size
    camera = CameraSettings(width, height, options.fps, options.mjpeg)
    sources = _sources(options, camera)
    menu, auth, settings = SourceMenu(sources, camera), _auth(options), _settings(options)
    publish = options.publish and Address.parse(options.publish, os.getenv("SIGNCAM_PUBLISH_PASSWORD"), RTSP_SCHEMES)
    details = {"title": clean_name(options.title), "signer": clean_name(options.signer)}
    store = SessionStore(options.sessions_dir)
    models = Models(store, options.model_file)
    model = models.load()
    fetch_models()
    for note in store.recover():
        log.warning(note)
    stop, interrupted = _stop_signal()
    if isinstance(sources[0], CameraSource):
        sources[0].ask_permission(interrupted)  # on the main thread, and before a browser can cover the question
    pipeline = Pipeline(sources[0], store, model, options.hand, publish)
    pipeline.model_name = models.describe()
    pipeline.expect(options.words)
    pipeline.recordings.describe(**details)
    async with pipeline, serving(pipeline, menu, models, auth, settings) as address:
        await pipeline.check_source(stop)
        gc.freeze()  # start-up's objects last, and walking them would stall a frame at each full collection
        if options.record:
            pipeline.start_recording()
        print(f"{address}?token={auth.token}", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[f"{address}?token={auth.ticket()}"], daemon=True).start()
        await stop.wait()
        await pipeline.finish()  # while viewers and subscribers can still be told


def _sources(options: SimpleNamespace, camera: CameraSettings) -> list[Source]:
    password = os.environ.get("SIGNCAM_RTSP_PASSWORD")
    if options.sources:
        return [parse_source(name, camera, options.rtsp_transport, password) for name in options.sources]
    if first := first_camera(camera):
        return [first]
    log.warning("No camera was found, so the demo is playing.")
    return [DemoSource()]


def _auth(options: SimpleNamespace) -> Auth:
    names = [options.host, *options.allow_host]
    if token := os.environ.get("SIGNCAM_TOKEN"):
        if len(token) < MIN_TOKEN_LENGTH or quote(token, safe="") != token:
            raise SigncamError(f"SIGNCAM_TOKEN must be at least {MIN_TOKEN_LENGTH} letters, digits, - or _.")
        return Auth(token, token, names)
    return Auth(secrets.token_urlsafe(24), stored_secret(user_config_path("signcam", False) / "cookie-secret"), names)


def _settings(options: SimpleNamespace) -> ServerSettings:
    if options.key and not options.cert:
        raise SigncamError("--key needs --cert.")
    if not options.host.strip():
        raise SigncamError("--host is empty; to listen on every address, say 0.0.0.0.")
    tls = load_certificate(options.cert, options.key) if options.cert else None
    ice_servers = [parse_ice_server(text) for text in options.ice_server]
    return ServerSettings(Path(web.__file__).parent, options.host, options.port, tls, ice_servers, options.max_viewers)


def _stop_signal() -> tuple[asyncio.Event, threading.Event]:
    """The first is for the event loop, and the second for code that blocks it."""

    def handle(*_: object) -> None:
        interrupted.set()
        loop.call_soon_threadsafe(stop.set)

    stop, interrupted, loop = asyncio.Event(), threading.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
    return stop, interrupted
