"""What the sessions page and the labeller ask of the server. File work runs in threads, off the event loop."""

import json
import re
from asyncio import to_thread
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from aiohttp import web

from signcam.analysis.overlay import shapes
from signcam.analysis.results import Record
from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.sessions.exchange import SPAN_SUFFIXES, spans_text
from signcam.sessions.labels import Conflict, Edit
from signcam.sessions.models import current_model
from signcam.sessions.session import Session
from signcam.sessions.store import NoSuchSession, SessionStore
from signcam.sessions.timeline import Timeline, packets_around
from signcam.stream.server.job_routes import JobRoutes
from signcam.stream.server.messages import json_object
from signcam.stream.server.replies import attachment, file_reply, refusal

MAX_FRAMES = 300
NO_SCORE = -128


def add_session_routes(app: web.Application, store: SessionStore, use_model: Callable[[Model], None]) -> None:
    routes = SessionRoutes(store)
    app.add_routes(
        [
            web.get("/api/sessions", routes.sessions),
            web.get("/api/sessions/{id}", routes.session),
            web.patch("/api/sessions/{id}", routes.rename),
            web.delete("/api/sessions/{id}", routes.mover(store.delete)),
            web.get("/api/sessions/{id}/video.mp4", routes.video),
            web.get("/api/sessions/{id}/thumbnail.jpg", routes.thumbnail),
            web.get("/api/sessions/{id}/timeline", routes.timeline),
            web.get("/api/sessions/{id}/frames", routes.frames),
            web.get("/api/sessions/{id}/packets", routes.packets),
            web.get("/api/sessions/{id}/labels", routes.labels),
            web.post("/api/sessions/{id}/edits", routes.edit),
            web.get("/api/sessions/{id}/export.{suffix}", routes.export),
            web.get("/api/trash", routes.trash),
            web.post("/api/trash/{id}/restore", routes.mover(store.restore)),
            web.delete("/api/trash/{id}", routes.mover(store.erase)),
        ]
    )
    JobRoutes(store, use_model).add_to(app)


class SessionRoutes:
    def __init__(self, store: SessionStore) -> None:
        self._store = store

    async def sessions(self, request: web.Request) -> web.Response:
        return web.json_response(await to_thread(self._store.list))

    async def trash(self, request: web.Request) -> web.Response:
        return web.json_response(await to_thread(self._store.trash))

    async def session(self, request: web.Request) -> web.Response:
        def describe(session: Session) -> str:
            spans = [(span.start, span.end, span.confidence) for span in self._timeline(session).suggestions()]
            return json.dumps({"id": session.id, **vars(session.details()), "suggestions": spans})

        return web.json_response(text=await self._with(request, describe))

    async def rename(self, request: web.Request) -> web.Response:
        body = await json_object(request)
        names = {key: body[key] for key in ("title", "signer") if key in body}
        if not all(isinstance(name, str) for name in names.values()):
            raise SigncamError("A title and a signer must be text.")
        await self._with(request, lambda session: session.rename(**names), finished=False)
        return web.json_response({})

    def mover(self, move: Callable[[str], None]) -> Callable[[web.Request], Any]:
        async def handle(request: web.Request) -> web.Response:
            try:
                await to_thread(move, request.match_info["id"])
            except NoSuchSession as error:
                raise refusal(web.HTTPNotFound, error) from None
            return web.json_response({})

        return handle

    async def video(self, request: web.Request) -> web.FileResponse:
        return await self._with(request, lambda s: file_reply(s.video_path, attachment(s, ".mp4")))

    async def thumbnail(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(await self._with(request, Session.thumbnail))

    async def timeline(self, request: web.Request) -> web.Response:
        """The frames' edges as little-endian doubles, then a signed byte for each frame's score."""

        def pack(session: Session) -> bytes:
            timeline = self._timeline(session)
            scores = np.nan_to_num(np.clip(timeline.scores, -1, 1) * 127, nan=NO_SCORE).round()
            return timeline.edges.astype("<f8").tobytes() + scores.astype(np.int8).tobytes()

        return web.Response(body=await self._with(request, pack), content_type="application/octet-stream")

    async def frames(self, request: web.Request) -> web.Response:
        """The overlays of `count` frames from `first`; null where a frame was not analysed."""
        first, count = _number(request, "first"), min(_number(request, "count"), MAX_FRAMES)

        def draw(session: Session) -> str:
            timeline = self._timeline(session)
            records = session.records(timeline, range(first, min(first + count, len(timeline.times))))
            return json.dumps([record and _overlay(record) for record in records])

        return web.json_response(text=await self._with(request, draw))

    async def packets(self, request: web.Request) -> web.Response:
        """What the page needs to decode a frame and its neighbours. A header says how the body divides."""
        frame = _number(request, "frame")

        def read(session: Session) -> web.Response:
            timeline = self._timeline(session)
            start, parts = packets_around(session.video_path, timeline.times[min(frame, len(timeline.times) - 1)])
            layout = {"first": int(timeline.times.searchsorted(start - 1e-6)), "sizes": list(map(len, parts))}
            return web.Response(body=b"".join(parts), headers={"Packets": json.dumps(layout)})

        return await self._with(request, read)

    async def labels(self, request: web.Request) -> web.Response:
        return web.json_response(text=await self._with(request, lambda s: json.dumps(s.labels().to_record())))

    async def edit(self, request: web.Request) -> web.Response:
        edit = Edit.from_record(await json_object(request))
        labels = await self._with(request, lambda session: session.edit(edit))
        return web.json_response({"revision": labels.revision})

    async def export(self, request: web.Request) -> web.Response:
        suffix = f".{request.match_info['suffix']}"
        if suffix not in SPAN_SUFFIXES:
            raise SigncamError("Spans export as eaf, vtt or csv.")

        def write(session: Session) -> web.Response:
            text, headers = spans_text(session, suffix, current_model(self._store)), attachment(session, suffix)
            return web.Response(body=text.encode(), content_type="application/octet-stream", headers=headers)

        return await self._with(request, write)

    async def _with(self, request: web.Request, work: Callable[[Session], Any], finished: bool = True) -> Any:
        find = self._store.finished if finished else self._store.open
        try:
            return await to_thread(lambda: work(find(request.match_info["id"])))
        except NoSuchSession as error:
            raise refusal(web.HTTPNotFound, error) from None
        except Conflict as error:
            raise refusal(web.HTTPConflict, error) from None
        except OSError as error:
            raise refusal(web.HTTPInsufficientStorage, f"The session's files failed: {error.strerror}.") from None

    def _timeline(self, session: Session) -> Timeline:
        return _cached_timeline(session.folder, current_model(self._store), session.results_path.stat().st_mtime_ns)


def _number(request: web.Request, name: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text := request.query.get(name, "")):
        raise SigncamError(f"The query needs {name}, a whole number.")
    return int(text)


def _overlay(record: Record) -> Record:
    """`hand` is the square that a close-up of the dominant hand shows. Sized by the head, it stays steady."""
    head, hand = record["head"] and record["head"]["box"], None
    for points in (np.array(each["landmarks"]) for each in record["hands"] if each["dominant"]):
        side = max(1.7 * head[3] if head else 0, 1.3 * np.ptp(points, axis=0).max(), 8)
        hand = [*(points.mean(0) - side / 2), side, side]
    return {"layers": shapes(record), "head": head, "hand": hand}


@lru_cache(maxsize=4)
def _cached_timeline(folder: Path, model: Path | None, version: int) -> Timeline:
    return Session(folder).timeline(model)
