"""MJPEG over HTTP, as phones and small boards serve it.

FFmpeg could read it, but would follow redirects and take any certificate. This asks for one address, of one host.
"""

import ssl
import time
from base64 import b64encode
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from threading import Event
from urllib.parse import quote
from urllib.request import (
    HTTPDigestAuthHandler,
    HTTPPasswordMgrWithDefaultRealm,
    Request,
    parse_http_list,
    parse_keqv_list,
)

from signcam.core.errors import SigncamError
from signcam.media.decoding import MAX_SIDE, Frame
from signcam.stream.sources.address import Address
from signcam.stream.sources.base import LONGEST_SILENCE_S, Unavailable
from signcam.stream.sources.jpeg import JpegDecoder

CONNECT_TIMEOUT_S = 5.0
MAX_PICTURE_BYTES = 32_000_000
MAX_HEADER_BYTES = 8192
MAX_BAD_PICTURES = 30  # in a row
END_OF_JPEG = b"\xff\xd9\r\n"


class MjpegSource:
    worth_waiting_for = True

    def __init__(self, address: Address) -> None:
        self.name = address.name
        self._address = address
        self._path = quote("/" + address.path.partition("#")[0].removeprefix("/"), safe="%/?:=&;+,$!*'()~[]")
        self._has_played = False

    def frames(self, stop: Event) -> Generator[Frame]:
        decoder, bad = JpegDecoder(MAX_SIDE), 0
        try:
            with self._stream() as reply:
                for jpeg in _parts(reply):
                    arrival, image = time.monotonic(), decoder.decode(jpeg)
                    bad = 0 if image is not None else bad + 1
                    if image is not None:
                        self._has_played = True
                        yield Frame(image, arrival)
                    elif bad >= MAX_BAD_PICTURES or stop.is_set():
                        raise Unavailable(f"{self.name} sends pictures that are damaged, too large or not JPEG.")
        except SigncamError:
            raise
        except ssl.SSLCertVerificationError as error:
            advice = "if the camera signed its own, name that file in SSL_CERT_FILE"
            reason = error.verify_message.rstrip(".")
            raise SigncamError(f"The certificate of {self.name} is not trusted ({reason}); {advice}.") from None
        except OSError as error:
            reason = "it has stopped answering" if isinstance(error, TimeoutError) else error.strerror or "it hung up"
            raise Unavailable(f"Cannot reach {self.name}: {reason}.") from None
        except (HTTPException, ValueError):  # their messages may quote the query
            raise Unavailable(f"{self.name} broke off its stream, or garbled it.") from None
        raise Unavailable(f"{self.name} ended its stream.")

    @contextmanager
    def _stream(self) -> Iterator[HTTPResponse]:
        """The password is sent only when it is asked for, and in the way that is asked."""
        with self._get({}) as reply:
            if reply.status != 401 or self._address.login is None:
                yield self._checked(reply)
                return
        with self._get({"Authorization": self._authorization(reply, *self._address.login)}) as reply:
            yield self._checked(reply)

    @contextmanager
    def _get(self, headers: dict[str, str]) -> Iterator[HTTPResponse]:
        kind = HTTPSConnection if self._address.scheme == "https" else HTTPConnection
        with closing(kind(self._address.host, timeout=CONNECT_TIMEOUT_S)) as connection:
            connection.request("GET", self._path, headers=headers)
            connection.sock.settimeout(LONGEST_SILENCE_S)
            with connection.getresponse() as reply:
                yield reply

    def _authorization(self, refusal: HTTPResponse, user: str, password: str) -> str:
        challenges = [each.partition(" ") for each in refusal.headers.get_all("WWW-Authenticate", [])]
        digests = [parse_keqv_list(parse_http_list(terms)) for kind, _, terms in challenges if kind.lower() == "digest"]
        if not digests:
            return "Basic " + b64encode(f"{user}:{password}".encode()).decode()
        url, passwords = f"http://camera{self._path}", HTTPPasswordMgrWithDefaultRealm()
        passwords.add_password(None, "camera", user, password)
        # Cameras list their strongest hash first, and Python before 3.14 has only the last, MD5.
        return f"Digest {HTTPDigestAuthHandler(passwords).get_authorization(Request(url), digests[-1])}"

    def _checked(self, reply: HTTPResponse) -> HTTPResponse:
        # A camera that has played before may show a page while it restarts, or serves somebody else.
        wrong = Unavailable if self._has_played else SigncamError
        if reply.status in (401, 403):
            raise self._address.refused()
        if 300 <= reply.status < 400:
            raise wrong(f"{self.name} redirects elsewhere; give the stream's own address.")
        if reply.status != 200:
            raise Unavailable(f"{self.name} answers with error {reply.status}.")
        # FFmpeg's own server names no type.
        if reply.headers.get_content_maintype() != "multipart" and not reply.peek(2).startswith(b"--"):
            raise wrong(f"{self.name} is not an MJPEG stream; that address often ends in /video or /stream.")
        return reply


def _parts(reply: HTTPResponse) -> Iterator[bytes]:
    """Each picture as soon as it is whole. Cameras differ in their dashes and blank lines, and some give no length."""
    boundary = b"--" + (reply.headers.get_boundary() or "").strip("-").encode()
    length, headed, passed = None, False, 0
    while line := reply.readline(MAX_HEADER_BYTES):
        name, _, value = line.lower().partition(b":")
        length, passed = int(value) if name == b"content-length" else length, passed + len(line)
        if not 0 <= (length or 0) <= MAX_PICTURE_BYTES - passed:
            raise ValueError
        if line.strip():
            headed = True
        elif headed:
            picture = _up_to(boundary, reply) if length is None else reply.read(length)
            if len(picture) < (length or 0):  # the stream was cut
                return
            yield picture
            length, headed, passed = None, False, 0


def _up_to(boundary: bytes, reply: HTTPResponse) -> bytes:
    picture = bytearray()
    while not picture.endswith((END_OF_JPEG, boundary + b"\r\n", boundary + b"\n")):
        if not (line := reply.readline(MAX_HEADER_BYTES)) or len(picture) > MAX_PICTURE_BYTES:
            raise ValueError
        picture += line
    return bytes(picture)
