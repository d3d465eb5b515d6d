"""What other programs can ask of a live server, and what they are told."""

import asyncio
from contextlib import aclosing

import pytest
from driving import live
from footage import write_demo

import signcam
from signcam.segmenters.model import Model
from signcam.sessions.store import SessionStore


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("live")


@pytest.fixture(scope="module")
def server(folder):
    """It plays one spelled word, over and over."""
    clip = write_demo(folder / "word.mp4", seconds=3, fps=15, start=0.3, size=(480, 270))
    Model.load().save(folder / "mine.npz")
    with live(clip, "--sessions", folder / "sessions", "--model", folder / "mine.npz") as server:
        yield server
        assert "Traceback" not in server.log()


async def first(records, **wanted):
    async with asyncio.timeout(60):
        async for record in records:
            if all(record[key] == value or (value is ... and record[key]) for key, value in wanted.items()):
                return record
    raise AssertionError(wanted)


async def test_events_and_frames_have_their_time_in_the_recording(server, folder):
    server.wait_for_frames()
    async with (
        aclosing(signcam.subscribe(server.url, events=True)) as events,
        aclosing(signcam.subscribe(server.url)) as frames,
    ):
        came = await anext(events)  # from before this subscriber did
        assert (came["event"], came["recording"], (await anext(frames))["recording"]) == ("person_came", None, None)
        server.ask("/api/person", {"person": came["person"], "name": "Ana"})
        server.ask("/api/recording", {"on": True})
        began = await first(events, event="span_began", tier="fingerspelling", recording=...)
        ended = await first(events, event="span_ended", tier="fingerspelling")
        frame = await first(frames, recording=...)
        session = SessionStore(folder / "sessions").open(server.ask("/api/recording", {"on": False})[1]["id"])
        server.ask("/api/source", {"name": "word.mp4"})
        went = await first(events, event="person_went")
    assert {each["recording"]["id"] for each in (began, ended, frame)} == {session.id}
    assert (ended["person"], ended["name"], went["person"]) == (came["person"], "Ana", came["person"])
    stored = {round(result.time, 4): result for result in session.results()}
    assert stored[round(frame["recording"]["time"], 4)].to_record()["hands"] == frame["hands"]
    offsets = [each["time"] - each["recording"]["time"] for each in (began, ended, frame)]
    assert offsets == pytest.approx([offsets[0]] * 3, abs=1e-5) and offsets[0] > 0


def test_it_says_which_model_it_uses(server, folder):
    assert server.status()["model"] == f"the model {folder / 'mine.npz'}"


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("follow", {"person": 999}, "no person 999"),
        ("follow", {"person": True}, "whole number"),
        ("follow", {"x": 2, "y": 0}, "from 0 to 1"),
        ("person", {"name": "Ana"}, "whole number"),
        ("person", {"person": 1, "name": "x" * 201}, "at most 200"),
        ("person", {"person": 1, "hand": "both"}, "auto, left or right"),
        ("person", {"person": 1, "ignored": "yes"}, "true or false"),
        ("words", {"text": "12 34"}, "no words"),
        ("words", {"text": ["CAT"]}, "must be text"),
        ("recording/details", {"title": 3}, "must be text"),
    ],
)
def test_a_bad_order_gets_one_sentence(server, path, body, words):
    status, answer = server.ask(f"/api/{path}", body)
    assert status == 400 and words in answer["error"]
