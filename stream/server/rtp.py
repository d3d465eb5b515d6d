"""Every reach into the private parts of aiortc and aioice. Each has a test, and pyproject.toml bounds the version."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from aioice import ice
from aiortc import RTCRtpSender

_all_addresses = ice.get_host_addresses
_only_address: ContextVar[str | None] = ContextVar("only_address", default=None)


def _host_addresses(use_ipv4: bool, use_ipv6: bool) -> list[str]:
    address = _only_address.get()
    return [address] if address else _all_addresses(use_ipv4, use_ipv6)


ice.get_host_addresses = _host_addresses


@contextmanager
def gathering_on(address: str | None) -> Iterator[None]:
    """Open WebRTC's ports on one address. Left alone, aioice takes every interface except loopback."""
    token = _only_address.set(address)
    try:
        yield
    finally:
        _only_address.reset(token)


def on_picture_loss(sender: RTCRtpSender, callback: Callable[[], None]) -> None:
    """aiortc would pass the request to its own encoder, which ready packets bypass."""
    sender._send_keyframe = callback  # type: ignore[method-assign]


def last_timestamp(sender: RTCRtpSender) -> int:
    """The RTP timestamp of the last frame sent. They start at random."""
    return sender._RTCRtpSender__rtp_timestamp  # type: ignore[attr-defined]
