"""Reads the JSON messages that pages send."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any, TypeVar

from aiohttp import web

from signcam.core.errors import SigncamError

T = TypeVar("T", str, float, bool)


def parse(data: str | bytes) -> dict[str, Any]:
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise SigncamError("A message must be a JSON object.")
    return message


async def json_object(request: web.Request) -> dict[str, Any]:
    return parse(await request.read())


def query_number(request: web.Request, name: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", text := request.query.get(name, "")):
        raise SigncamError(f"The query needs {name}, a whole number.")
    return int(text)


def field(message: Mapping[str, Any], name: str, kind: type[T], default: T | None = None) -> T:
    value = message.get(name, default)
    if kind is float and type(value) is int and value.bit_length() < 64:
        value = float(value)
    if not isinstance(value, kind) or (isinstance(value, float) and not math.isfinite(value)):
        wanted = {str: "text", float: "a number", bool: "true or false"}[kind]
        raise SigncamError(f'"{name}" must be {wanted}.')
    return value
