"""What 1,100 unwelcome connections cost a recording, on a server that this script starts with 1,024 descriptors.

python benchmarks/crowds.py DATA_DIR
"""

import json
import resource  # noqa: TID253
import socket
import ssl
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from urllib.request import HTTPSHandler, build_opener, install_opener

from rig import Usage, bench_clip, certificate, live, report

CROWD, SECONDS = 1100, 20
LIMITED = ["sh", "-c", 'ulimit -n 1024 && exec "$@"', "-"]
POST = "POST /api/hand HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999\r\n"
# What each connection sends first. After that it sends a byte a second, unless it is idle.
OPENINGS = {
    "none": None,
    "idle": "",
    "slow headers": POST + "Slow: ",
    "slow bodies": POST + "\r\n",
    "slow bodies, with the token": POST + "Authorization: Bearer {token}\r\n\r\n",
    "not HTTP": "\0\r\n\r\n",
    "endless TLS handshakes": "\x16\x03\x01\x3f\x00\x01\x00\x3e\x00",
}


def crowd(server, opening):
    """Each second, a quarter of the connections are replaced by new ones."""
    connections, usage, descriptors = deque(), Usage(server.process.pid), 0
    while usage.seconds() < SECONDS:
        while opening is not None and len(connections) < CROWD:
            connections.append(socket.create_connection(("127.0.0.1", server.port)))
            with suppress(OSError):
                connections[-1].send(opening.format(token=server.token).encode())
        time.sleep(1)
        descriptors = max(descriptors, usage.process.num_fds())
        for connection in connections if opening else ():
            with suppress(OSError):
                connection.send(b"x")
        for _ in range(len(connections) // 4):
            connections.popleft().close()
    figures = {"descriptors": descriptors, "server cores": usage.cores(), "server MB": usage.megabytes()}
    for connection in connections:
        connection.close()
    return figures


def main(data, scratch):
    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * CROWD, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    cert, key = certificate(scratch)
    install_opener(build_opener(HTTPSHandler(context=ssl.create_default_context(cafile=cert))))
    for name, opening in OPENINGS.items():
        folder, tls = scratch / name, ["--cert", cert, "--key", key] * ("TLS" in name)
        with live(bench_clip(data), "--record", "--sessions", folder, *tls, prefix=LIMITED) as server:
            figures = crowd(server, opening)
            figures["log bytes"] = len(server.log())
        [details] = [json.loads(path.read_text()) for path in folder.glob("*/session.json")]
        seconds = details["duration"]
        report(name, {"recorded s": seconds, "recorded fps": details["frames"] / seconds} | figures)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
