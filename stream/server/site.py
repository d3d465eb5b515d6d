"""Serves the pages and routes of one pipeline."""

import errno
import ipaddress
import logging
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from aiohttp import web
from aiortc import RTCIceServer
from aiortc.rtcicetransport import parse_stun_turn_uri

from signcam.core.errors import SigncamError
from signcam.sessions.models import Models
from signcam.stream.live.pipeline import Pipeline
from signcam.stream.server.auth import Auth
from signcam.stream.server.connections import ConnectionLimits, Connections
from signcam.stream.server.live_routes import LiveRoutes
from signcam.stream.server.live_sockets import LiveSockets
from signcam.stream.server.locked import locked_page
from signcam.stream.server.replies import MAX_BODY_BYTES, refusals
from signcam.stream.server.session_routes import add_session_routes
from signcam.stream.sources import SourceMenu

log = logging.getLogger(__name__)

MAX_REQUESTS = 128  # being answered at once, besides the viewers' sockets


@dataclass(frozen=True)
class ServerSettings:
    pages: Path
    host: str = "127.0.0.1"
    port: int = 8642
    tls: ssl.SSLContext | None = None
    ice_servers: list[RTCIceServer] = field(default_factory=list)
    max_viewers: int = 64


@asynccontextmanager
async def serving(
    pipeline: Pipeline, menu: SourceMenu, models: Models, auth: Auth, settings: ServerSettings
) -> AsyncIterator[str]:
    """Serve while the block runs; yields the page's address, without the token."""

    async def live_page(request: web.Request) -> web.FileResponse:
        return web.FileResponse(settings.pages / "live.html")

    locked = locked_page(settings.pages / "locked.html")
    connections = Connections(ConnectionLimits(busy=settings.max_viewers + MAX_REQUESTS))
    app = web.Application(client_max_size=MAX_BODY_BYTES, middlewares=[locked, refusals])
    auth.install(app)
    app.middlewares.append(connections.admit)
    sockets = LiveSockets(pipeline, settings.ice_servers, settings.max_viewers)
    sockets.install(app)
    LiveRoutes(pipeline, menu, sockets.open).install(app)
    add_session_routes(app, models, lambda model: pipeline.use_model(model, models.describe()))
    app.add_routes([web.get("/", live_page), web.static("/web", settings.pages)])
    # No access log: addresses can hold the token. No decompression: it would be done for strangers too.
    runner = web.AppRunner(app, access_log=None, auto_decompress=False, shutdown_timeout=0.3)
    await runner.setup()
    assert runner.server is not None
    async with AsyncExitStack() as stack:
        stack.push_async_callback(runner.cleanup)
        try:
            listening = connections.listening(runner.server, settings.host, settings.port, settings.tls)
            host, port = await stack.enter_async_context(listening)
        except OSError as error:
            raise _cannot_listen(error, settings) from None
        yield _address(settings, host, port)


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


def _cannot_listen(error: OSError, settings: ServerSettings) -> SigncamError:
    if error.errno == errno.EADDRINUSE:
        return SigncamError(f"Port {settings.port} is taken; choose another with --port.")
    reason = "that needs more rights" if error.errno == errno.EACCES else "this machine has no such address"
    return SigncamError(f"Cannot listen on {settings.host} port {settings.port}: {reason}.")


def _address(settings: ServerSettings, host: str, port: int) -> str:
    address = ipaddress.ip_address(host)
    if not address.is_loopback and not settings.tls:
        log.warning("Other machines can connect, and without --cert the token and the video cross the network bare.")
    name = socket.gethostname() if address.is_unspecified else settings.host
    return f"{'https' if settings.tls else 'http'}://{f'[{name}]' if ':' in name else name}:{port}/"
