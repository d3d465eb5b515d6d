"""The one place that decides which model is in use, and the models that a sessions folder has trained."""

import logging
import os
import secrets
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.core.files import damaged, lock, make_folder, read_json, write_json
from signcam.segmenters.model import Model
from signcam.sessions.store import SessionStore

log = logging.getLogger(__name__)

SHIPPED = "shipped"


class Models:
    """In use is the `override`, a file or "shipped", if there is one; else the last adopted; else the shipped model."""

    def __init__(self, store: SessionStore, override: str | os.PathLike[str] | None = None) -> None:
        self.store, self.override = store, override and os.fspath(override)
        self._folder = store.root / ".models"
        self._history = self._folder / "adopted.json"

    @property
    def path(self) -> Path | None:
        """Of the model in use; None for the shipped one."""
        if self.override:
            return None if self.override == SHIPPED else Path(self.override).absolute()
        return next((self.file(name) for name in self._adopted()[-1:]), None)

    @property
    def name(self) -> str:
        path = self.path
        return path.name if path else SHIPPED

    def describe(self) -> str:
        path = self.path
        if path is None:
            return "the shipped model"
        return f"the model {self.override}" if self.override else f"your adopted model {path.name}"

    def load(self) -> Model:
        """The model in use, with the shipped parts that it lacks."""
        if (path := self.path) is None:
            return Model.load()
        try:
            return _complete(path, path.stat().st_mtime_ns if path.exists() else 0)
        except SigncamError as error:
            way_out = "" if self.override else "`signcam train --restore` goes back to the one before."
            raise SigncamError(error.sentence, way_out) from None

    def trained(self) -> list[str]:
        """The names of the models that were trained here, oldest first."""
        return sorted(path.name for path in self._folder.glob("[!.]*.npz"))

    def new_path(self) -> Path:
        make_folder(self.store.root)
        return make_folder(self._folder) / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.npz"

    def adopt(self, name: str) -> None:
        """Put a model that was trained here in use, or the shipped one. That ends any override."""
        if name != SHIPPED and name not in self.trained():
            raise SigncamError(f"There is no model {name[:80]!r}.", "`signcam train --list` names them.")
        Model.load(self.file(name))
        make_folder(self.store.root)
        with lock(make_folder(self._folder) / "adopted.lock"):
            self._write([*(earlier for earlier in self._adopted() if earlier != name), name])
        self.override = None

    def restore(self, leaving: str | None = None) -> None:
        """Go back to the model before. With `leaving`, only if that one is in use. Its file is kept."""
        if not self._history.exists():
            raise SigncamError("The shipped model is in use, so there is none to go back to.")
        with lock(self._folder / "adopted.lock"):
            names = self._adopted()
            if not names and not self._is_damaged():
                raise SigncamError("The shipped model is in use, so there is none to go back to.")
            if leaving is None or names[-1:] == [leaving]:
                self._write(names[:-1])

    def file(self, name: str) -> Path | None:
        return None if name == SHIPPED else self._folder / Path(name).name

    def _adopted(self) -> list[str]:
        """Oldest first."""
        if self._is_damaged():
            _warn_once(
                f"{self._history} is damaged, so the shipped model is in use; `signcam train --list` names "
                "your models, and `signcam train --use NAME` chooses one."
            )
            return []
        return [name for name in self._listed() if (path := self.file(name)) is None or path.is_file()]

    def _listed(self) -> list[str]:
        names = read_json(self._history).get("models") if self._history.exists() else []
        if not isinstance(names, list) or not all(isinstance(name, str) and "\0" not in name for name in names):
            raise damaged(self._history)
        return names

    def _is_damaged(self) -> bool:
        try:
            self._listed()
        except SigncamError:
            return True
        return False

    def _write(self, names: list[str]) -> None:
        if self._is_damaged():
            self._history.replace(self._history.with_stem("adopted.damaged"))
        write_json(self._history, {"models": names})


@lru_cache(2)
def _complete(path: Path, version: int) -> Model:
    return Model.load(path).complete()


@cache
def _warn_once(sentence: str) -> None:
    log.warning(sentence)
