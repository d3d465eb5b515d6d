"""Kills `signcam live --record` at 20 random moments, and measures what each mended session lacks.

    python benchmarks/session_kills.py [DATA_DIR]

The source is DATA_DIR/bench/signing-720p.mp4, or else the demo. The clock starts when the first packet reaches the
recorder, which is when `session.json` is written.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from driving import live, signcam, wait_for

from signcam.media.decoding import read_frames
from signcam.sessions.store import SessionStore

KILLS = 20


def kill_once(source, root, seconds):
    """The seconds of video and of results that were lost, or None if the session does not open."""
    with live(source, "--record", "--sessions", root) as server:
        started = wait_for(lambda: next(root.glob("*/session.json"), None)).stat().st_mtime
        time.sleep(max(started + seconds - time.time(), 0))
        server.process.kill()
        elapsed = time.time() - started
        server.process.wait()
    rows = json.loads(signcam("sessions", "--json", "--sessions", root).stdout)
    if not (rows and rows[0]["complete"]):
        return None
    session = SessionStore(root).open(rows[0]["id"])
    last_frame = max(frame.time for frame in read_frames(session.video_path))
    last_result = max((result.time for result in session.results()), default=0)
    return elapsed - last_frame, elapsed - last_result


def main():
    source = Path(sys.argv[1], "bench/signing-720p.mp4") if len(sys.argv) > 1 else "demo"
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = [kill_once(source, Path(scratch, str(kill)), chance.uniform(1, 4)) for kill in range(KILLS)]
    opened = [outcome for outcome in outcomes if outcome]
    print(f"{len(opened)} of {KILLS} sessions opened\n\n| Seconds lost | Median | Worst |\n|---|---|---|")
    for name, losses in zip(("Video", "Results"), zip(*opened, strict=True), strict=True):
        print(f"| {name} | {statistics.median(losses):.2f} | {max(losses):.2f} |")


if __name__ == "__main__":
    main()
