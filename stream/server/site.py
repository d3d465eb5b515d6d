"""Serves the pages and routes of one pipeline."""

import errno
import ipaddress
import logging
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web
from aiohttp.typedefs import Handler
from aiortc import RTCIceServer
from aiortc.rtcicetransport import parse_stun_turn_uri

from signcam import web as pages
from signcam.core.errors import SigncamError
from signcam.sessions.store import SessionStore
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.server.auth import Auth, refusal
from signcam.stream.server.live_routes import LiveRoutes
from signcam.stream.server.session_routes import add_session_routes
from signcam.stream.sources import SourceMenu

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 16_000_000
WEB = Path(pages.__file__).parent


@dataclass(frozen=True)
class ServerSettings:
    host: str = "127.0.0.1"
    port: int = 8642
    tls: ssl.SSLContext | None = None
    ice_servers: list[RTCIceServer] = field(default_factory=list)
    max_viewers: int = 64


@asynccontextmanager
async def serving(
    pipeline: Pipeline, menu: SourceMenu, store: SessionStore, auth: Auth, settings: ServerSettings
) -> AsyncIterator[str]:
    """Serve while the block runs; yields the page's address, without the token."""
    app = web.Application(client_max_size=MAX_BODY_BYTES)
    auth.install(app)
    app.middlewares.append(_plain_errors)
    LiveRoutes(pipeline, menu, settings.ice_servers, settings.max_viewers).install(app)
    add_session_routes(app, store, pipeline.analysis.use_model)
    app.add_routes([web.get("/", _live_page), web.static("/web", WEB)])
    # No access log: addresses can hold the token.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.3)
    await runner.setup()
    try:
        await _listen(runner, settings)
        yield _address(settings, *runner.addresses[0][:2])
    finally:
        await runner.cleanup()


def load_certificate(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except ssl.SSLError:
        raise SigncamError(f"{certificate} is not a PEM certificate, or --key is not its key.") from None
    return context


def parse_ice_server(text: str) -> RTCIceServer:
    """From stun:host:port, or turn:user:password@host:port."""
    scheme, _, rest = text.partition(":")
    login, _, place = rest.removeprefix("//").rpartition("@")
    user, _, password = login.partition(":")
    try:
        parse_stun_turn_uri(f"{scheme}:{place}")
    except ValueError:
        raise SigncamError("An ICE server looks like stun:host:3478 or turn:user:password@host:3478.") from None
    return RTCIceServer(f"{scheme}:{place}", unquote(user), unquote(password))


async def _listen(runner: web.AppRunner, settings: ServerSettings) -> None:
    try:
        await web.TCPSite(runner, settings.host, settings.port, ssl_context=settings.tls).start()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SigncamError(f"Port {settings.port} is taken; choose another with --port.") from None
        reason = "that needs more rights" if error.errno == errno.EACCES else "this machine has no such address"
        raise SigncamError(f"Cannot listen on {settings.host} port {settings.port}: {reason}.") from None


def _address(settings: ServerSettings, host: str, port: int) -> str:
    address = ipaddress.ip_address(host)
    if not address.is_loopback and not settings.tls:
        log.warning("Other machines can connect, and without --cert the token and the video cross the network bare.")
    name = socket.gethostname() if address.is_unspecified else settings.host
    return f"{'https' if settings.tls else 'http'}://{f'[{name}]' if ':' in name else name}:{port}/"


async def _live_page(request: web.Request) -> web.FileResponse:
    return web.FileResponse(WEB / "live.html")


@web.middleware
async def _plain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except SigncamError as error:
        return refusal(request, 400, str(error))
