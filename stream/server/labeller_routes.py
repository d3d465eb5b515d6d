"""What the labeller asks of the server."""

import json
import re
from asyncio import to_thread
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import numpy as np
from aiohttp import web

from signcam.analysis.overlay import shapes
from signcam.analysis.results import Record, Result, to_json
from signcam.core.errors import SigncamError
from signcam.core.files import FORMAT
from signcam.media.encoding import Size
from signcam.media.packets import packets_around
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.edits import Conflict, Edit
from signcam.sessions.session import Session
from signcam.stream.server.messages import json_object
from signcam.stream.server.open_sessions import OpenSessions
from signcam.stream.server.replies import refusal

MAX_FRAMES = 300
NO_SCORE = -128


class LabellerRoutes:
    def __init__(self, sessions: OpenSessions) -> None:
        self._open, self._store = sessions, sessions.models.store

    def add_to(self, app: web.Application) -> None:
        for read in (self.timeline, self.frames, self.packets, self.labels):
            app.router.add_get(f"/api/sessions/{{id}}/{read.__name__}", read)
        app.router.add_post("/api/sessions/{id}/edits", self.edit)

    async def timeline(self, request: web.Request) -> web.Response:
        """The frames' edges as little-endian doubles, then a signed byte for each frame's score."""

        async with self._session(request) as session:
            timeline, found = await self._open.timeline(session), await self._open.suggestions(session)
            values = found.values(FINGERSPELLING, (await to_thread(session.details)).person, timeline)
        scores = np.nan_to_num(np.clip(values, -1, 1) * 127, nan=NO_SCORE).round()
        body = timeline.edges.astype("<f8").tobytes() + scores.astype(np.int8).tobytes()
        return web.Response(body=body, content_type="application/octet-stream")

    async def frames(self, request: web.Request) -> web.Response:
        """The overlays of `count` frames from `first`; null where a frame was not analysed."""
        first, count = _number(request, "first"), min(_number(request, "count"), MAX_FRAMES)

        def draw() -> str:
            results = session.results_on(timeline, range(first, min(first + count, len(timeline.times))))
            labels, size = session.labels(), session.size
            return to_json([result and _overlay(found.applied(result, labels), size) for result in results])

        async with self._session(request) as session:
            timeline, found = await self._open.timeline(session), await self._open.suggestions(session)
            return web.json_response(text=await to_thread(draw))

    async def packets(self, request: web.Request) -> web.Response:
        """What the page needs to decode a frame and its neighbours. A header says how the body divides."""
        frame = _number(request, "frame")
        async with self._session(request) as session:
            times = (await self._open.timeline(session)).times
            start, parts = await to_thread(packets_around, session.video_path, times[min(frame, len(times) - 1)])
        layout = {"first": int(times.searchsorted(start - 1e-6)), "sizes": list(map(len, parts))}
        return web.Response(body=b"".join(parts), headers={"Packets": json.dumps(layout)})

    async def labels(self, request: web.Request) -> web.Response:
        return web.json_response(
            text=await self._with(request, lambda s: to_json(s.labels().to_record() | {"format": FORMAT}))
        )

    async def edit(self, request: web.Request) -> web.Response:
        record = await json_object(request)
        labels = await self._with(request, lambda s: s.edit(Edit.from_record(record, s.details().person)))
        return web.json_response({"revision": labels.revision})

    async def _with(self, request: web.Request, work: Callable[[Session], Any]) -> Any:
        async with self._session(request) as session:
            return await to_thread(work, session)

    @asynccontextmanager
    async def _session(self, request: web.Request) -> AsyncIterator[Session]:
        try:
            yield await to_thread(self._store.finished, request.match_info["id"])
        except Conflict as error:
            raise refusal(web.HTTPConflict, error) from None


def _number(request: web.Request, name: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text := request.query.get(name, "")):
        raise SigncamError(f"The query needs {name}, a whole number.")
    return int(text)


def _overlay(result: Result, size: Size) -> Record:
    """`hand` is the square that a close-up of the dominant hand shows. Sized by the head, it stays steady."""
    head, hand = result.head and list(result.head.box), None
    for points in (each.landmarks[:, :2].astype(float) for each in result.hands if each.dominant):
        side = max(1.7 * head[3] if head else 0, 1.3 * float(np.ptp(points, axis=0).max()), 8)
        hand = [*(points.mean(0) - side / 2).tolist(), side, side]
    return {"layers": shapes(result, size), "head": head, "hand": hand}
