"""Who may come in: the token, the cookie that stands for it, and the checks that keep other sites out."""

import hmac
import ipaddress
import os
import secrets
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from signcam.stream.server.replies import refusal

COOKIE_LIFE_S = 7 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def stored_secret(path: Path) -> str:
    """A secret that outlives the process, so that open pages get back in after a restart."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(32))
    with suppress(OSError):
        return path.read_text() or secrets.token_urlsafe(32)
    return secrets.token_urlsafe(32)  # a read-only home costs only the reconnection


class Auth:
    """`secret` signs the cookies. `names` are host names to answer to, besides addresses and this machine's own."""

    def __init__(self, token: str, secret: str, names: Iterable[str] = ()) -> None:
        self.token, self._secret = token, secret
        machine = socket.gethostname()
        self._names = {name.lower() for name in ("localhost", machine, f"{machine}.local", *names)}
        self._ticket: str | None = None

    def ticket(self) -> str:
        """A token that works once, for a browser's command line, which other users of the machine can read."""
        self._ticket = secrets.token_urlsafe(24)
        return self._ticket

    def install(self, app: web.Application) -> None:
        app.middlewares.append(self._guard)
        app.on_response_prepare.append(self._stamp)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._knows_host(request):
            raise refusal(web.HTTPForbidden, "signcam does not answer to this host name; add it with --allow-host.")
        if _from_another_site(request):
            raise refusal(web.HTTPForbidden, "signcam takes no requests from other sites.")
        pasted = request.query.get("token", "").rpartition("token=")[2].strip()  # it may be the whole address
        given = pasted or request.headers.get("Authorization", "").removeprefix("Bearer ")
        by_ticket = self._ticket is not None and _same(given, self._ticket)
        if by_ticket:
            self._ticket = None
        if not (by_ticket or _same(given, self.token)):
            expiry = request.cookies.get(_cookie_name(request), "").partition(".")[0]
            if not (_same(request.cookies.get(_cookie_name(request), ""), self._cookie(expiry)) and _future(expiry)):
                raise refusal(web.HTTPUnauthorized, "Open the full address that signcam printed, with its token.")
            return await handler(request)
        response = await handler(request)
        if "token" in request.query and not response.prepared:
            cookie = self._cookie(str(int(time.time()) + COOKIE_LIFE_S))
            response.set_cookie(_cookie_name(request), cookie, httponly=True, samesite="Lax", secure=request.secure)
        return response

    async def _stamp(self, request: web.Request, response: web.StreamResponse) -> None:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)

    def _knows_host(self, request: web.Request) -> bool:
        """A strange name is how another site would borrow our address (DNS rebinding); a number cannot be."""
        try:
            host = request.url.host or ""
            return host in self._names or bool(ipaddress.ip_address(host).version)
        except ValueError:
            return False

    def _cookie(self, expiry: str) -> str:
        return f"{expiry}.{hmac.new(self._secret.encode(), _bytes(expiry), 'sha256').hexdigest()}"


def _from_another_site(request: web.Request) -> bool:
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
        return True
    foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    following_a_link = request.headers.get("Sec-Fetch-Dest") == "document" and not request.path.startswith("/api/")
    return foreign and not following_a_link


def _cookie_name(request: web.Request) -> str:
    return f"signcam-{request.url.port}"  # browsers share cookies between the ports of a host


def _future(expiry: str) -> bool:
    return int(expiry) > time.time()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(_bytes(given), _bytes(expected))


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
