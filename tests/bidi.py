"""Drives Firefox over WebDriver BiDi."""

import asyncio
import json
import shutil
import subprocess
from contextlib import asynccontextmanager

import aiohttp
from driving import wait_for

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# A camera that shows a test card, and needs no permission.
PREFERENCES = """user_pref("media.navigator.streams.fake", true);
user_pref("media.navigator.permission.disabled", true);"""


@asynccontextmanager
async def firefox(profile):
    """Yields a function that sends one command to the first tab's session and returns its result."""
    profile.mkdir()
    (profile / "user.js").write_text(PREFERENCES)
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0", "about:blank"]
    process = await asyncio.create_subprocess_exec(*command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    try:
        note = profile / "WebDriverBiDiServer.json"
        address = json.loads(await asyncio.to_thread(wait_for, lambda: note.exists() and note.read_text(), 60))
        url = f"ws://{address['ws_host']}:{address['ws_port']}/session"
        async with aiohttp.ClientSession() as session, session.ws_connect(url, max_msg_size=0) as socket:

            async def ask(method, **params):
                await socket.send_json({"id": 1, "method": method, "params": params})
                return (await socket.receive_json(timeout=120))["result"]

            await ask("session.new", capabilities={})
            yield ask
    finally:
        process.terminate()
        await process.wait()
