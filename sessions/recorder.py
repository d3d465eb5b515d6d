"""Writes the live encoder's packets and the analyzer's results as they come, so that a kill loses little."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from fractions import Fraction

import av

from signcam.analysis.codec import to_line
from signcam.analysis.results import Result
from signcam.core.errors import SigncamError
from signcam.core.files import lock, make_folder
from signcam.media.clock import PTS_PER_SECOND
from signcam.sessions.recovery import mend
from signcam.sessions.session import Session
from signcam.sessions.store import SessionStore

# Fragments are readable as soon as they are written, and closing turns them into an ordinary MP4 in place.
MP4_OPTIONS = {
    "movflags": "hybrid_fragmented+frag_keyframe+delay_moov+default_base_moof",
    "frag_duration": "200000",
    "flush_packets": "1",
}
MAX_GAP_SECONDS = 3600  # a longer outage is shortened to this, as MP4 limits how long one frame may last
MAX_WAITING_FRAMES = 3600
# Recording stops while there is still room to close the files and to save labels.
SPARE_BYTES, SPARE_BYTES_PER_FRAME = 512 << 10, 64


class Recorder:
    """Records one session, from one thread. Packets are H.264 in Annex B form, without B-frames."""

    def __init__(
        self, store: SessionStore, width: int, height: int, title: str = "", signer: str = "", source: str = ""
    ) -> None:
        self._frames, self._origin, self._pts = 0, 0.0, -1
        self._waiting: dict[float, tuple[int, float]] = {}  # capture time -> frame number and time in the video
        self._closed = False
        with _explained(), ExitStack() as undo:
            self.session = Session(make_folder(store.new_folder()))
            undo.callback(shutil.rmtree, self.session.folder, ignore_errors=True)
            self._lock = undo.enter_context(lock(self.session.recording_lock_path))
            self.session.begin(width, height, title, signer, source)
            self._results = undo.enter_context(self.session.results_path.open("ab"))
            self._video = av.open(str(self.session.video_path), "w", format="mp4", options=MP4_OPTIONS)
            self._stream = self._video.add_mux_stream("h264", width=width, height=height)
            self._stream.time_base = Fraction(1, PTS_PER_SECOND)
            undo.pop_all()
        self.id = self.session.id

    def add_packet(self, data: bytes, time: float, keyframe: bool) -> None:
        if self._closed or not (self._frames or keyframe):
            return
        if not self._frames:
            self._origin = time
        self._origin = max(self._origin, time - self._pts / PTS_PER_SECOND - MAX_GAP_SECONDS)
        pts = max(round((time - self._origin) * PTS_PER_SECOND), self._pts + 1)
        packet = av.Packet(data)
        packet.stream, packet.time_base, packet.is_keyframe = self._stream, Fraction(1, PTS_PER_SECOND), keyframe
        packet.pts = packet.dts = pts
        packet.duration = min(pts - self._pts, PTS_PER_SECOND // 5) if self._frames else PTS_PER_SECOND // 30
        with self._stopping_on_failure():
            spare = SPARE_BYTES + SPARE_BYTES_PER_FRAME * self._frames + 8 * len(data)
            if shutil.disk_usage(self.session.folder).free < spare:
                self.close()
                raise OSError(errno.ENOSPC, "No space left on device")
            self._video.mux(packet)
        self._waiting[time] = self._frames, pts / PTS_PER_SECOND
        if len(self._waiting) > MAX_WAITING_FRAMES:
            del self._waiting[next(iter(self._waiting))]
        self._frames, self._pts = self._frames + 1, pts

    def add_result(self, result: Result) -> None:
        """Takes the settled result of a frame whose packet came with the same time; any other is dropped."""
        if self._closed or result.time not in self._waiting:
            return
        frame, time = self._waiting.pop(result.time)
        with self._stopping_on_failure():
            self._results.write(to_line(replace(result, frame=frame, time=time)))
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
            with _explained():
                if intact and self._frames:
                    self.session.finish()
                else:
                    mend(self.session)
        finally:
            self._lock.release()

    @contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        with _explained():
            try:
                yield
            except (OSError, av.FFmpegError):
                with suppress(SigncamError):  # then the next start mends it
                    self._close(intact=False)
                raise


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, av.FFmpegError) as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "The disk is full" if full else f"The session could not be written ({error.strerror})"
        raise SigncamError(f"{cause}, so recording has stopped; what was recorded is kept.") from None
