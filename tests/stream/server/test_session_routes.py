import asyncio
import os
import shutil
from dataclasses import replace

import aiohttp
import psutil
import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from footage import write_demo
from label_files import CASES
from recorded import SIZE, feed, record
from yarl import URL

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.sessions.labels import Label, Labels
from signcam.sessions.models import Models
from signcam.sessions.recorder import Recorder
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore
from signcam.stream.server import jobs, library, session_routes, uploads, worker
from signcam.stream.server.replies import refusals
from signcam.stream.server.session_routes import add_session_routes


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


@pytest.fixture
def switched():
    return asyncio.Queue()


def serving(store, use_model=lambda model: None):
    app = web.Application(middlewares=[refusals])
    add_session_routes(app, Models(store), use_model)
    return TestClient(TestServer(app))


@pytest.fixture
async def client(store, switched):
    async with serving(store, switched.put_nowait) as client:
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
        ("POST", "/api/exports", '{"sessions": [["ID"]], "format": "csv"}'),
        ("PATCH", "/api/sessions/ID", '{"hand": "both"}'),
        ("POST", "/api/imports/pairs", '{"paths": [5]}'),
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
    monkeypatch.setattr(uploads, "MAX_VIDEO_BYTES", 1 << 20)
    reply = await client.post("/api/imports", data=form("video", bytes((1 << 20) + 1), "a.mp4"))
    assert "at most 1 MB" in (await reply.json())["error"]
    reply = await client.post("/api/imports", data=form("labels", b"start,end\n1,2\n", "../../a.csv"))
    assert (await reply.json())["spelled"] == 1
    assert [path.name for path in store.root.rglob("*")] == [".imports"]


async def test_a_failure_or_an_upload_that_was_cut_short_is_reported_until_it_is_dismissed(client, store):
    await client.post("/api/imports", data=form("video", b"hello", "notes.mp4"))
    assert (await ended(client))["error"].startswith("notes.mp4 is not a video")
    async with serving(store) as second:
        assert not (await (await second.get("/api/jobs")).json())["jobs"]  # the first is still seeing to it

    async def endless():
        yield bytes(3 << 20)
        await asyncio.Event().wait()

    sending = asyncio.create_task(client.post("/api/imports", data=form("video", endless(), "long.mp4")))
    while not any(path.stat().st_size for path in store.root.rglob(".video")):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    as_a_kill_leaves_it = SessionStore(shutil.copytree(store.root, store.root.with_name("copy")))
    sending.cancel()
    async with serving(as_a_kill_leaves_it) as later:
        listed = (await (await later.get("/api/jobs")).json())["jobs"]
        assert [job["error"][:24] for job in listed] == ["notes.mp4 is not a video", "signcam stopped while lo"]
        assert not list(as_a_kill_leaves_it.root.rglob(".video"))
        for job in listed:
            await later.delete(f"/api/jobs/{job['id']}")
    assert not list(as_a_kill_leaves_it.root.glob(".imports/*"))


async def test_an_import_takes_the_fields_of_release_1_and_can_be_tried_again_after_a_crash(
    client, store, tmp_path, monkeypatch
):
    monkeypatch.setattr(worker, "STAY_S", 0.1)
    data = form("video", write_demo(tmp_path / "a.mp4", 2, fps=1, size=(320, 180)).read_bytes(), "talk.mp4")
    data.add_field("labels", (CASES / "two_hands.eaf").read_bytes(), filename="talk.eaf")
    for name, value in {
        "tier": "RH gloss",
        "glosses": "true",
        "complete": "true",
        "title": "T",
        "hand": "left",
    }.items():
        data.add_field(name, value)
    await client.post("/api/imports", data=data)
    while not any(child.nice() > psutil.Process().nice() for child in job_processes()):  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    job_processes()[0].kill()
    job = await ended(client)
    assert job["asks"] == "retry"
    await client.post(f"/api/imports/{job['id']}", json={"labels": True})
    assert (await ended(client))["error"] is None
    (row,) = store.list()
    assert (row["title"], row["words"], row["labelled"], row["hand"]) == ("T", ["ANA"], 2, "left")
    async with asyncio.timeout(60):
        while job_processes():  # noqa: ASYNC110 (an idle worker leaves)
            await asyncio.sleep(0.05)


async def test_many_labels_and_recovery_are_left_to_another_process(client, store, monkeypatch):
    monkeypatch.setattr(library, "LIGHT_BYTES", 1000)
    big, recorder = record(store, seconds=0.2, title="big"), Recorder(store, SIZE, title="live")
    Labels.of(Label(n, n + 1) for n in range(100)).save(big.labels_path)
    feed(recorder, [frame / 25 for frame in range(75)])
    os.utime(recorder.session.video_path, (0, 0))  # as in an outage
    Session(shutil.copytree(recorder.session.folder, store.root / "killed")).rename("killed")

    async def listed(query, *keys):
        rows = await (await client.get(f"/api/sessions{query}")).json()
        return {row["title"]: tuple(row.get(key) for key in keys) for row in rows}

    at_once = {"big": (True, False, 0), "live": (None, True, 0), "killed": (True, False, 0)}
    assert await listed("?quick", "counting", "recording", "spans") == at_once
    assert await listed("", "complete", "spans") == {"big": (True, 100), "live": (False, 0), "killed": (True, 0)}
    recorder.close()
    Labels().save(big.labels_path)
    assert await (await client.get("/api/sessions")).json() == store.list()


async def test_a_large_export_from_another_process_is_the_same_as_a_small_one(client, store, monkeypatch):
    session = record(store, seconds=0.4, scores=[(0.1, 0.3, 0.8)], title="T")
    Labels.of([Label(0.3, 0.4, True, "ANA")]).save(session.labels_path)
    replies = []
    for limit in 10_000, 0:
        monkeypatch.setattr(session_routes, "LIGHT_BYTES", limit)
        reply = await client.get(f"/api/sessions/{session.id}/export.vtt?suggested=true")
        replies.append((reply.content_disposition.filename, await reply.text("utf-8")))
    assert replies[0] == replies[1] and replies[0][0] == "T.vtt" and replies[0][1].count("-->") == 2


async def test_at_the_limit_a_job_that_failed_is_the_last_to_be_forgotten(store, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_JOBS", 2)
    listed = jobs.Jobs(store)
    for title, ending in (
        ("bad", {"error": SigncamError("No.")}),
        ("good", {"outcome": {"a": 1}}),
        ("new", {"outcome": {"a": 1}}),
    ):
        await listed.start(jobs.Job("import", title, None, **ending))
    assert [job.title for job in listed.all.values()] == ["bad", "new"]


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
    await client.post("/api/model/restore", json={"leaving": "another.npz"})
    assert Models(store).path == path
    assert (await (await client.post("/api/model/restore")).json())["model"] is None
    assert switched.get_nowait().digest == shipped.digest
