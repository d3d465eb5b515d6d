"""Keeps the live model the one that is in use, and lists those that could be."""

import asyncio
import logging
from asyncio import to_thread
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.segmenters.model import Model
from signcam.sessions.models import SHIPPED, Models

GIVEN = "given"  # the name of the file that signcam was started with
WATCH_S = 1.0

log = logging.getLogger(__name__)


class LiveModel:
    def __init__(self, models: Models, use_model: Callable[[Model], None]) -> None:
        self._models, self._use_model = models, use_model
        self._given = models.path if models.override else None
        self._switching = asyncio.Lock()
        self.path = models.path

    async def watch(self) -> None:
        """`signcam train` in a terminal switches the live model too."""
        while True:
            await asyncio.sleep(WATCH_S)
            await self.follow()

    async def follow(self) -> None:
        async with self._switching:
            try:
                if (path := await to_thread(lambda: self._models.path)) != self.path:
                    self.path = path
                    self._use_model(await to_thread(self._models.load))
            except (SigncamError, OSError) as error:
                log.warning("The live model stays as it is: %s", error)

    def adopt(self, name: str) -> None:
        if name == GIVEN and self._given:
            Model.load(self._given)
            self._models.override = str(self._given)
        else:
            self._models.adopt(name)

    def describe(self) -> dict[str, Any]:
        """The models, newest first. Nothing can be restored while a model that signcam was started with is in use."""
        models = self._models
        rows = [{"name": GIVEN, "file": str(self._given), **_about(self._given)}] if self._given else []
        rows += [{"name": name, **_about(models.file(name))} for name in reversed(models.trained())]
        rows.append({"name": SHIPPED, "tiers": list(Model.load().tiers)})
        in_use = GIVEN if models.override and models.path else models.name
        return {"models": rows, "in_use": in_use, "restorable": not models.override and in_use != SHIPPED}


def _about(path: Path | None) -> dict[str, Any]:
    assert path
    try:
        return _read(path, path.stat().st_mtime)
    except OSError as error:
        return {"tiers": [], "problem": f"{path} cannot be read: {error.strerror}."}


@lru_cache(1024)
def _read(path: Path, modified: float) -> dict[str, Any]:
    moment = datetime.fromtimestamp(modified)
    with suppress(ValueError):  # a copy has a new date, and the same name
        moment = datetime.strptime(path.name[:15], "%Y%m%d-%H%M%S")
    trained = moment.astimezone().isoformat(timespec="seconds")
    try:
        return {"trained": trained, "tiers": list(Model.load(path).tiers)}
    except SigncamError as error:
        return {"trained": trained, "tiers": [], "problem": error.sentence}
