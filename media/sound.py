"""Carries a video's sound into a new MP4, as AAC, in step with the pictures."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import av
from av.container import InputContainer, OutputContainer

RATE = 48_000


class Sound:
    """The first sound track of `source`, from `start_s` on a player's clock, which becomes 0 in `output`.

    `whole` turns false if some of it cannot be read.
    """

    def __init__(self, source: InputContainer, output: OutputContainer, start_s: float = 0.0) -> None:
        self.whole = True
        self._source, self._output, self._start_s = source, output, start_s
        self._layout = "mono" if source.streams.audio[0].codec_context.layout.nb_channels == 1 else "stereo"
        self._stream = output.add_stream("aac", rate=RATE, layout=self._layout)
        self._frames, self._written_s = self._steady(), 0.0

    def write_until(self, time: float) -> None:
        while self._written_s < time and (frame := next(self._frames, None)):
            self._written_s += frame.samples / RATE
            self._output.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._output.mux(self._stream.encode(None))

    def _steady(self) -> Iterator[av.AudioFrame]:
        """One unbroken run of samples from 0, with silence where the source has none."""
        graph, written = None, 0
        try:
            for frame in self._decoded():
                graph = graph or self._resampler(frame)
                graph.push(frame)
                with suppress(av.BlockingIOError):
                    while isinstance(steady := graph.pull(), av.AudioFrame):
                        steady.pts, steady.time_base, written = written, Fraction(1, RATE), written + steady.samples
                        yield steady
        except (av.FFmpegError, ValueError):
            self.whole = False

    def _decoded(self) -> Iterator[av.AudioFrame]:
        origin = (self._source.start_time or 0) + round(self._start_s * av.time_base)
        if self._start_s:
            self._source.seek(origin)
        for packet in self._source.demux(self._source.streams.audio[0]):
            try:
                frames = self._source.streams.audio[0].decode(packet)
            except av.FFmpegError:
                self.whole = False
                continue
            for frame in frames:
                if frame.time is not None:
                    frame.pts = round((frame.time - origin / av.time_base) * frame.sample_rate)
                frame.time_base = Fraction(1, frame.sample_rate)
                yield frame

    def _resampler(self, first: av.AudioFrame) -> av.filter.Graph:
        graph = av.filter.Graph()
        graph.link_nodes(
            graph.add_abuffer(None, first.sample_rate, first.format, first.layout.name, time_base=first.time_base),
            graph.add("aresample", f"{RATE}:async=1:first_pts=0"),
            graph.add("aformat", f"sample_fmts=fltp:channel_layouts={self._layout}"),
            graph.add("abuffersink"),
        ).configure()
        return graph
