"""The sessions folder. Its hidden subfolders hold the trash, unfinished work and trained models."""

import builtins
import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from platformdirs import user_data_path

from signcam.core.errors import SigncamError
from signcam.core.files import if_free, lock, make_folder
from signcam.sessions.details import Details
from signcam.sessions.recovery import recover
from signcam.sessions.session import Session

NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.EFBIG
RECOVERING = ".recovering.lock"


class NoSuchSession(SigncamError):
    pass


class StillRecording(SigncamError):
    pass


class _Unrecovered(Session):
    """Read as the recorder left it, since there is no room to recover it."""

    def details(self) -> Details:
        return replace(super().details(), **self.measured())


class SessionStore:
    """Nothing is created on disk until there is something to keep."""

    def __init__(self, root: Path | str | None = None) -> None:
        root = root or os.environ.get("SIGNCAM_SESSIONS") or user_data_path("signcam", appauthor=False) / "sessions"
        self.root = Path(root).absolute()
        self._trash = self.root / ".trash"
        self._work = self.root / ".work"

    def sessions(self, trash: bool = False) -> builtins.list[Session]:
        return _sessions_in(self._trash if trash else self.root)

    def list(self) -> builtins.list[dict[str, Any]]:
        """A summary of each session, newest first."""
        return newest_first(session.summary() for session in self.sessions())

    def trash(self) -> builtins.list[dict[str, Any]]:
        return newest_first(session.summary() for session in self.sessions(trash=True))

    def open(self, session_id: str) -> Session:
        return _find(self.root, session_id)

    def is_recording(self, session: Session) -> bool:
        """By any process. One that is being recovered is not."""
        with suppress(OSError), if_free(session.folder / RECOVERING) as idle:
            if idle:
                with if_free(session.recording_lock_path) as free:
                    return not free
        return False

    def finished(self, session_id: str) -> Session:
        """A session that is no longer being recorded, recovered first if need be and if there is room."""
        session = self.open(session_id)
        if session.details().complete:
            return session
        try:
            with _idle(session):
                if not session.details().complete and not recover(session):
                    raise NoSuchSession(f"Session {session_id} was cut short before its first frame.")
        except OSError as error:
            if error.errno not in NO_ROOM:
                raise
            return _Unrecovered(session.folder)
        return session

    def recover(self) -> builtins.list[str]:
        """Recover the sessions that a crash cut short, and clear abandoned work. Gives a sentence on each."""
        notes = []
        for session in self.sessions():
            with suppress(SigncamError, OSError):  # one that cannot be read says so in the list
                if not session.details().complete:
                    notes += self._recover(session)
        self.sweep()
        return notes

    def _recover(self, session: Session) -> builtins.list[str]:
        try:
            details = self.finished(session.id).details()
        except (NoSuchSession, StillRecording):
            return []
        except (SigncamError, OSError) as error:
            return [str(error)]
        if not details.complete:
            return [f"Session {session.id} is kept, and can be exported; it will be recovered once its disk has room."]
        return [f"Recovered {session.id}, which was cut short. {details.damage}".strip()]

    def sweep(self) -> None:
        """Remove the workspaces of processes that were killed. Nothing else in there is signcam's."""
        for held in self._work.glob("*.lock"):
            if re.fullmatch("[0-9a-f]{16}", held.stem):
                with suppress(OSError), if_free(held) as free:
                    if free:
                        _clear(held.with_suffix(""))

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
    found = (Session(folder) for folder in sorted(parent.glob("[!.]*"), key=str) if not folder.is_symlink())
    return [session for session in found if os.path.exists(session.details_path)]  # noqa: PTH110 (it never raises)


def newest_first(summaries: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(summaries, key=lambda row: (row["created"], row["id"]), reverse=True)


def _find(parent: Path, session_id: str) -> Session:
    folder = parent / session_id
    with suppress(OSError, ValueError):  # a name too long, or with a null in it
        plain = folder.name == session_id and not session_id.startswith(".") and not folder.is_symlink()
        if session_id and plain and (folder / "session.json").is_file():
            return Session(folder)
    raise NoSuchSession(f"There is no session {session_id[:80]!r} in {parent}.")


@contextmanager
def _turn(session: Session) -> Iterator[bool]:
    """Waits for anyone who is recovering the session; then true, unless it is being recorded."""
    with lock(session.folder / RECOVERING), if_free(session.recording_lock_path) as free:
        yield free


@contextmanager
def _idle(session: Session) -> Iterator[None]:
    with _turn(session) as free:
        if not free:
            raise StillRecording(f"Session {session.id} is still being recorded.")
        yield


def _move(session: Session, parent: Path) -> None:
    if (parent / session.id).exists():
        raise SigncamError(f"{parent} already holds a session {session.id}.")
    session.folder.rename(parent / session.id)


def _clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
