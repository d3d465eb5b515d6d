"""Does a recording keep its frames while the Sessions page's heavy work runs?

    python benchmarks/session_jobs.py DATA_DIR [VIDEO]

Plays VIDEO, or else DATA_DIR/bench/signing-720p.mp4, and records it, so that every frame is analysed and encoded.
Training has the labels of three How2Sign clips.
"""

import sys
import tempfile
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import psutil
import pytest
from browsing import copy_of
from driving import live, wait_for

from signcam.sessions.labels import MAX_LABELS, Label
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.stream.offline.importing import Import, import_video

CLIPS = ("_93xgBE3NgA_12", "_45aUonD_So_0", "_93xgBE3NgA_4")
ALONE_S, PATIENCE_S = 10, 1800
NESTED = b"<ANNOTATION_DOCUMENT>" + b"<TIER_OF_NOTHING>" * 1_750_000 + b"</TIER_OF_NOTHING>" * 1_750_000  # 61 MB


def measured(server, work):
    def state():
        status = server.status()
        cpu_s = sum(psutil.Process(server.process.pid).cpu_times()[:2])
        return status["time"], cpu_s, *(status["frames"][stage] for stage in ("captured", "analysed", "encoded"))

    before = state()
    work()
    seconds, cpu_s, captured, analysed, encoded = (now - then for now, then in zip(state(), before, strict=True))
    return f"{seconds:.1f} | {captured} | {analysed} | {encoded} | {1000 * cpu_s / encoded:.1f}"


def fetch(server, path, body=None, **headers):
    with urlopen(Request(server.origin + path, body, server.headers | headers), timeout=PATIENCE_S) as reply:
        return reply.read()


def run_job(server, path, body):
    def ended():
        time.sleep(0.45)  # as often as the page asks
        (job,) = (each for each in server.ask("/api/jobs")[1]["jobs"] if each["id"] == started["id"])
        assert not job["error"], job["error"]
        return job["outcome"]

    started = server.ask(path, body)[1]
    wait_for(ended, PATIENCE_S)


def upload_nested(server):
    head = b'--edge\r\nContent-Disposition: form-data; name="labels"; filename="nested.eaf"\r\n\r\n'
    kind = {"Content-Type": "multipart/form-data; boundary=edge"}
    with pytest.raises(HTTPError) as refusal:
        fetch(server, "/api/imports", head + NESTED + b"\r\n--edge--\r\n", **kind)
    assert b"nested.eaf" in refusal.value.read()


def main():
    data = Path(sys.argv[1])
    source = sys.argv[2] if len(sys.argv) > 2 else data / "bench/signing-720p.mp4"
    with tempfile.TemporaryDirectory() as root:
        store = SessionStore(root)
        for clip in CLIPS:
            video = data / f"signing/how2sign/h2s_{clip}-5-rgb_front.mp4"
            import_video(Models(store), Import(video, data / "signing/index.csv"))
        labels = [Label(number, number + 1, True, f"WORD{number % 5000}") for number in range(MAX_LABELS)]
        copy_of(store.sessions()[0], store, "large", labels=labels)
        with live(source, "--record", "--sessions", root) as server:
            works = {
                "Alone": lambda: time.sleep(ALONE_S),
                "Listing a session of 200,000 labels": lambda: fetch(server, "/api/sessions"),
                "Exporting it to ELAN": lambda: fetch(server, "/api/sessions/large/export.eaf"),
                "Exporting it as a table": lambda: run_job(
                    server, "/api/exports", {"session": "large", "format": "table"}
                ),
                "Refusing 61 MB of nested XML": lambda: upload_nested(server),
                "Training": lambda: (store.delete("large"), run_job(server, "/api/training", {})),
            }
            server.wait_for_frames(48)
            print("| While | Seconds | Frames | Analysed | Encoded | CPU, ms a frame |\n|---|---|---|---|---|---|")
            for name, work in works.items():
                print(f"| {name} | {measured(server, work)} |", flush=True)


if __name__ == "__main__":
    main()
