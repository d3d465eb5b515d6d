"""Reads the small JSON messages that pages send."""

import json
import math
from collections.abc import Mapping
from typing import Any, TypeVar

from signcam.trackers.errors import SigncamError

T = TypeVar("T", str, float, bool)

MAX_MESSAGE_BYTES = 65_536


def parse(data: str | bytes) -> Mapping[str, Any]:
    if len(data) > MAX_MESSAGE_BYTES:
        raise SigncamError(f"A message may hold {MAX_MESSAGE_BYTES} bytes at most.")
    try:
        message = json.loads(data, parse_int=float)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise SigncamError("A message must be a JSON object.")
    return message


def field(message: Mapping[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    value = message.get(name, default)
    if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
        wanted = {str: "text", float: "a number", bool: "true or false"}[kind]
        raise SigncamError(f'"{name}" must be {wanted}.')
    return value
