"""Writes the live encoder's packets and the analyzer's results as they come, so that a kill loses little."""

import errno
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from time import monotonic

import av

from signcam.analysis.results import Result
from signcam.core.errors import SigncamError
from signcam.core.files import lock, make_folder, sync
from signcam.media.clock import PTS_PER_SECOND
from signcam.media.encoding import Size
from signcam.media.fragments import FRAGMENTED, PacketWriter, Sample
from signcam.sessions.labels import Labels, PersonEntry
from signcam.sessions.recovery import recover
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore

SYNC_EVERY_S = 1.0
MAX_GAP_SECONDS = 3600  # a longer outage is shortened to this, as MP4 limits how long one frame may last
MAX_WAITING_FRAMES = 3600
# Recording stops while there is still room to close the files and to save labels.
SPARE_BYTES, SPARE_BYTES_PER_FRAME = 512 << 10, 64


class Recorder:
    """Records one session, from one thread. Packets are H.264 in Annex B form, without B-frames."""

    def __init__(self, store: SessionStore, size: Size, started: float | None = None, **details: str) -> None:
        """`started` is when the first frame was captured, as `time.time` counts."""
        self._frames, self._origin, self._pts, self._synced_at = 0, 0.0, -1, monotonic()
        self._waiting: dict[float, tuple[int, float]] = {}  # capture time -> frame number and time in the video
        self._followed, self._ignored = Counter[int | None](), set[int]()
        self._closed = False
        moment = datetime.now(UTC) if started is None else datetime.fromtimestamp(started, UTC)
        with _explained(store.root), ExitStack() as undo:
            self.session = Session(make_folder(store.new_folder()))
            undo.callback(shutil.rmtree, self.session.folder, ignore_errors=True)
            self._lock = undo.enter_context(lock(self.session.recording_lock_path))
            self.session.begin(size, started=moment.isoformat(timespec="milliseconds"), **details)
            self._results = undo.enter_context(self.session.results_path.open("ab"))
            self._video = PacketWriter(self.session.video_path, size, FRAGMENTED)
            undo.pop_all()
        self.id = self.session.id

    def time_of(self, captured: float) -> float:
        """A capture time, as a time in the video."""
        return round(captured - self._origin, 6)

    def note_people(self, entries: Iterable[PersonEntry]) -> None:
        labels = Labels.of(entries)
        self._ignored = labels.ignored
        with self._stopping_on_failure():
            labels.save(self.session.labels_path)

    def expect(self, words: Sequence[str]) -> None:
        with self._stopping_on_failure():
            self.session.expect(words)

    def rename(self, title: str | None = None, signer: str | None = None) -> None:
        with self._stopping_on_failure():
            self.session.rename(title or None, signer)

    def add_packet(self, data: bytes, time: float, keyframe: bool) -> None:
        if self._closed or not (self._frames or keyframe):
            return
        if not self._frames:
            self._origin = time
        self._origin = max(self._origin, time - self._pts / PTS_PER_SECOND - MAX_GAP_SECONDS)
        pts = max(round((time - self._origin) * PTS_PER_SECOND), self._pts + 1)
        duration = min(pts - self._pts, PTS_PER_SECOND // 5) if self._frames else PTS_PER_SECOND // 30
        with self._stopping_on_failure():
            spare = SPARE_BYTES + SPARE_BYTES_PER_FRAME * self._frames + 8 * len(data)
            if shutil.disk_usage(self.session.folder).free < spare:
                self.close()
                raise OSError(errno.ENOSPC, "No space left on device")
            self._video.write(Sample(data, pts, duration, keyframe))
            if monotonic() - self._synced_at >= SYNC_EVERY_S:  # so that a power cut loses no more than a kill
                self._synced_at = monotonic()
                self._sync()
        self._waiting[time] = self._frames, pts / PTS_PER_SECOND
        if len(self._waiting) > MAX_WAITING_FRAMES:
            del self._waiting[next(iter(self._waiting))]
        self._frames, self._pts = self._frames + 1, pts

    def add_result(self, result: Result) -> None:
        """Takes the settled result of a frame whose packet came with the same time; any other is dropped."""
        if self._closed or result.time not in self._waiting:
            return
        frame, time = self._waiting.pop(result.time)
        self._followed[result.person] += 1
        with self._stopping_on_failure():
            self._results.write(replace(result, frame=frame, time=time).to_line())
            self._results.flush()

    def close(self) -> None:
        """A recording without a frame leaves no session."""
        self._close(intact=True)

    def _close(self, intact: bool) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            for file in (self._results, self._video):
                try:
                    file.close()
                except (OSError, av.FFmpegError):
                    intact = False
            with _explained(self.session.folder.parent, self.session):
                if intact and self._frames:
                    self._sync()
                    followed = (n for n, _ in self._followed.most_common() if n and n not in self._ignored)
                    self.session.finish(person=next(followed, 1))
                else:
                    recover(self.session)
        finally:
            self._lock.release()

    def _sync(self) -> None:
        sync(self.session.video_path)
        sync(self.session.results_path)

    @contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        with _explained(self.session.folder.parent, self.session):
            try:
                yield
            except (OSError, av.FFmpegError):
                with suppress(SigncamError):  # then the next start recovers it
                    self._close(intact=False)
                raise


@contextmanager
def _explained(root: Path, session: Session | None = None) -> Iterator[None]:
    try:
        yield
    except (OSError, av.FFmpegError) as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "The disk is full" if full else f"The session could not be written in {root} ({error.strerror})"
        kept = session is not None and session.folder.exists()
        outcome = "recording has stopped; what was recorded is kept" if kept else "nothing was recorded"
        raise SigncamError(f"{cause}, so {outcome}.") from None
