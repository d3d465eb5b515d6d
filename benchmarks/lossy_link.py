"""The page across a link that loses 5% of packets and delays each by 100 ms, both ways.

The server runs in a network namespace of its own, behind VDE's wirefilter. Needs root, iproute2, vde-switch and
vde-wirefilter; run it inside a private network.

python benchmarks/lossy_link.py DATA_DIR
"""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from rig import (
    bench_clip,
    box_offsets,
    chromium,
    live,
    look_at_frames,
    open_page,
    report,
    wait_for,
    watch,
    write_jolting,
)

SERVER, BROWSER = "10.78.0.2", "10.78.0.1"


@contextmanager
def lossy_link(scratch):
    """Yields the command prefix that runs a program at the far end."""
    space = f"signcam-{os.getpid()}"

    def ip(*commands):
        for command in commands:
            subprocess.run(["ip", *command.split()], check=True)

    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
            stack.callback(process.kill)

        ip(f"netns add {space}")
        stack.callback(ip, f"netns delete {space}")
        start("vde_switch", "--hub", "--tap", "near", "--sock", scratch / "switch")
        wait_for((scratch / "switch" / "ctl").exists)
        start("wirefilter", "-v", f"{scratch / 'switch'}:tap://far", "-d", "100", "-l", "5")
        wait_for(lambda: not subprocess.run(["ip", "link", "show", "far"], capture_output=True, check=False).returncode)
        ip(f"link set far netns {space}", f"addr add {BROWSER}/24 dev near", "link set near up")
        ip(f"-n {space} addr add {SERVER}/24 dev far", f"-n {space} link set far up", f"-n {space} link set lo up")
        yield ["ip", "netns", "exec", space]


def main(data, scratch):
    with lossy_link(scratch) as far, chromium() as browser:
        options = "--host", SERVER, "--sessions", scratch
        with live(bench_clip(data), *options, prefix=far) as server:
            page = open_page(browser, server.url)
            page.wait_for_function("() => document.getElementById('route').textContent.startsWith('WebRTC')")
            page.wait_for_timeout(3000)
            report("60 s", watch(page, server, 60))
            print("route:", page.inner_text("#route"))
            page.close()
        with live(write_jolting(scratch / "jolting.mp4"), *options, prefix=far) as server:
            page = open_page(browser, server.url)
            page.wait_for_function("() => document.getElementById('route').textContent.startsWith('WebRTC')")
            offsets = box_offsets(look_at_frames(page, 150))
            report(
                "a signer who jumps each frame",
                {"boxes of 150 on their frame": (abs(offsets - np.median(offsets)) < 4).sum()},
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
