"""Small pieces of HTTP that the session and job routes share."""

import json
from typing import Any
from urllib.parse import quote

from aiohttp import web

from signcam.sessions.session import Session
from signcam.trackers.errors import SigncamError


async def json_object(request: web.Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.read())
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise SigncamError("The request must be a JSON object.")
    return body


def refusal(kind: type[web.HTTPError], error: object) -> web.HTTPError:
    return kind(text=json.dumps({"error": str(error)}), content_type="application/json")


def attachment(session: Session, suffix: str) -> dict[str, str]:
    """Headers that save a reply under the session's title."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(session.file_name(suffix), safe='')}"}
