"""A real MediaMTX on loopback, and FFmpeg as the camera that feeds it."""

import json
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress

from driving import wait_for

USER, PASSWORD = "viewer", "p@ss#w0rd"


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RtspServer(ExitStack):
    """`/open` is for anyone. `/locked` may be fed by anyone, but reading it needs the password."""

    def __init__(self, folder):
        super().__init__()
        self.port, rtp_port = free_port(), free_port(socket.SOCK_DGRAM) & ~1
        self.log_path, self._config = folder / "mediamtx.log", folder / "mediamtx.yml"
        self._processes = []
        config = {
            **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
            "rtspTransports": ["tcp", "udp"],
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtpAddress": f"127.0.0.1:{rtp_port}",
            "rtcpAddress": f"127.0.0.1:{rtp_port + 1}",
            "authInternalUsers": [
                {"user": "any", "permissions": [{"action": "publish"}, {"action": "read", "path": "open"}]},
                {"user": USER, "pass": PASSWORD, "permissions": [{"action": "read"}]},
            ],
            "paths": {"open": {}, "locked": {}},
        }
        self._config.write_text(json.dumps(config))
        self.callback(self.kill)

    def url(self, path="open", login=""):
        return f"rtsp://{login}127.0.0.1:{self.port}/{path}"

    def log(self):
        return self.log_path.read_text()

    def start(self):
        with self.log_path.open("w") as log:
            self._processes.append(subprocess.Popen(["mediamtx", self._config], stdout=log, stderr=log))
        wait_for(lambda: "[RTSP]" in self.log())
        return self

    def feed(self, video, path="open"):
        """Loop a file to the server as it is, and return once it can be read."""
        command = ["ffmpeg", "-nostdin", "-v", "quiet", "-re", "-stream_loop", "-1", "-i", video, "-c", "copy"]
        self._processes.append(subprocess.Popen([*command, "-rtsp_transport", "tcp", "-f", "rtsp", self.url(path)]))
        wait_for(lambda: f"is publishing to path '{path}'" in self.log())

    def stall(self, stalled):
        for process in self._processes:
            process.send_signal(signal.SIGSTOP if stalled else signal.SIGCONT)

    def kill(self):
        while self._processes:
            with suppress(ProcessLookupError), self._processes.pop(0) as process:
                process.kill()
