"""Shows a browser that has no token the way in."""

from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

# The page holds its own style, since a stranger is served no other file.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def locked_page(path: Path) -> Middleware:
    page = path.read_text("utf-8")

    @web.middleware
    async def explain(request: web.Request, handler: Handler) -> web.StreamResponse:
        response = await handler(request)
        if response.status == 401 and isinstance(response, web.Response) and response.content_type == "text/plain":
            response.text = page if request.query.get("token") else page.replace('id="wrong"', "hidden")
            response.content_type, response.headers["Content-Security-Policy"] = "text/html", POLICY
        return response

    return explain
