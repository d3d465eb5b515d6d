"""Addresses as they may be shown or stored."""

import re

# The login runs to the last @, so that a password typed with a raw @, / or # stays out of sight too.
_LOGIN = re.compile(r"(?<=://)(?:[^/@]*:(?!\d*/).*|[^/]*)@", re.DOTALL)
_ADDRESS = re.compile(r"[\w+.-]+:/+[^\s'\"]+")


def public(address: str) -> str:
    """The address without its login, query or fragment, any of which may hold a secret. A path is left as it is."""
    if "://" not in address:
        return address
    parts = re.split(r"::(?=[\w+.-]+://)", address)  # fsspec chains addresses
    return "::".join(re.split(r"[?#]", _LOGIN.sub("", part))[0] for part in parts)


def without_secrets(text: str) -> str:
    """For a library's message, which may quote an address."""
    return _ADDRESS.sub(lambda match: public(re.sub(":/+", "://", match[0], count=1)), text)
