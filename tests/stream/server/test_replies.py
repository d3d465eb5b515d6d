import errno
import os
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from signcam.core.errors import SigncamError
from signcam.sessions.store import NoSuchSession
from signcam.stream.server.replies import file_reply, refusal, refusals


async def answer_of(path, route):
    async def handle(request):
        return route()

    app = web.Application(middlewares=[refusals])
    app.router.add_get(path, handle)
    async with TestClient(TestServer(app)) as client, client.get(path) as reply:
        return reply.status, await (reply.json() if path.startswith("/api") else reply.text())


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (SigncamError("Not so."), 400, "Not so."),
        (NoSuchSession("It is gone."), 404, "It is gone."),
        (refusal(web.HTTPConflict, 'Say "when".'), 409, 'Say "when".'),
        (OSError(errno.EROFS, os.strerror(errno.EROFS), "sessions"), 507, f"{os.strerror(errno.EROFS)} (sessions)."),
        (KeyError("private"), 500, "(KeyError); its log"),
    ],
)
async def test_whatever_a_route_raises_is_one_sentence(error, status, words, caplog):
    def route():
        raise error

    code, answer = await answer_of("/api/thing", route)
    assert code == status and words in answer["error"] and "private" not in answer["error"]
    assert await answer_of("/page", route) == (status, answer["error"])
    assert ("Traceback" in caplog.text) == (status == 500)


async def test_a_file_that_is_gone_gets_a_sentence(tmp_path):
    status, answer = await answer_of("/api/file", lambda: file_reply(tmp_path / "gone.mp4"))
    assert status == 404 and "gone.mp4" in answer["error"]
    assert (await answer_of("/file", lambda: file_reply(Path(__file__))))[0] == 200
