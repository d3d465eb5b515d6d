"""A camera that serves MJPEG over HTTP on loopback."""

import hashlib
import ssl
import threading
from base64 import b64encode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from urllib.request import parse_http_list, parse_keqv_list

import cv2
from rtsp_server import PASSWORD, USER, free_port

from signcam.stream.sources.demo import demo_picture

PICTURE = cv2.resize(demo_picture(1.0), (320, 180), interpolation=cv2.INTER_AREA)
JPEG = cv2.imencode(".jpg", PICTURE)[1].tobytes()
CHALLENGES = {"basic": 'Basic realm="cam"', "digest": 'Digest realm="cam", qop="auth", nonce="n0"'}


def part(jpeg=JPEG):
    return b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)


class MjpegServer:
    """Sends `parts` in a loop, while `flowing` is set. `requests` holds each one's path and Authorization."""

    def __init__(self, login=None, parts=(), status=200, headers=None, certificate=None):
        self.login, self.parts, self.status, self.certificate = login, parts or [part()], status, certificate
        self.headers = {"Content-Type": "multipart/x-mixed-replace; boundary=frame"} | (headers or {})
        self.port, self.requests, self.flowing = free_port(), [], threading.Event()
        self.flowing.set()

    def url(self, login="", path="/video"):
        return f"http{'s' * bool(self.certificate)}://{login}127.0.0.1:{self.port}{path}"

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self._server.camera, self._server.stopped = self, threading.Event()
        if self.certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(*self.certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._server.stopped.set()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera, given = self.server.camera, self.headers.get("Authorization", "")
        camera.requests.append((self.path, given))
        let_in = not camera.login or getattr(self, f"fits_{camera.login}")(given)
        self.send_response(camera.status if let_in else 401)
        for name, value in (camera.headers if let_in else {"WWW-Authenticate": CHALLENGES[camera.login]}).items():
            self.send_header(name, value)
        self.end_headers()
        chunked = "Transfer-Encoding" in camera.headers
        with suppress(OSError):
            for data in cycle(camera.parts if let_in else []):
                if camera.flowing.is_set() and data:
                    self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data) if chunked else data)
                if data is None:  # nothing more will come
                    self.server.stopped.wait()
                if self.server.stopped.wait(0.03):
                    return

    def fits_basic(self, given):
        return given == "Basic " + b64encode(f"{USER}:{PASSWORD}".encode()).decode()

    def fits_digest(self, given):
        def md5(*words):
            return hashlib.md5(":".join(words).encode()).hexdigest()

        terms = parse_keqv_list(parse_http_list(given.removeprefix("Digest "))) if given.startswith("Digest") else None
        secret, asked = md5(USER, "cam", PASSWORD), md5("GET", self.path)
        return terms and terms["response"] == md5(secret, "n0", terms["nc"], terms["cnonce"], "auth", asked)

    def log_message(self, *_):
        pass
