"""Refusals and downloads, as every route gives them."""

import json
import logging
from pathlib import Path
from urllib.parse import quote

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from signcam.core.errors import SigncamError
from signcam.sessions.store import NoSuchSession

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 16_000_000
MALFORMED = "That request is malformed, or is not what this route takes."
# For the refusals that aiohttp makes itself.
SENTENCES = {
    403: "That is not open to you.",
    404: "There is nothing at this address.",
    405: "This address does not take that method.",
    413: f"A request's body may have at most {MAX_BODY_BYTES // 1_000_000} MB.",
}


def refusal(kind: type[web.HTTPError], sentence: object) -> web.HTTPError:
    """To raise, where `refusals` would not choose the right status by itself."""
    return kind(text=json.dumps({"error": str(sentence)}), content_type="application/json")


@web.middleware
async def refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Turns whatever a route raises into one sentence: as JSON under /api, and as text for a page."""
    try:
        return await handler(request)
    except Exception as error:
        if request.writer.output_size or request.transport is None:  # an answer has begun, or nobody is listening
            raise
        reply = _as_http(error)
        if reply.status < 400:
            raise
    ours = reply.content_type == "application/json"
    sentence = json.loads(reply.text or "")["error"] if ours else SENTENCES.get(reply.status, MALFORMED)
    if request.path.split("/")[:2] == ["", "api"]:
        response = web.json_response({"error": sentence}, status=reply.status)
    else:
        response = web.Response(text=sentence, status=reply.status)
    if "Allow" in reply.headers:
        response.headers["Allow"] = reply.headers["Allow"]
    if reply.status in (401, 403, 408, 503):
        response.force_close()
    return response


def file_reply(path: Path, headers: dict[str, str] | None = None) -> web.FileResponse:
    """Left to find that a file cannot be read, aiohttp would refuse with no sentence."""
    path.open("rb").close()
    return web.FileResponse(path, headers=headers)


def attachment(name: str) -> dict[str, str]:
    """Headers that save a reply under this name."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


def _as_http(error: Exception) -> web.HTTPException:
    match error:
        case web.HTTPException():
            return error
        case SigncamError():
            return refusal(web.HTTPNotFound if isinstance(error, NoSuchSession) else web.HTTPBadRequest, error.sentence)
        case HttpProcessingError() | web.RequestPayloadError():
            return refusal(web.HTTPBadRequest, MALFORMED)
        case OSError():
            kind = web.HTTPNotFound if isinstance(error, FileNotFoundError) else web.HTTPInsufficientStorage
            place = f" ({error.filename})" if error.filename else ""
            return refusal(kind, f"A file could not be read or written: {error.strerror or error}{place}.")
    log.error("A request failed", exc_info=error)
    return refusal(web.HTTPInternalServerError, f"signcam failed ({type(error).__name__}); its log has the details.")
