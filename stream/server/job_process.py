"""The child process of a job: one request as a line of JSON on stdin, then progress and an outcome on stdout."""

import json
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

Progress = Callable[[float], None]
Outcome = dict[str, Any]


def train(root: str, progress: Progress) -> Outcome:
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.retraining import retrain

    report = retrain(SessionStore(root), progress=progress)
    notes = [report.verdict, *report.notes]
    return {"model": report.model.name, "adopted": report.adopted, "rows": report.rows(), "notes": notes}


def import_(root: str, progress: Progress, video: str, labels: str | None = None, **options: Any) -> Outcome:
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline.importing import Import, import_video

    job = Import(Path(video), Path(labels) if labels else None, **options)
    session, notes = import_video(SessionStore(root), job, progress)
    return {"session": session.id, "notes": notes}


def export(root: str, progress: Progress, session: str, target: str) -> Outcome:
    from signcam.sessions.store import SessionStore
    from signcam.stream.offline import exporting

    exporting.export(SessionStore(root), session, Path(target), progress=progress)
    return {"session": session}


def main() -> None:
    request = json.loads(sys.stdin.readline())
    if sys.platform != "win32":
        os.nice(10)  # before the heavy imports, and before any thread starts
        threading.Thread(target=_exit_with_parent, daemon=True).start()
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints stays out of the channel
    from signcam.core.errors import SigncamError

    reported = -1.0

    def send(**message: Any) -> None:
        print(json.dumps(message), file=channel, flush=True)

    def progress(done: float) -> None:
        nonlocal reported
        if done - reported >= 0.002:
            send(progress=(reported := done))

    tasks: dict[str, Callable[..., Outcome]] = {"train": train, "import": import_, "export": export}
    try:
        send(outcome=tasks[request.pop("kind")](progress=progress, **request))
    except SigncamError as error:
        send(error=str(error))
    except OSError as error:
        send(error=f"{error.strerror or error}.")


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    main()
