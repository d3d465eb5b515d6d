"""`signcam analyze` as a whole process: against a plain script, on a longer video, resumed, on landmarks and on Dask.

    python benchmarks/corpora.py DATA_DIR PEER_PYTHON [--poses DIR] [--only peer|length|resume|landmarks|dask]

PEER_PYTHON is the Python of an environment that has mediapipe==0.10.21. Needs Linux, and ffmpeg on the PATH.
"""

import argparse
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import av

SIGNCAM = [sys.executable, "-m", "signcam"]
CORES = len(os.sched_getaffinity(0))


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    memory_mb: float
    frames: int


def measure(commands_for):
    """Run at once the commands that write into a new folder."""
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        processes = [subprocess.Popen(command, stdout=log, stderr=log) for command in commands_for(out)]
        ends = [os.wait4(process.pid, 0) for process in processes]
        wall_s = time.perf_counter() - start
        if any(status for _, status, _ in ends):
            log.seek(0)
            sys.exit(log.read().decode())
        cpu_s = sum(usage.ru_utime + usage.ru_stime for *_, usage in ends)
        frames = sum(file.read_bytes().count(b"\n") for file in Path(out).glob("*.jsonl"))
    return Cost(wall_s, cpu_s, max(usage.ru_maxrss for *_, usage in ends) / 1024, frames)


def analyze(videos, *options):
    return measure(lambda out: [[*SIGNCAM, "analyze", *videos, "--out", out, *options]])


def plain(python, videos):
    """The script gets every core too: one copy of it on each, with the videos dealt out by size."""
    script, videos = Path(__file__).with_name("plain_script.py"), sorted(videos, key=lambda video: video.stat().st_size)
    shares = [videos[core::CORES] for core in range(min(CORES, len(videos)))]
    return measure(lambda out: [[python, script, out, *share] for share in shares])


def row(name, cost, against=""):
    cells = cost.frames, f"{cost.wall_s:.1f}", f"{cost.frames / cost.wall_s:.0f}", f"{cost.cpu_s:.1f}"
    print("|", " | ".join(map(str, [name, *cells, f"{cost.memory_mb:.0f}", against])), "|", flush=True)


def against_peer(name, videos, python):
    ours, theirs = analyze(videos), plain(python, videos)
    row(f"{name}: plain script", theirs)
    row(f"{name}: signcam", ours, f"{theirs.wall_s / ours.wall_s:.2f} times the speed")


def ten_times(video):
    with tempfile.TemporaryDirectory() as folder:
        short, long = Path(folder, "short.mp4"), Path(folder, "long.mp4")
        subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-an", "-t", "10", "-c", "copy", short], check=True)
        subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", short, "-c", "copy", long], check=True)
        once, tenfold = analyze([short]), analyze([long])
    row("10 s of video", once)
    ratios = f"{tenfold.wall_s / once.wall_s:.1f} times the time, {tenfold.memory_mb / once.memory_mb:.2f} the memory"
    row("100 s of video", tenfold, f"{ratios}")


def resumed(video):
    """An hour's video is killed once it is under way, and run again until it has passed that place."""
    with tempfile.TemporaryDirectory() as folder:
        long, out = Path(folder, "hour.mp4"), Path(folder, "out")
        subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "152", "-i", video, "-c", "copy", long], check=True)

        def frames():
            return sum(file.read_bytes().count(b"\n") for file in out.rglob("tracked.jsonl"))

        def run_until(count):
            counts = []
            with subprocess.Popen([*SIGNCAM, "analyze", long, "--out", out], start_new_session=True) as process:
                while not counts or counts[-1] < count:
                    time.sleep(0.1)
                    counts.append(frames())
                os.killpg(process.pid, signal.SIGKILL)
            return min(counts), frames()

        _, stopped = run_until(1700)
        restarted, _ = run_until(stopped + 100)
    print(f"Killed at frame {stopped}, it went on from frame {restarted} or just before.")


def landmarks(poses, video):
    """The files are copied until they last an hour."""
    from pose_format import Pose

    bodies = {path: Pose.read(path.read_bytes()).body for path in sorted(poses.glob("*.pose"))}
    with tempfile.TemporaryDirectory() as folder:
        seconds = 0
        for number, (path, body) in enumerate(cycle(bodies.items())):
            shutil.copy(path, Path(folder, f"{number}.pose"))
            if (seconds := seconds + len(body.data) / body.fps) > 3600:
                break
        row(f"An hour of .pose in {number + 1} files, one worker", analyze([folder], "--workers", "1"))
        subprocess.run([*SIGNCAM, "analyze", video, "--out", folder, "--landmarks", "parquet"], check=True)
        with av.open(video) as container:
            hours = container.duration / av.time_base / 3600
        for suffix in ".parquet", ".jsonl":
            print(f"{suffix}: {Path(folder, video.stem + suffix).stat().st_size / 1e6 / hours:.0f} MB an hour")


def on_dask(videos):
    """CPU and memory are the client's alone. Both workers have done a job before, as on a standing cluster."""
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        address = "--scheduler", cluster.scheduler_address
        analyze(videos[:2], *address)
        two = analyze(videos, *address)
        cluster.scale(1)
        while len(client.nthreads()) > 1:
            time.sleep(0.2)
        one = analyze(videos, *address)
    row("One Dask worker", one)
    row("Two Dask workers", two, f"{one.wall_s / two.wall_s:.2f} times the speed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--only", choices=["peer", "length", "resume", "landmarks", "dask"])
    parser.add_argument("--poses", type=Path, metavar="DIR", help="has files from pose-format's video_to_pose")
    arguments = parser.parse_args()
    signing = arguments.data / "bench" / "signing-720p.mp4"
    clips = sorted((arguments.data / "signing" / "how2sign").glob("*.mp4"))
    print(f"| Run, on {CORES} cores | Frames | Seconds | Frames a second | CPU seconds | Largest process, MB | |")
    print("|---" * 7 + "|")
    if arguments.only in (None, "peer"):
        against_peer("One 720p video", [signing], arguments.peer_python)
        against_peer(f"{len(clips[::16])} clips", clips[::16], arguments.peer_python)
    if arguments.only in (None, "length"):
        ten_times(signing)
    if arguments.only in (None, "resume"):
        resumed(signing)
    if arguments.poses and arguments.only in (None, "landmarks"):
        landmarks(arguments.poses, signing)
    if arguments.only in (None, "dask"):
        on_dask(clips[::8])


if __name__ == "__main__":
    main()
