"""A network stream's address, with its secrets kept apart from its name."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote, unquote

from signcam.core.errors import SigncamError
from signcam.core.secrets import public

# The password runs to the last @, so that one typed with a raw @, # or / is still kept whole and out of sight.
URL = re.compile(r"(\w+)://(?:([^:/?]*)(?::(.*))?@)?([^@/?#\s]+)([/?][^@]*)?", re.DOTALL)
HOST = re.compile(r"(?:\[[^\]]+\]|[^:]+)(?::([0-9]{1,5}))?")
SCHEMES = ("rtsp", "rtsps", "http", "https")


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    """With its port, if it has one."""
    path: str = field(repr=False)
    """With its query."""
    login: tuple[str, str] | None = field(repr=False)

    @classmethod
    def parse(cls, text: str, password: str | None = None, schemes: tuple[str, ...] = SCHEMES) -> Self:
        """A password in `text` may be raw or quoted. `password` is literal, and serves if `text` has none."""
        match = URL.fullmatch(text.strip())
        host = match and HOST.fullmatch(match[4])
        if not match or not host or int(host[1] or 0) > 65535 or match[1].lower() not in schemes:
            examples = " or ".join(f"{scheme}://user:password@host:port/path" for scheme in schemes[::2])
            raise SigncamError(f"A stream's address looks like {examples}.")
        user, typed = match[2], match[3] or ""
        if re.match(r"\d+[/?]", typed):  # or it is a port and a path, and the @ is not the login's
            raise SigncamError(
                "That address is ambiguous: write an @ in its path as %40, or a / in its password as %2F."
            )
        login = None if user is None else (unquote(user), unquote(typed) or password or "")
        return cls(match[1].lower(), match[4], match[5] or "", login)

    @property
    def name(self) -> str:
        """Fit to show and to store."""
        # Some cameras take their password as key=value pairs in the path.
        return re.split(r"[^/]*=", public(f"{self.scheme}://{self.host}{self.path}"))[0]

    @property
    def url(self) -> str:
        """With the password, for FFmpeg alone."""
        login = ":".join(quote(part, safe="") for part in self.login) + "@" if self.login else ""
        return f"{self.scheme}://{login}{self.host}{self.path}"

    def refused(self) -> SigncamError:
        """Final, as cameras lock an account that keeps failing."""
        if self.login is None:
            return SigncamError(
                f"{self.name} wants a user name and a password, as in {self.scheme}://user@{self.host}."
            )
        return SigncamError(f"{self.name} refused the user name or password.")
