"""The sessions folder. Its hidden subfolders hold the trash, unfinished work and trained models."""

import builtins
import logging
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from signcam.core.errors import SigncamError
from signcam.core.files import if_free, lock, make_folder
from signcam.sessions.recovery import mend
from signcam.sessions.session import Session

log = logging.getLogger(__name__)


class NoSuchSession(SigncamError):
    pass


class SessionStore:
    """Nothing is created on disk until there is something to keep."""

    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).absolute()
        self._trash = self.root / ".trash"
        self._work = self.root / ".work"

    def sessions(self) -> builtins.list[Session]:
        return _sessions_in(self.root)

    def list(self) -> builtins.list[dict[str, Any]]:
        """A summary of each session, newest first."""
        return _summaries(self.sessions())

    def trash(self) -> builtins.list[dict[str, Any]]:
        return _summaries(_sessions_in(self._trash))

    def open(self, session_id: str) -> Session:
        return _find(self.root, session_id)

    def finished(self, session_id: str) -> Session:
        """A session that is whole, mended first if need be."""
        session = self.open(session_id)
        if not session.details().complete:
            with _idle(session):
                if not session.details().complete and not mend(session):
                    raise NoSuchSession(f"Session {session_id} was cut short before its first frame.")
        return session

    def mend(self) -> builtins.list[str]:
        """Mend the sessions that a crash cut short and clear abandoned work. Returns the IDs of those mended."""
        mended = []
        for session in self.sessions():
            try:
                if not session.details().complete:
                    with _turn(session) as free:
                        if free and not session.details().complete and mend(session):
                            mended.append(session.id)
            except (ValueError, OSError) as error:
                log.warning("Could not open session %s: %s", session.id, error)
        self.sweep()
        return mended

    def sweep(self) -> None:
        """Remove the workspaces of processes that were killed."""
        for folder in self._work.glob("*/"):
            with suppress(OSError), if_free(folder.with_suffix(".lock")) as free:
                if free:
                    _clear(folder)

    def new_folder(self) -> Path:
        """The name for a new session's folder."""
        return make_folder(self.root) / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"

    @contextmanager
    def workspace(self) -> Iterator[Path]:
        """A private folder on the sessions' disk, removed afterwards, or by `sweep` if this process is killed."""
        make_folder(self.root)
        folder = make_folder(self._work) / secrets.token_hex(8)
        with lock(folder.with_suffix(".lock")):
            try:
                yield make_folder(folder)
            finally:
                _clear(folder)

    def delete(self, session_id: str) -> None:
        """Move a session to the trash, where it stays until it is restored or erased."""
        session = self.open(session_id)
        with _idle(session):
            pass  # Windows cannot move a folder that holds an open lock
        _move(session, make_folder(self._trash))

    def restore(self, session_id: str) -> None:
        _move(_find(self._trash, session_id), self.root)

    def erase(self, session_id: str) -> None:
        """Remove a session from the trash for good."""
        shutil.rmtree(_find(self._trash, session_id).folder)


def _sessions_in(parent: Path) -> list[Session]:
    folders = sorted(path.parent for path in parent.glob("[!.]*/session.json"))
    return [Session(folder) for folder in folders if not folder.is_symlink()]


def _summaries(sessions: list[Session]) -> list[dict[str, Any]]:
    return sorted((session.summary() for session in sessions), key=lambda row: (row["created"], row["id"]))[::-1]


def _find(parent: Path, session_id: str) -> Session:
    folder = parent / session_id
    with suppress(OSError, ValueError):  # a name too long, or with a null in it
        plain = folder.name == session_id and not session_id.startswith(".") and not folder.is_symlink()
        if session_id and plain and (folder / "session.json").is_file():
            return Session(folder)
    raise NoSuchSession(f"There is no session {session_id[:80]!r} in {parent}.")


@contextmanager
def _turn(session: Session) -> Iterator[bool]:
    """Waits for anyone who is mending the session; then true, unless it is being recorded."""
    with lock(session.folder / ".mending.lock"), if_free(session.recording_lock_path) as free:
        yield free


@contextmanager
def _idle(session: Session) -> Iterator[None]:
    with _turn(session) as free:
        if not free:
            raise SigncamError(f"Session {session.id} is still being recorded.")
        yield


def _move(session: Session, parent: Path) -> None:
    if (parent / session.id).exists():
        raise SigncamError(f"{parent} already holds a session {session.id}.")
    session.folder.rename(parent / session.id)


def _clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
