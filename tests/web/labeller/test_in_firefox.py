"""What browsers do in their own ways: seeking in a late picture, decoding, and where the focus goes."""

import asyncio
import base64

import cv2
import numpy as np
import pytest
from bidi import FIREFOX, firefox
from driving import wait_for
from labelling import STILL, import_numbered, labeller_url
from recorded import number_in, numbered_picture, record

from signcam.media.decoding import Frame
from signcam.media.writing import writing_video
from signcam.sessions.labels import Label

TAB, ENTER, END, LEFT, RIGHT = "\ue004", "\ue007", "\ue010", "\ue012", "\ue014"
# The video element follows the pictures that the page decodes, after a moment.
VIDEO_ALONE = """new Promise((resolve) => {
  document.querySelector("#overlay").hidden = true;
  addEventListener("keydown", () => (document.querySelector("#overlay").hidden = false));
  const video = document.querySelector("video");
  const time = video.duration > 4 ? 4.05 : 2.55;
  setInterval(() => !video.seeking && Math.abs(video.currentTime - time) < 0.01 && setTimeout(resolve, 100), 20);
})"""


@pytest.mark.skipif(not FIREFOX, reason="firefox is not on PATH")
async def test_a_late_picture_is_labelled_exactly_and_given_a_word(server, store, tmp_path):
    times = [1.5 + frame / 10 for frame in range(30)]
    silent, session = record(store), import_numbered(store, tmp_path / "late.mkv", times)
    with silent.video_path.open("wb") as file, writing_video(file) as writer:  # as if its start could not be decoded
        for number, time in enumerate(times):
            writer.write(Frame(numbered_picture(number), time))
    async with firefox(tmp_path / "profile") as ask:
        tab = (await ask("browsingContext.create", type="tab"))["context"]  # the first has no focus

        async def frame_after(keys):
            strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
            await ask("input.performActions", context=tab, actions=[{"type": "key", "id": "keys", "actions": strokes}])
            script = f"({STILL})().then(() => document.querySelector('video'))"
            video = (await ask("script.evaluate", expression=script, target={"context": tab}, awaitPromise=True))[
                "result"
            ]
            shot = await ask(
                "browsingContext.captureScreenshot", context=tab, clip={"type": "element", "element": video}
            )
            return number_in(cv2.imdecode(np.frombuffer(base64.b64decode(shot["data"]), np.uint8), cv2.IMREAD_COLOR))

        for each in (silent, session):
            await ask("browsingContext.navigate", context=tab, url=labeller_url(server, each.id), wait="complete")
            assert await frame_after("") == 0
            assert await frame_after(END + LEFT * 4) == 25
            await ask("script.evaluate", expression=VIDEO_ALONE, target={"context": tab}, awaitPromise=True)
            assert await frame_after("") == 25
        assert await frame_after(f"m{RIGHT * 2}m{ENTER}jo{TAB}se{ENTER}") == 27
        assert await frame_after("l") == 27
        await asyncio.to_thread(wait_for, lambda: session.labels().spans == (Label(4, 4.3, True, "jose"),))
