"""One viewer in Chromium: start-up, rates, latency, CPU, and whether overlays are on their frames.

python benchmarks/live.py DATA_DIR [--only WORDS]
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

from signcam.stream.sources.demo import DEMO_SECONDS, LETTER_SECONDS, WORDS
from signcam.stream.sources.playback import DEMO_FPS

# When each frame reached the screen, on the server's clock, and the letters under way in it.
NOTE_LETTERS = """window.letters = [];
addEventListener("frameshown", ({ detail: { pts, latency, result } }) =>
  letters.push([pts / 90000 + latency / 1000, result?.under_way.map(({ value }) => value).join("") ?? ""]));"""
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


def letter_delays(page, server, seconds):
    """From the frame in which the demo's hand has formed a letter to the first drawn frame that has it on screen."""
    statuses = [server.status() for _ in range(100)]
    zero = min(each["time"] - (each["frames"]["captured"] - 1) / DEMO_FPS for each in statuses)
    page.evaluate(NOTE_LETTERS)
    page.wait_for_timeout(1000 * seconds)
    shown, delays = [(time - zero, text) for time, text in page.evaluate("letters")], []
    for loop in np.arange(0, shown[-1][0], DEMO_SECONDS):
        for start, word in WORDS.items():
            if shown[0][0] < loop + start < shown[-1][0] - 4:
                for index, letter in enumerate(word):
                    formed = loop + start + (index + 0.25) * LETTER_SECONDS
                    count = word[: index + 1].count(letter)
                    seen = (time for time, text in shown if 0 < time - formed < 2 and text.count(letter) >= count)
                    delays.append(next(seen, np.inf) - formed)
    read = [delay for delay in delays if delay < np.inf]
    return {"letters": len(delays), "shown": len(read), "median s": np.median(read), "p95 s": np.percentile(read, 95)}


def main(data, seconds, only, scratch):
    clip, camera = bench_clip(data), scratch / "camera.y4m"
    dialogue = Path(data) / "dialogues" / "unit3.mp4"
    cases = {
        "720p 30 fps, recording": (clip, 720, 30, ["--record"], ""),
        "720p 30 fps, not recording": (clip, 720, 30, [], ""),
        "720p 24 fps": (clip, 720, 24, [], ""),
        "720p 24 fps, WebSocket": (clip, 720, 24, [], NO_WEBRTC),
        "360p 30 fps, recording": (clip, 360, 30, ["--record"], ""),
        "1080p 30 fps, recording": (clip, 1080, 30, ["--record"], ""),
        "two signers at 720p 30 fps, recording": (dialogue, 720, 30, ["--record"], ""),
    }
    with chromium() as browser:
        for name, (video, height, fps, options, script) in cases.items():
            if only in name:
                with live(
                    converted(video, scratch / "clip.mp4", height, fps), "--sessions", scratch, *options
                ) as server:
                    page = open_page(browser, server.url, script)
                    page.wait_for_timeout(2000)
                    report(name, watch(page, server, seconds))
                    page.close()
        if only in (name := "start and stop"):
            report(name, start_and_stop(browser, clip, scratch))
        if only in (name := "letters of the demo"):
            with live("demo", "--sessions", scratch) as server, open_page(browser, server.url) as page:
                report(name, letter_delays(page, server, 3 * DEMO_SECONDS))
        if only in (name := "a signer who jumps each frame"):
            with live(write_jolting(scratch / "jolting.mp4"), "--sessions", scratch) as server:
                offsets = box_offsets(look_at_frames(open_page(browser, server.url), 150))
                report(name, {"boxes of 150 on their frame": (abs(offsets - np.median(offsets)) < 4).sum()})
    if only in (name := "720p 24 fps, the browser's camera"):
        subprocess.run(["ffmpeg", "-v", "error", "-i", clip, "-t", "8", camera], check=True)
        with chromium(*fake_camera(camera)) as browser, live("browser", "--sessions", scratch) as server:
            page = open_page(browser, server.url)
            page.wait_for_timeout(2000)
            report(name, watch(page, server, seconds))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--seconds", type=float, default=23.5, help="of each case; the default is the clip's length")
    parser.add_argument("--only", default="", help="run only the cases with these words in their names")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(options.data, options.seconds, options.only, Path(folder))
