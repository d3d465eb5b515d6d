"""Memory and latency over a long recording, with one viewer staying and another coming and going.

python benchmarks/soak.py DATA_DIR [--minutes 30]
"""

import argparse
import asyncio
import tempfile
import threading
from pathlib import Path

from rig import bench_clip, chromium, live, open_page, report, watch, watching, watching_webrtc


async def come_and_go(server, done):
    while not done.is_set():
        for visit in (watching_webrtc(server), watching(server, "h264")):
            async with visit:
                await asyncio.sleep(7)
            await asyncio.sleep(3)


def main(data, minutes, scratch):
    with chromium() as browser, live(bench_clip(data), "--record", "--sessions", scratch) as server:
        page, done = open_page(browser, server.url), threading.Event()
        visitors = threading.Thread(target=lambda: asyncio.run(come_and_go(server, done)))
        visitors.start()
        try:
            for minute in range(1, minutes + 1):
                report(f"minute {minute}", watch(page, server, 60))
        finally:
            done.set()
            visitors.join()
        sizes = {path.name: path.stat().st_size * 60 / minutes / 1e6 for path in Path(scratch).glob("*/*")}
        report("MB an hour", sizes)
        print(server.log())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--minutes", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(options.data, options.minutes, folder)
