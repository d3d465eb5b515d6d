"""The live page in Firefox, driven over WebDriver BiDi."""

import asyncio
import json
import shutil
import subprocess
from contextlib import asynccontextmanager

import aiohttp
import pytest
from driving import live, wait_for
from jolting import box_offsets, write_jolting
from watching import looking_at_frames

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@asynccontextmanager
async def firefox(profile):
    """Yields a function that sends one command to the first tab's session and returns its result."""
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0", "about:blank"]
    process = await asyncio.create_subprocess_exec(*command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    try:
        note = profile / "WebDriverBiDiServer.json"
        address = json.loads(await asyncio.to_thread(wait_for, lambda: note.exists() and note.read_text(), 60))
        url = f"ws://{address['ws_host']}:{address['ws_port']}/session"
        async with aiohttp.ClientSession() as session, session.ws_connect(url, max_msg_size=0) as socket:

            async def ask(method, **params):
                await socket.send_json({"id": 1, "method": method, "params": params})
                return (await socket.receive_json(timeout=60))["result"]

            await ask("session.new", capabilities={})
            yield ask
    finally:
        process.terminate()
        await process.wait()


@pytest.mark.webrtc
@pytest.mark.skipif(not FIREFOX, reason="firefox is not on PATH")
async def test_overlays_land_on_their_own_frames(tmp_path):
    (tmp_path / "profile").mkdir()
    with live(write_jolting(tmp_path / "jolting.mp4")) as server:
        async with firefox(tmp_path / "profile") as ask:
            tab = (await ask("browsingContext.getTree"))["contexts"][0]["context"]
            await ask("browsingContext.navigate", context=tab, url=server.url, wait="complete")
            script = f"({looking_at_frames(30)})().then(JSON.stringify)"
            answer = await ask("script.evaluate", expression=script, target={"context": tab}, awaitPromise=True)
    assert box_offsets(json.loads(answer["result"]["value"])).std() < 4
