import socket
from contextlib import AsyncExitStack
from urllib.request import urlopen

import pytest
from aiohttp import DummyCookieJar, web
from aiohttp.test_utils import TestClient, TestServer
from driving import live

from signcam.stream.server.auth import Auth, stored_secret

ROUTES = ["/", "/web/live.js", "/nowhere", "/api/health", "/api/sessions", "/api/live", "/api/results", "/api/camera"]


@pytest.fixture(scope="module")
def server(small_clip, tmp_path_factory):
    with live(small_clip, "--allow-host", "lab.example", "--sessions", tmp_path_factory.mktemp("sessions")) as server:
        yield server
        assert "Traceback" not in server.log() and server.token not in server.log()


@pytest.mark.parametrize("path", ROUTES)
def test_every_route_needs_the_token(server, path):
    assert server.ask(path, headers={})[0] == 401
    assert server.ask(f"{path}?token=%C3%A9{server.token}", headers={})[0] == 401
    assert server.ask(path, headers={"Cookie": f"signcam-{server.port}=9999999999.{'0' * 64}"})[0] == 401


def test_the_printed_address_sets_a_cookie_that_scripts_cannot_read(server):
    with urlopen(server.url) as response:
        cookie, policy = response.headers["Set-Cookie"], response.headers["Content-Security-Policy"]
    assert "HttpOnly" in cookie and server.token not in cookie
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
    assert server.ask("/api/sessions", headers={"Cookie": cookie.split(";")[0]})[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost:port"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_other_sites_can_neither_watch_nor_record(server, headers):
    assert server.ask("/api/live", headers=server.headers | headers)[0] == 403
    assert server.ask("/api/recording", {"on": True}, server.headers | headers)[0] == 403
    assert server.status()["recording"] is None


@pytest.mark.parametrize("host", ["localhost:9000", "[::1]:9000", "LAB.example"])
def test_tunnels_and_named_hosts_are_let_in(server, host):
    assert server.ask("/api/status", headers=server.headers | {"Host": host, "Origin": f"http://{host}"})[0] == 200


def test_the_page_cannot_name_a_path_or_url(server, small_clip):
    for name in (str(small_clip), "rtsp://127.0.0.1:1/"):
        assert server.ask("/api/source", {"name": name}) == (400, {"error": "That is not one of the sources on offer."})
    assert server.ask("/web/..%2Fdoor.py")[0] == 404


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/recording", b"\xff"),
        ("/api/recording", {"on": "yes"}),
        ("/api/recording", {"on": True, "title": "x" * 201}),
        ("/api/follow", {"x": 2, "y": 0}),
        ("/api/hand", {"hand": "third"}),
    ],
)
def test_a_bad_request_gets_a_sentence(server, path, body):
    status, answer = server.ask(path, body)
    assert status == 400 and answer["error"].endswith(".")


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [("/api/nowhere", None, 404), ("/api/health", {}, 405), ("/api/live", None, 400), ("/api/hand", 16_000_001, 413)],
)
def test_the_web_librarys_own_refusals_are_sentences_too(server, path, body, status):
    code, answer = server.ask(path, bytes(body) if isinstance(body, int) else body)
    assert code == status and answer["error"].endswith(".")


def test_what_is_not_http_is_refused_quietly(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"GET /?token={server.token} NONSENSE\r\n\r\n".encode())
        assert b"400" in connection.recv(100)


async def test_a_ticket_works_once_and_a_cookie_expires(behind):
    auth = Auth("token", "secret")
    client = await behind(auth)
    ticket = auth.ticket()
    assert [(await client.get(f"/?token={ticket}")).status for _ in range(2)] == [200, 401]
    for expiry, status in [("1", 401), ("9999999999", 200)]:
        cookie = {"Cookie": f"signcam-{client.port}={auth._cookie(expiry)}"}
        assert (await client.get("/", headers=cookie)).status == status


@pytest.fixture
async def behind():
    async with AsyncExitStack() as stack:

        async def answer(request):
            return web.Response()

        async def start(auth):
            app = web.Application()
            auth.install(app)
            app.router.add_get("/", answer)
            return await stack.enter_async_context(TestClient(TestServer(app), cookie_jar=DummyCookieJar()))

        yield start


def test_the_stored_secret_is_private_and_lasts(tmp_path):
    path = tmp_path / "config" / "secret"
    assert stored_secret(path) == stored_secret(path)
    assert path.stat().st_mode & 0o077 == 0
