"""How soon the page has a picture again once an RTSP server is back from a kill or a stall.

python benchmarks/outages.py DATA_DIR
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from rig import RtspServer, bench_clip, chromium, converted, live, open_page, report, wait_for_shown

ROUNDS = 20


def main(data, scratch):
    camera, chance = converted(bench_clip(data), scratch / "camera.mp4", 720, 24), random.Random(0)
    with RtspServer(scratch) as rtsp, chromium() as browser:
        rtsp.start().feed(camera)
        outages = {
            "kills": (rtsp.kill, lambda: rtsp.start().feed(camera)),
            "stalls": (lambda: rtsp.stall(True), lambda: rtsp.stall(False)),
        }
        with live(rtsp.url(), "--sessions", scratch) as server:
            page = open_page(browser, server.url)
            for name, (go, come_back) in outages.items():
                delays = []
                for _ in range(ROUNDS):
                    go()
                    page.wait_for_timeout(chance.uniform(1000, 5000))
                    come_back()
                    back = time.monotonic()
                    wait_for_shown(page, 3)
                    delays.append(time.monotonic() - back)
                    page.wait_for_timeout(chance.uniform(300, 1300))
                report(f"{ROUNDS} {name}", {"median s": np.median(delays), "worst s": max(delays)})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
