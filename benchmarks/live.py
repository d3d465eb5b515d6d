"""One viewer in Chromium: start-up, rates, latency, CPU, and whether overlays are on their frames.

python benchmarks/live.py DATA_DIR
"""

import argparse
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from rig import (
    bench_clip,
    box_offsets,
    chromium,
    converted,
    fake_camera,
    live,
    look_at_frames,
    open_page,
    report,
    watch,
    write_jolting,
)

NO_WEBRTC = "RTCRtpReceiver.getCapabilities = () => ({ codecs: [] }); window.connection = { getStats: () => [] };"


def start_and_stop(browser, clip, scratch):
    starts, stops = [], []
    for _ in range(5):
        began = time.monotonic()
        with live(clip, "--sessions", scratch, "--record") as server:
            page = open_page(browser, server.url)
            starts.append(time.monotonic() - began)
            began = time.monotonic()
            server.process.send_signal(signal.SIGINT)
            server.process.wait()
            stops.append(time.monotonic() - began)
        page.close()
    return {"first picture s, median": np.median(starts), "worst": max(starts), "Ctrl-C s, worst": max(stops)}


def main(data, seconds, scratch):
    clip = bench_clip(data)
    with chromium() as browser:
        report("start and stop", start_and_stop(browser, clip, scratch))
        cases = {
            "720p 24 fps": (clip, [], ""),
            "720p 24 fps, WebSocket": (clip, [], NO_WEBRTC),
            "720p 30 fps": (converted(clip, scratch / "720.mp4", 720, 30), [], ""),
            "720p 30 fps, recording": (scratch / "720.mp4", ["--record"], ""),
            "360p 30 fps, recording": (converted(clip, scratch / "360.mp4", 360, 30), ["--record"], ""),
            "1080p 30 fps, recording": (converted(clip, scratch / "1080.mp4", 1080, 30), ["--record"], ""),
        }
        for name, (video, options, script) in cases.items():
            with live(video, "--sessions", scratch, *options) as server:
                page = open_page(browser, server.url, script)
                page.wait_for_timeout(2000)
                report(name, watch(page, server, seconds))
                page.close()
        with live(write_jolting(scratch / "jolting.mp4"), "--sessions", scratch) as server:
            offsets = box_offsets(look_at_frames(open_page(browser, server.url), 150))
            report(
                "a signer who jumps each frame",
                {"boxes of 150 on their frame": (abs(offsets - np.median(offsets)) < 4).sum()},
            )
    camera = scratch / "camera.y4m"
    subprocess.run(["ffmpeg", "-v", "error", "-i", clip, "-t", "8", camera], check=True)
    with chromium(*fake_camera(camera)) as browser, live("browser", "--sessions", scratch) as server:
        page = open_page(browser, server.url)
        page.wait_for_timeout(2000)
        report("720p 24 fps, the browser's camera", watch(page, server, seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--seconds", type=float, default=23.5, help="of each case; the default is the clip's length")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(options.data, options.seconds, Path(folder))
