"""The live page in Firefox, driven over WebDriver BiDi."""

import asyncio
import json

import pytest
from bidi import FIREFOX, firefox
from driving import live, wait_for
from jolting import box_offsets, write_jolting
from watching import looking_at_frames

ENTER, DOWN = "\ue007", "\ue015"


@pytest.mark.webrtc
@pytest.mark.skipif(not FIREFOX, reason="firefox is not on PATH")
async def test_overlays_land_on_their_own_frames_and_a_hidden_tab_goes_on_sending_its_camera(tmp_path):
    async def run(script):
        expression = f"(async () => JSON.stringify(await ({script})))()"
        answer = await ask("script.evaluate", expression=expression, target={"context": tab}, awaitPromise=True)
        return json.loads(answer["result"]["value"])

    with live(write_jolting(tmp_path / "jolting.mp4")) as server:
        async with firefox(tmp_path / "profile") as ask:
            tab = (await ask("browsingContext.create", type="tab"))["context"]  # the first tab never gets the focus
            await ask("browsingContext.navigate", context=tab, url=server.url, wait="complete")
            assert box_offsets(await run(f"({looking_at_frames(30)})()")).std() < 4

            await run("source.focus() ?? 0")
            keys = [{"type": kind, "value": key} for key in (ENTER, DOWN, ENTER) for kind in ("keyDown", "keyUp")]
            await ask("input.performActions", context=tab, actions=[{"type": "key", "id": "keys", "actions": keys}])
            wanted = {"name": "A browser's camera", "state": "live"}
            await asyncio.to_thread(wait_for, lambda: wanted.items() <= server.status()["source"].items(), 60)
            await ask("browsingContext.create", type="tab")
            assert await run("new Promise((done) => setInterval(() => document.hidden && done(true), 50))")
            await asyncio.to_thread(server.wait_for_frames, 30)
