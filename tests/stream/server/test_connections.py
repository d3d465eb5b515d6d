"""Connections that are many, idle or slow."""

import asyncio
import gc
import socket
import ssl
import sys
from contextlib import ExitStack, asynccontextmanager, suppress

import pytest
from aiohttp import web
from driving import certificate, live

from signcam.media.decoding import read_frames
from signcam.stream.server import connections
from signcam.stream.server.auth import Auth
from signcam.stream.server.connections import ConnectionLimits, Connections
from signcam.stream.server.replies import refusals
from signcam.stream.server.site import load_certificate

HEAD = b"POST /api/size HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer token\r\nContent-Length: %d\r\n\r\n"


@pytest.fixture(autouse=True)
def quick_sweeps(monkeypatch):
    monkeypatch.setattr(connections, "SWEEP_S", 0.02)


@asynccontextmanager
async def server(tls=None, file=None, **limits):
    """Yields a function that connects, from a given address, and sends some bytes."""

    async def size(request):
        return web.json_response(len(await request.read())) if file is None else web.FileResponse(file)

    async def connect(opening=b"", host="127.0.0.1"):
        reader, writer = await asyncio.open_connection(*address, local_addr=(host, 0))
        clients.callback(writer.close)
        writer.write(opening)
        return reader, writer

    door, app = Connections(ConnectionLimits(**limits)), web.Application(middlewares=[refusals])
    Auth("token", "secret").install(app)
    app.middlewares.append(door.admit)
    app.router.add_post("/api/size", size)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    async with asyncio.timeout(20), door.listening(runner.server, "127.0.0.1", 0, tls) as address:
        with ExitStack() as clients:
            yield connect
    await runner.cleanup()


async def last_words(reader):
    """All that arrives until the server hangs up."""
    with suppress(ConnectionError):
        return await reader.read()
    return b""


async def test_strangers_and_idle_friends_are_hung_up_on():
    async def drip(writer):
        while not writer.is_closing():
            writer.write(b"x")
            await asyncio.sleep(0.05)

    async with server(stranger_s=1, keep_alive_s=0.3) as connect:
        silent, slow, friend = await connect(), await connect(b"GET / HTTP/1.1\r\nSlow: "), await connect(HEAD % 0)
        dripping = asyncio.create_task(drip(slow[1]))
        assert await last_words(silent[0]) == await last_words(slow[0]) == b""
        assert b"200 OK" in await last_words(friend[0])
        dripping.cancel()


async def test_a_handshake_that_never_ends_is_hung_up_on(tmp_path):
    async with server(load_certificate(*certificate(tmp_path)), stranger_s=1) as connect:
        (unfinished, _), (reader, writer) = await connect(b"\x16\x03\x01\x02\x00\x01"), await connect()
        trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
        await writer.start_tls(trust, server_hostname="localhost")
        writer.write(HEAD % 0)
        assert b"200 OK" in await reader.readline()
        assert await last_words(unfinished) == b""


async def test_failed_handshakes_give_their_memory_back_at_once(tmp_path):
    gc.collect()
    gc.disable()
    try:
        async with server(load_certificate(*certificate(tmp_path)), idle=2) as connect:
            crowd = [await connect(opening) for opening in [b"\x16\x03\x01\x02\x00\x01", b"not TLS at all"] * 15]
            await last_words(crowd[-1][0])
            assert sum(type(each) is asyncio.sslproto.SSLProtocol for each in gc.get_objects()) < 8
    finally:
        gc.enable()


async def test_a_body_may_be_slow_but_not_silent():
    async with server(silent_body_s=1) as connect:
        (silent, _), (reader, writer) = await connect(HEAD % 15 + b"x"), await connect(HEAD % 15)
        for _ in range(15):
            await asyncio.sleep(0.1)
            writer.write(b"x")
        assert b"200 OK" in await reader.readline()
        answer = await silent.readuntil(b"}")
        assert b" 408 " in answer and b'{"error": ' in answer


async def test_a_slow_download_is_not_cut_off(tmp_path):
    (tmp_path / "video").write_bytes(bytes(30_000_000))
    async with server(file=tmp_path / "video", keep_alive_s=0.1) as connect:
        reader, _ = await connect(HEAD % 0)
        await asyncio.sleep(0.5)
        assert len(await last_words(reader)) > 30_000_000


async def test_too_many_open_requests_get_a_sentence():
    async with server(busy=2) as connect:
        (reader, writer), _ = await connect(HEAD % 1), await connect(HEAD % 1)
        assert b"too many requests" in await last_words((await connect(HEAD % 0))[0])
        writer.write(b"x")
        assert b"200 OK" in await reader.readline()


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has one loopback address")
async def test_a_crowd_pushes_out_neither_a_friend_nor_another_hosts_newcomer():
    async with server(idle=8) as connect:
        friend, newcomer = await connect(HEAD % 0), await connect(host="127.0.0.2")
        await friend[0].readuntil(b"\r\n\r\n0")
        crowd = [await connect() for _ in range(30)]
        assert await last_words(crowd[23][0]) == b""
        for reader, writer in (friend, newcomer):
            writer.write(HEAD % 0)
            assert b"200 OK" in await reader.readline()


async def test_only_a_crowd_is_let_in_slowly(monkeypatch):
    monkeypatch.setattr(connections, "CROWDED_PAUSE_S", 60)
    async with server(idle=3) as connect:
        for _ in range(3):
            assert b"200 OK" in await (await connect(HEAD % 0))[0].readline()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for((await connect(HEAD % 0))[0].readline(), 0.2)


def test_more_connections_than_descriptors_harm_no_recording(small_clip, tmp_path):
    resource = pytest.importorskip("resource")
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(2048, resource.getrlimit(resource.RLIMIT_NOFILE)[0]), most))
    limited = ["sh", "-c", 'ulimit -n 1024 && exec "$@"', "-"]
    with live(small_clip, "--sessions", tmp_path, prefix=limited) as running, ExitStack() as crowd:
        for _ in range(1100):
            crowd.enter_context(socket.create_connection(("127.0.0.1", running.port)))
        assert running.ask("/api/recording", {"on": True})[0] == 200
        running.wait_for_frames(10)
        session = running.ask("/api/recording", {"on": False})[1]["id"]
        assert not running.status()["troubles"] and len(running.log()) < 5000
    assert len(list(read_frames(tmp_path / session / "video.mp4"))) >= 8
