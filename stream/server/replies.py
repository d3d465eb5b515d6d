"""Small pieces of HTTP that the session and job routes share."""

import json
from urllib.parse import quote

from aiohttp import web

from signcam.sessions.session import Session


def refusal(kind: type[web.HTTPError], error: object) -> web.HTTPError:
    return kind(text=json.dumps({"error": str(error)}), content_type="application/json")


def attachment(session: Session, suffix: str) -> dict[str, str]:
    """Headers that save a reply under the session's title."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(session.file_name(suffix), safe='')}"}
