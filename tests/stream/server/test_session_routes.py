import asyncio
from dataclasses import replace

import aiohttp
import psutil
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from recorded import record
from yarl import URL

from signcam.segmenters.model import Model
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.stream.server import job_routes
from signcam.stream.server.replies import refusals
from signcam.stream.server.session_routes import add_session_routes


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


@pytest.fixture
def switched():
    return asyncio.Queue()


@pytest.fixture
async def client(store, switched):
    app = web.Application(middlewares=[refusals])
    add_session_routes(app, Models(store), switched.put_nowait)
    async with TestClient(TestServer(app)) as client:
        yield client


def form(name, content, filename):
    data = aiohttp.FormData(quote_fields=False)
    data.add_field(name, content, filename=filename)
    return data


async def ended(client):
    for _ in range(1200):
        (job,) = (await (await client.get("/api/jobs")).json())["jobs"]
        if job["error"] or job["outcome"]:
            break
        await asyncio.sleep(0.1)
    return job


def job_processes():
    return [child for child in psutil.Process().children() if "spawn_main" in " ".join(child.cmdline())]


async def test_an_id_in_a_url_stays_inside_the_folder(client, store, tmp_path):
    record(store, seconds=0.2).folder.rename(tmp_path / "outside")
    for method, path in (("GET", "sessions/..%2Foutside/video.mp4"), ("DELETE", "trash/..%2F..%2Foutside")):
        reply = await client.session.request(method, URL(f"{client.make_url('/api')}/{path}", encoded=True))
        assert (reply.status, "no session" in (await reply.json())["error"]) == (404, True)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/api/sessions/ID/edits", "[" * 10_000),
        ("POST", "/api/sessions/ID/edits", '{"id": 1, "add": 5}'),
        ("PATCH", "/api/sessions/ID", '{"title": 5}'),
        ("GET", "/api/sessions/ID/frames?first=x", None),
        ("GET", "/api/sessions/ID/packets?frame=-1", None),
        ("GET", "/api/sessions/ID/export.doc", None),
        ("POST", "/api/exports", '{"session": "ID", "format": "/../x"}'),
        ("POST", "/api/imports", '{"video": "video.mp4"}'),
        ("POST", "/api/model/adopt", '{"model": "../ID/labels.json"}'),
        ("POST", "/api/model/restore", None),
    ],
)
async def test_a_bad_request_gets_a_sentence(client, store, method, path, body):
    session_id = record(store, seconds=0.1).id
    reply = await client.request(method, path.replace("ID", session_id), data=body and body.replace("ID", session_id))
    assert reply.status == 400
    assert (await reply.json())["error"].endswith(".")


async def test_uploads_have_a_limit_and_leave_nothing(client, store, monkeypatch):
    monkeypatch.setattr(job_routes, "MAX_UPLOAD_BYTES", 1 << 20)
    reply = await client.post("/api/imports", data=form("video", bytes((1 << 20) + 1), "a.mp4"))
    assert "at most 1 MB" in (await reply.json())["error"]
    reply = await client.post("/api/imports", data=form("labels", b"start,end\n1,2\n", "../../a.csv"))
    assert (await reply.json())["tiers"] is None
    assert [path.name for path in store.root.rglob("*")] == [".work"]


async def test_a_job_that_fails_says_why(client, store):
    await client.post("/api/imports", data=form("video", b"hello", "notes.mp4"))
    assert (await ended(client))["error"].startswith("notes.mp4 is not a video")


async def test_a_job_has_low_priority_and_stops_with_the_server(client, store):
    await client.post("/api/exports", json={"session": record(store).id, "format": "mp4"})
    async with asyncio.timeout(60):
        while not any(child.nice() > psutil.Process().nice() for child in job_processes()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await client.close()
    assert not job_processes()
    assert not list((store.root / ".work").iterdir())


async def test_a_model_adopted_by_another_process_goes_live_and_can_be_given_up(client, store, switched):
    shipped, path = Model.load(), Models(store).new_path()
    shipped.of(replace(shipped.tiers["fingerspelling"], about={"name": "mine"})).save(path)
    Models(store).adopt(path.name)
    assert (await asyncio.wait_for(switched.get(), 20)).tiers["fingerspelling"].about["name"] == "mine"
    assert (await (await client.post("/api/model/restore")).json())["model"] is None
    assert switched.get_nowait().digest == shipped.digest
