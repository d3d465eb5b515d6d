import asyncio
from dataclasses import replace

import cv2
import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from recorded import number_in, record

from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.stream.server import open_sessions
from signcam.stream.server.labeller_routes import LabellerRoutes, doubts
from signcam.stream.server.open_sessions import OpenSessions
from signcam.stream.server.picture_routes import PictureRoutes
from signcam.stream.server.replies import refusals


@pytest.fixture
def session(tmp_path):
    return record(SessionStore(tmp_path), seconds=1, signer="Ana")


@pytest.fixture
async def ask(session):
    app, sessions = web.Application(middlewares=[refusals]), OpenSessions(Models(SessionStore(session.folder.parent)))
    LabellerRoutes(sessions).add_to(app)
    PictureRoutes(sessions).add_to(app)
    async with TestClient(TestServer(app)) as client:
        yield lambda path, body=None: client.request(
            "POST" if body else "GET", f"/api/sessions/{session.id}/{path}", json=body
        )
        await sessions.close()


async def test_slow_suggestions_hold_up_nothing_and_work_for_old_words_is_stopped(ask, session, monkeypatch):
    started, stopped, ready = [], [], asyncio.Event()

    async def slowly(task, on_start):
        started.append(words := session.words())
        on_start(lambda: 0.25)
        try:
            await ready.wait()
        except asyncio.CancelledError:
            stopped.append(words)
            raise
        return replace(task.run(lambda _: None), tiers=words)

    monkeypatch.setattr(open_sessions, "LIGHT_BYTES", 0)
    monkeypatch.setattr(open_sessions, "in_background", slowly)
    for words in ([], ["ZOE"]):
        session.expect(words)
        while await (await ask("suggestions")).json() != {"progress": 0.25}:
            continue
        assert [(await ask(path)).status for path in ("details", "marks", "edges", "frames?first=0&count=9")] == [
            200
        ] * 4
    ready.set()
    while "progress" in (reply := await (await ask("suggestions")).json()):
        continue
    assert (started, stopped, reply["tiers"]) == ([(), ("ZOE",)], [()], ["ZOE"])
    assert await (await ask(f"suggestions?has={reply['version']}")).json() == {}


async def test_a_close_up_is_of_the_frame_asked_for(ask):
    for frame in (0, 11, 24):
        picture = await (await ask(f"closeup?frame={frame}&person=9")).read()
        assert number_in(cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR)) == frame
    head = await (await ask("closeup?frame=0&person=1&part=head")).read()
    assert cv2.imdecode(np.frombuffer(head, np.uint8), cv2.IMREAD_COLOR).shape[:2] == (98, 98)


async def test_the_main_persons_name_is_the_signer_wherever_it_was_last_changed(ask, session):
    for number, signer in enumerate(("Ana", "Bo")):
        session.rename(signer=signer)
        (entry,) = (await (await ask("marks")).json())["marks"]
        assert (await ask("edits", {"id": number, "remove": [entry], "add": [entry | {"hand": "left"}]})).status == 200
        assert (entry["name"], session.details().signer) == (signer, signer)


async def test_a_head_box_outside_the_picture_is_refused(ask):
    reply = await ask("edits", {"id": 1, "add": [{"time": 0, "box": [400, 10, 50, 50]}]})
    assert (reply.status, (await reply.json())["error"]) == (400, "A head box cannot lie outside the picture.")


def test_doubts_are_peaks_with_those_nearest_zero_first():
    times = np.arange(100) / 10
    scores = np.full(100, -0.9)
    scores[[12, 13, 41, 77]], scores[85:] = (0.8, 0.7, -0.1, 0.3), np.nan
    assert doubts(times, scores).tolist()[:3] == [41, 77, 12]
    assert not len(doubts(times, np.full(100, np.nan)))
