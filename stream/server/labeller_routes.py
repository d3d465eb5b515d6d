"""The labeller's labels and suggestions. File work runs in threads, off the event loop."""

from asyncio import to_thread
from collections.abc import Callable
from typing import Any

import numpy as np
from aiohttp import web

from signcam.analysis.overlay import SURE, colour_of
from signcam.analysis.results import to_json
from signcam.core.files import FORMAT
from signcam.core.values import Array
from signcam.sessions.edits import BUILT_IN, Conflict, Edit
from signcam.sessions.session import Session
from signcam.stream.server.messages import json_object, query_number
from signcam.stream.server.open_sessions import OpenSessions
from signcam.stream.server.replies import refusal

NO_SCORE = -128
PATIENCE_S = 0.7
PEAKS_APART_S = 0.5


class LabellerRoutes:
    """Only `suggestions` and `scores` depend on the model, so the page works while those are being worked out."""

    def __init__(self, sessions: OpenSessions) -> None:
        self._open = sessions

    def add_to(self, app: web.Application) -> None:
        for read in (self.details, self.labels, self.marks, self.suggestions, self.scores):
            app.router.add_get(f"/api/sessions/{{id}}/{read.__name__}", read)
        app.router.add_post("/api/sessions/{id}/edits", self.edit)

    async def details(self, request: web.Request) -> web.Response:
        fixed = {"tiers": BUILT_IN, "sure": SURE}
        return await self._json(request, lambda session: {"id": session.id, **session.details().to_record(), **fixed})

    async def labels(self, request: web.Request) -> web.Response:
        return await self._json(request, lambda session: session.labels().to_record() | {"format": FORMAT})

    async def marks(self, request: web.Request) -> web.Response:
        """The labels in one list, as edits name them."""

        def read(session: Session) -> dict[str, Any]:
            labels = session.named_labels()
            return {"revision": labels.revision, "applied": labels.applied, "marks": labels.marks}

        return await self._json(request, read)

    async def edit(self, request: web.Request) -> web.Response:
        record = await json_object(request)

        def apply(session: Session) -> dict[str, int]:
            return {"revision": session.edit(Edit.from_record(record, session.details().person)).revision}

        try:
            return await self._json(request, apply)
        except Conflict as error:
            raise refusal(web.HTTPConflict, error) from None

    async def suggestions(self, request: web.Request) -> web.Response:
        """Their `progress` until they are ready. The page says which version it `has`, and is not sent that again."""
        version, found = await self._open.suggestions_within(await self._open.named_in(request), PATIENCE_S)
        if found is None:
            return web.json_response({"progress": self._open.shares.get(version, float)()})
        if request.query.get("has") == version:
            return web.json_response({})
        people = [{"person": n, "colour": colour_of(n), "hand": p.hand, **vars(p)} for n, p in found.people.items()]
        record = {"version": version, "tiers": found.tiers, "people": people, "spans": found.spans}
        return web.json_response(text=await to_thread(to_json, record))

    async def scores(self, request: web.Request) -> web.Response:
        """For one `tier` and `person`: the doubtful frames as 32-bit integers, then a signed byte for each frame."""
        session, person = await self._open.named_in(request), query_number(request, "person")
        timeline, found = await self._open.timeline(session), await self._open.suggestions(session)

        def pack() -> bytes:
            values = found.values(request.query.get("tier", ""), person, timeline)
            scores = np.nan_to_num(np.clip(values, -1, 1) * 127, nan=NO_SCORE).round()
            return doubts(timeline.times, values).astype("<i4").tobytes() + scores.astype(np.int8).tobytes()

        return web.Response(body=await to_thread(pack), content_type="application/octet-stream")

    async def _json(self, request: web.Request, work: Callable[[Session], Any]) -> web.Response:
        session = await self._open.named_in(request)
        return web.json_response(text=await to_thread(lambda: to_json(work(session))))


def doubts(times: Array, scores: Array) -> Array:
    """The frames where the score peaks, those nearest to zero first: near misses and weak suggestions."""
    heights, stretch = np.nan_to_num(scores, nan=-np.inf), (times // PEAKS_APART_S).astype(int)
    firsts = np.flatnonzero(np.diff(stretch, prepend=stretch[0] - 1))
    highest = np.repeat(np.maximum.reduceat(heights, firsts), np.diff(firsts, append=len(times)))
    tops = np.flatnonzero(heights == highest)
    tops = tops[np.diff(stretch[tops], prepend=stretch[0] - 1) > 0]
    around = np.pad(heights[tops], 1, constant_values=-np.inf)
    peaks = tops[(around[1:-1] > around[:-2]) & (around[1:-1] >= around[2:])]
    return peaks[np.abs(heights[peaks]).argsort(kind="stable")]
