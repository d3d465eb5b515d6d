"""The labeller's frames: their times, their packets, what to draw over them, and close-ups."""

import json
import math
from asyncio import to_thread
from contextlib import closing

import av
import cv2
import numpy as np
from aiohttp import web

from signcam.analysis.overlay import shapes
from signcam.analysis.results import Person, Record, Result, to_json
from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.media.decoding import frames_between, open_video
from signcam.media.encoding import Size, shrink
from signcam.media.packets import packets_around, start_of
from signcam.sessions.session import Session
from signcam.sessions.suggestions import as_labelled
from signcam.sessions.timeline import Timeline
from signcam.stream.server.messages import query_number
from signcam.stream.server.open_sessions import OpenSessions

MAX_FRAMES = 300
CLOSE_UP_SIDE = 256


class PictureRoutes:
    def __init__(self, sessions: OpenSessions) -> None:
        self._open = sessions

    def add_to(self, app: web.Application) -> None:
        for read in (self.edges, self.tracks, self.frames, self.packets, self.closeup):
            app.router.add_get(f"/api/sessions/{{id}}/{read.__name__}", read)

    async def edges(self, request: web.Request) -> web.Response:
        """Every frame's time, then the end of the last, as little-endian doubles."""
        _, timeline = await self._opened(request)
        return web.Response(body=timeline.edges.astype("<f8").tobytes(), content_type="application/octet-stream")

    async def tracks(self, request: web.Request) -> web.Response:
        """Whether the video has `sound`, and the `start` of its earliest track."""

        def look(session: Session) -> Record:
            with open_video(session.video_path) as container:
                return {"sound": bool(container.streams.audio), "start": (container.start_time or 0) / av.time_base}

        return web.json_response(await to_thread(look, await self._open.named_in(request)))

    async def frames(self, request: web.Request) -> web.Response:
        """For each of `count` frames from `first`, the overlay of each person in it."""
        first, count = query_number(request, "first"), min(query_number(request, "count"), MAX_FRAMES)
        session, timeline = await self._opened(request)

        def draw() -> str:
            size, names = session.size, session.names()
            frames = _people_on(session, timeline, range(first, min(first + count, len(timeline.times))))
            return to_json([_overlays(people, size, names) for people in frames])

        return web.json_response(text=await to_thread(draw))

    async def packets(self, request: web.Request) -> web.Response:
        """What the page needs to decode a frame and its neighbours. A header says how the body divides."""
        frame = query_number(request, "frame")
        session, timeline = await self._opened(request)
        times = timeline.times
        start, parts = await to_thread(packets_around, session.video_path, times[min(frame, len(times) - 1)])
        layout = {"first": int(times.searchsorted(start - 1e-6)), "sizes": list(map(len, parts))}
        return web.Response(body=b"".join(parts), headers={"Packets": json.dumps(layout)})

    async def closeup(self, request: web.Request) -> web.Response:
        """A JPEG of a `person`'s hand, head or body (the `part`) in a `frame`; or of more, if that is not seen."""
        frame, number = query_number(request, "frame"), query_number(request, "person")
        session, timeline = await self._opened(request)
        frame = min(frame, len(timeline.times) - 1)

        def cut() -> bytes:
            time = timeline.times[frame] - (timeline.times[0] and start_of(session.video_path))
            with closing(frames_between(session.video_path, max(time - 1e-4, 0), math.inf)) as frames:
                if (picture := next(frames, None)) is None:
                    raise SigncamError(f"Frame {frame} could not be decoded.")
            (people,) = _people_on(session, timeline, range(frame, frame + 1))
            image, squares = picture.image, _squares(people[number]) if number in people else {}
            if square := squares.get(request.query.get("part", ""), squares.get("body")):
                x, y, side, _ = square
                move = np.array([[1, 0, -x], [0, 1, -y]], float)
                image = cv2.warpAffine(image, move, (math.ceil(side), math.ceil(side)))
            return cv2.imencode(".jpg", shrink(image, CLOSE_UP_SIDE))[1].tobytes()

        return web.Response(body=await to_thread(cut), content_type="image/jpeg")

    async def _opened(self, request: web.Request) -> tuple[Session, Timeline]:
        session = await self._open.named_in(request)
        return session, await self._open.timeline(session)


def _people_on(session: Session, timeline: Timeline, frames: range) -> list[dict[int, Person]]:
    nobody = Result.of(0, 0, {}, None)
    results = (result or nobody for result in session.results_on(timeline, frames))
    return [result.people for result in as_labelled(results, session.labels())]


def _overlays(people: dict[int, Person], size: Size, names: dict[int, str]) -> Record:
    """Where there are several people, each is shown by number too."""
    overlays = {}
    for number, person in people.items():
        name = f"{number} {names.get(number, '')}" if len(people) > 1 else ""
        layers = shapes(Result.of(0, person.time, {number: person}, number), size, (), {number: name})
        overlays[str(number)] = {"layers": layers, "box": person.head and person.head.box, **_squares(person)}
    return overlays


def _squares(person: Person) -> dict[str, Box]:
    """What close-ups show. Sized by the head, they stay steady."""
    squares, height = {}, person.head.box.height if person.head else 0
    if person.head:
        x, y = person.head.box.centre
        squares["head"] = Box.around((x, y), 1.4 * height, 1.4 * height)
        squares["body"] = Box.around((x, y + 1.1 * height), 4 * height, 4 * height)
    for points in (hand.landmarks[:, :2].astype(float) for hand in person.hands if hand.dominant):
        side = max(1.7 * height, 1.3 * float(np.ptp(points, axis=0).max()), 8)
        squares["hand"] = Box.around(points.mean(0), side, side)
    return squares
