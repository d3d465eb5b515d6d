"""What WebRTC viewers cost the server, beside aiortc's usual way; and what 200 of them leave behind.

The viewers are aiortc clients that count frames without decoding them, so that they fit on the same machine.

python benchmarks/viewers.py DATA_DIR
"""

import asyncio
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from rig import Live, Usage, bench_clip, live, report, watching_webrtc

SECONDS = 12


async def serve(server, count):
    async with AsyncExitStack() as stack:
        viewers = [await stack.enter_async_context(watching_webrtc(server)) for _ in range(count)]
        await asyncio.sleep(2)
        for viewer in viewers:
            viewer.frames.clear()
            viewer.results.clear()
        usage = Usage(server.process.pid)
        await asyncio.sleep(SECONDS)
        return {
            "server cores": usage.cores(),
            "slowest fps": min((len(viewer.frames) for viewer in viewers), default=0) / usage.seconds(),
            "all fps": sum(len(viewer.frames) for viewer in viewers) / usage.seconds(),
            "fewest results a second": min((len(viewer.results) for viewer in viewers), default=0) / usage.seconds(),
            "reduced": sum(viewer.told.get("status", {}).get("thin", False) for viewer in viewers),
        }


async def costs(name, server, counts):
    """Server CPU ms for each frame delivered, above that of having no viewer."""
    idle, cost = await serve(server, 0), {}
    report(f"{name}, no viewer", idle)
    for count in counts:
        figures = await serve(server, count)
        cost[count] = 1000 * (figures["server cores"] - idle["server cores"]) / figures["all fps"]
        report(f"{name}, {count} viewers", figures | {"ms a frame delivered": cost[count]})
    return cost


async def churn(server, rounds):
    async def visit():
        async with watching_webrtc(server) as viewer:
            await viewer.until(lambda: len(viewer.frames) > 2)

    for _ in range(rounds):
        await asyncio.gather(*(visit() for _ in range(5)))
    await asyncio.sleep(3)
    usage = Usage(server.process.pid)
    held = {"threads": usage.process.num_threads(), "tasks": server.status()["tasks"], "MB": usage.megabytes()}
    return held | {"sockets": len(usage.process.net_connections())}


async def main(clip, scratch):
    with live(clip, "--sessions", scratch) as server:
        ours = await costs("signcam", server, (1, 8, 32))
    command = [sys.executable, Path(__file__).with_name("aiortc_peer.py"), clip]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:  # noqa: ASYNC220
        try:
            theirs = await costs("aiortc", Live(process, None), (8,))
        finally:
            process.kill()
    report("8 viewers", {"signcam's share of aiortc's CPU": ours[8] / theirs[8]})
    with live(clip, "--sessions", scratch) as server:
        report("after 10 viewers have come and gone", await churn(server, 2))
        report("after 200 more", await churn(server, 40))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(bench_clip(sys.argv[1]), folder))
