"""What the live benchmarks share: the test suite's real parts, and a few measures."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from driving import Live, certificate, chromium, fake_camera, live, wait_for
from jolting import box_offsets, write_jolting
from rtsp_server import RtspServer
from watching import PROBE, look_at_frames, wait_for_shown, watching, watching_webrtc

__all__ = [
    "PROBE",
    "Live",
    "RtspServer",
    "box_offsets",
    "certificate",
    "chromium",
    "fake_camera",
    "live",
    "look_at_frames",
    "wait_for",
    "wait_for_shown",
    "watching",
    "watching_webrtc",
    "write_jolting",
]

DECODED = """async () => [...(await connection.getStats()).values()]
  .find(({ type }) => type === "inbound-rtp")?.framesDecoded ?? 0"""


def bench_clip(data):
    return Path(data) / "bench" / "signing-720p.mp4"


def converted(clip, path, height, fps):
    """The same frames at another size and pace, encoded as a camera would: no B-frames, a keyframe each second."""
    picture = f"scale=-2:{height},setpts=N/{fps}/TB"
    encode = ["-an", "-r", str(fps), "-c:v", "libx264", "-preset", "veryfast", "-bf", "0", "-g", str(fps)]
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", clip, "-vf", picture, *encode, path], check=True)
    return path


def open_page(browser, url, script=""):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.add_init_script(script + PROBE)
    page.goto(url)
    wait_for_shown(page, 1)
    return page


class Usage:
    """A process's CPU since this was made, and its memory now."""

    def __init__(self, pid):
        self.process = psutil.Process(pid)
        self._start, self._cpu = time.monotonic(), self._cpu_seconds()

    def seconds(self):
        return time.monotonic() - self._start

    def cores(self):
        return (self._cpu_seconds() - self._cpu) / self.seconds()

    def megabytes(self):
        return self.process.memory_info().rss / 1e6

    def _cpu_seconds(self):
        return sum(self.process.cpu_times()[:2])


def browser_seconds():
    """The CPU time of the Chromium that this process started."""
    processes = (each for each in psutil.Process().children(recursive=True) if "chrom" in each.name())
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def watch(page, server, seconds):
    """Rates and latencies of a stretch of viewing."""
    page.evaluate("shown.length = 0")
    usage, before, decoded = Usage(server.process.pid), server.status()["frames"], page.evaluate(DECODED)
    browser_s = browser_seconds()
    page.wait_for_timeout(1000 * seconds)
    browser_s = browser_seconds() - browser_s
    after, seconds = server.status()["frames"], usage.seconds()
    decoded, shown = page.evaluate(DECODED) - decoded, page.evaluate("shown")
    latencies = [frame["latency"] for frame in shown]
    return {
        "captured fps": (after["captured"] - before["captured"]) / seconds,
        "analysed fps": (after["analysed"] - before["analysed"]) / seconds,
        "decoded fps": decoded / seconds,
        "shown fps": len(shown) / seconds,
        "overlaid %": 100 * np.mean([frame["overlaid"] for frame in shown]),
        "p50 ms": np.percentile(latencies, 50),
        "p95 ms": np.percentile(latencies, 95),
        "longest still ms": np.diff([frame["at"] for frame in shown]).max(),
        "server cores": usage.cores(),
        "browser cores": browser_s / seconds,
        "server MB": usage.megabytes(),
    }


def report(name, figures):
    print(f"{name}: " + ", ".join(f"{key} {value:.4g}" for key, value in figures.items()), flush=True)
