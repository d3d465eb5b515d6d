"""Network cameras. FFmpeg's errors quote the URL, password and all, so none of them leaves this module."""

import re
from collections.abc import Generator
from dataclasses import dataclass, field
from threading import Event
from urllib.parse import quote, unquote

import av

from signcam.core.errors import SigncamError
from signcam.media.decoding import ANY_METADATA, Frame, decode
from signcam.stream.sources.base import Unavailable

OPEN_TIMEOUT_S, READ_TIMEOUT_S = 5.0, 2.0
LOW_DELAY = {"probesize": "32", "analyzeduration": "0", "flags": "low_delay", "allowed_media_types": "video"}
# The password runs to the last @, so that one typed with a raw @, # or / is still kept whole and out of sight.
URL = re.compile(r"(rtsps?)://(?:([^:/]*)(?::(.*))?@)?([^@/?#]+)([/?][^@]*)?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class RtspAddress:
    name: str
    url: str = field(repr=False)

    @classmethod
    def parse(cls, text: str, password: str | None = None) -> "RtspAddress":
        """A password in `text` may be raw or quoted. `password` is literal, and serves if `text` has none."""
        if not (match := URL.fullmatch(text.strip())):
            raise SigncamError("A stream's address looks like rtsp://user:password@host:554/path.")
        scheme, user, typed, host, path = match[1].lower(), match[2], match[3], match[4], match[5] or ""
        if re.match(r"\d+[/?]", typed or ""):  # or it is a port and a path, and the @ is not the login's
            raise SigncamError(
                "That address is ambiguous: write an @ in its path as %40, or a / in its password as %2F."
            )
        login = ""
        if user is not None:
            login = f"{quote(unquote(user), safe='')}:{quote(unquote(typed or '') or password or '', safe='')}@"
        # Some cameras take their password in the query, or as key=value pairs in the path.
        public_path = re.split(r"\?|[^/?]*=", path)[0]
        return cls(f"{scheme}://{host}{public_path}", f"{scheme}://{login}{host}{path}")

    def trouble(self, error: av.FFmpegError) -> SigncamError:
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            return SigncamError(f"{self.name} refused the user name or password.")
        reason = "it has stopped answering" if isinstance(error, av.ExitError) else error.strerror
        return Unavailable(f"Cannot reach {self.name}: {reason}.")


class RtspSource:
    worth_waiting_for = True

    def __init__(self, address: RtspAddress, transport: str = "tcp") -> None:
        self.name = address.name
        self._address = address
        self._options = {**LOW_DELAY, "rtsp_transport": transport}

    def frames(self, stop: Event) -> Generator[Frame]:
        timeouts = OPEN_TIMEOUT_S, READ_TIMEOUT_S
        try:
            with av.open(self._address.url, options=self._options, timeout=timeouts, **ANY_METADATA) as feed:
                if not feed.streams.video:
                    raise Unavailable(f"{self.name} sends no video.")
                yield from decode(feed)
        except av.FFmpegError as error:
            raise self._address.trouble(error) from None
        raise Unavailable(f"{self.name} ended its stream.")
