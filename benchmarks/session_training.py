"""Does live video keep its rate while the Train button's job runs?

    python benchmarks/session_training.py DATA_DIR

Plays DATA_DIR/bench/signing-720p.mp4 and records it, so that every frame is analysed and encoded. The labels are those
of three How2Sign clips.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from driving import live

from signcam.sessions.store import SessionStore
from signcam.stream.offline.importing import Import, import_video

CLIPS = ("_93xgBE3NgA_12", "_45aUonD_So_0", "_93xgBE3NgA_4")
ALONE_SECONDS = 10


def rates_while(server, condition):
    before = server.status()
    while condition():
        time.sleep(0.5)
    after = server.status()
    seconds = after["time"] - before["time"]
    rates = ((after["frames"][stage] - before["frames"][stage]) / seconds for stage in ("analysed", "encoded"))
    return " | ".join(f"{value:.1f}" for value in (seconds, *rates))


def main():
    data = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as root:
        for clip in CLIPS:
            video = data / f"signing/how2sign/h2s_{clip}-5-rgb_front.mp4"
            import_video(SessionStore(root), Import(video, data / "signing/index.csv"))
        with live(data / "bench/signing-720p.mp4", "--record", "--sessions", root) as server:

            def training():
                (job,) = server.ask("/api/jobs")[1]["jobs"]
                assert not job["error"], job["error"]
                return not job["outcome"]

            server.wait_for_frames(48)
            until = time.monotonic() + ALONE_SECONDS
            print("| Live video | Seconds | Analysed fps | Encoded fps |\n|---|---|---|---|")
            print(f"| Alone | {rates_while(server, lambda: time.monotonic() < until)} |", flush=True)
            server.ask("/api/training", {})
            print(f"| While training | {rates_while(server, training)} |")


if __name__ == "__main__":
    main()
