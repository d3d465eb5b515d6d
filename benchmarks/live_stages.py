"""Where a live frame's CPU goes, at 720p and 30 fps with a viewer and a recording. Sending is not included.

python benchmarks/live_stages.py DATA_DIR
"""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from rig import bench_clip, converted, report

from signcam.media.decoding import read_frames
from signcam.media.encoding import full_quality
from signcam.segmenters.model import Model
from signcam.sessions.recorder import Recorder
from signcam.sessions.store import SessionStore
from signcam.stream.live.scene import Scene

spent = Counter()


def timed(name, work):
    def run(*args):
        began = time.thread_time()
        outcome = work(*args)
        spent[name] += time.thread_time() - began
        return outcome

    return run


def main(data, scratch):
    frames = read_frames(converted(bench_clip(data), scratch / "clip.mp4", 720, 30))
    scene, encoder = Scene(Model.load(), "auto"), full_quality()
    scene.analyzer.process = timed("the Analyzer", scene.analyzer.process)
    recorder, sizes = Recorder(SessionStore(scratch), (1280, 720)), []
    while frame := timed("decoding", next)(frames, None):
        analysed, news = timed("letters, shapes, events and the message", scene.process)(frame, True)
        packet = timed("encoding", encoder.encode)(frame)
        timed("recording", recorder.add_packet)(packet.data, packet.time, packet.keyframe)
        for result in news.settled:
            timed("recording", recorder.add_result)(result)
        sizes.append((len(packet.data), len(analysed.message)))
    recorder.close()
    spent["letters, shapes, events and the message"] -= spent["the Analyzer"]
    report("CPU ms a frame", {name: 1000 * seconds / len(sizes) for name, seconds in spent.items()})
    report("bytes a frame", dict(zip(("video", "message"), np.mean(sizes, axis=0), strict=True)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
