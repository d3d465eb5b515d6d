"""Accepts connections, and keeps them few enough that a recording can always open its files.

asyncio's own listener takes every connection, and logs a traceback for each that it then has no descriptor for.
"""

import asyncio
import logging
import socket
import ssl
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler

from signcam.stream.server.replies import refusal

log = logging.getLogger(__name__)

BACKLOG = 1024
SWEEP_S = 0.5
CROWDED_PAUSE_S = 0.003


@dataclass(frozen=True)
class ConnectionLimits:
    """A connection is busy while a request with the token is being answered, and otherwise idle."""

    idle: int = 128
    busy: int = 192
    stranger_s: float = 10.0  # for the TLS handshake and the headers of a request with the token
    keep_alive_s: float = 75.0  # between requests; longer than a proxy's usual 60
    silent_body_s: float = 30.0


@dataclass(eq=False)
class _Connection:
    socket: socket.socket
    host: str
    deadline: float
    trusted: bool = False
    request: web.Request | None = None
    body_bytes: int = 0


class Connections:
    def __init__(self, limits: ConnectionLimits) -> None:
        self._limits = limits
        self._open: dict[asyncio.BaseProtocol, _Connection] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def listening(
        self, new_handler: Callable[[], asyncio.Protocol], host: str, port: int, tls: ssl.SSLContext | None
    ) -> AsyncIterator[tuple[str, int]]:
        """Yields the first address that it is bound to."""
        _allow_open_files(2 * self._limits.idle + 4 * self._limits.busy)
        async with await asyncio.get_running_loop().create_server(
            new_handler, host, port, start_serving=False
        ) as bound:
            listeners = [each.dup() for each in bound.sockets]
        try:
            for listener in listeners:
                listener.setblocking(False)
                listener.listen(BACKLOG)
                self._tasks.add(asyncio.create_task(self._accept(listener, new_handler, tls)))
            self._tasks.add(asyncio.create_task(self._sweep()))
            yield listeners[0].getsockname()[:2]
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            for listener in listeners:
                listener.close()

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Goes after the check of the token."""

        def release(_: object) -> None:
            connection.request, connection.deadline = None, time.monotonic() + self._limits.keep_alive_s

        if sum(each.request is not None for each in self._open.values()) >= self._limits.busy:
            raise refusal(web.HTTPServiceUnavailable, "signcam has too many requests open; try again shortly.")
        if request.protocol in self._open and (answering := asyncio.current_task()):
            connection = self._open[request.protocol]
            connection.trusted, connection.request, connection.body_bytes = True, request, -1
            answering.add_done_callback(release)  # a file is sent after the middlewares have returned
        return await handler(request)

    async def _accept(
        self, listener: socket.socket, new_handler: Callable[[], asyncio.Protocol], tls: ssl.SSLContext | None
    ) -> None:
        while True:
            # A flood waits in the system's queue, rather than take the processor from the video.
            await asyncio.sleep(CROWDED_PAUSE_S if len(self._open) >= self._limits.idle else 0)
            try:
                client, address = await asyncio.get_running_loop().sock_accept(listener)
            except OSError as error:
                log.warning("A connection could not be accepted: %s.", error.strerror)
                await asyncio.sleep(0 if isinstance(error, ConnectionError) else SWEEP_S)
                continue
            self._make_room()
            handler = new_handler()
            self._open[handler] = _Connection(client, address[0], time.monotonic() + self._limits.stranger_s)
            greeting = asyncio.create_task(_greet(handler, client, tls))
            self._tasks.add(greeting)
            greeting.add_done_callback(self._tasks.discard)

    def _make_room(self) -> None:
        """The oldest from the host that has most goes. Strangers go first, but keep half the places for newcomers."""
        self._open = {handler: each for handler, each in self._open.items() if each.socket.fileno() >= 0}
        idle = {handler: each for handler, each in self._open.items() if each.request is None}
        if len(idle) >= self._limits.idle:
            strangers = {handler: each for handler, each in idle.items() if not each.trusted}
            spare = strangers if len(strangers) > len(idle) // 2 else idle
            counts = Counter(each.host for each in spare.values())
            self._hang_up(min(spare, key=lambda key: (-counts[spare[key].host], not spare[key].trusted)))

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_S)
            now = time.monotonic()
            for handler, each in list(self._open.items()):
                if each.request is None:
                    if now > each.deadline:
                        self._hang_up(handler)
                elif not (body := each.request.content).is_eof():
                    if body.total_bytes != each.body_bytes:
                        each.body_bytes, each.deadline = body.total_bytes, now + self._limits.silent_body_s
                    elif now > each.deadline:
                        body.set_exception(refusal(web.HTTPRequestTimeout, "The request's body stopped arriving."))

    def _hang_up(self, handler: asyncio.BaseProtocol) -> None:
        # Whatever is reading, be it the TLS handshake or aiohttp, sees the end and closes the socket.
        with suppress(OSError):
            self._open.pop(handler).socket.shutdown(socket.SHUT_RDWR)


async def _greet(handler: asyncio.Protocol, client: socket.socket, tls: ssl.SSLContext | None) -> None:
    try:
        await asyncio.get_running_loop().connect_accepted_socket(lambda: handler, client, ssl=tls)
    except OSError as error:  # it left, or does not speak TLS
        error.__traceback__ = None  # a circle through it would hold 256 KB of buffer until a full collection
        client.close()


def _allow_open_files(count: int) -> None:
    """macOS starts a program with 256."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= allowed < count:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(count, most) if most >= 0 else count, most))
