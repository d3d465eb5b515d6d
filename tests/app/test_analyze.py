import csv
import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from distributed import Client, LocalCluster
from driving import SIGNCAM, signcam
from footage import write_demo

from signcam.core.errors import SigncamError
from signcam.sessions.formats.elan.document import Document
from signcam.stream.offline.analyze.videos import analyze_videos
from signcam.stream.offline.extraction import extract
from signcam.stream.offline.jobs import Workers, cluster
from signcam.stream.sources.demo import DEMO_SPANS


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for start in range(3):
        write_demo(folder / f"{start}.mp4", 2, start=start, size=(480, 270))
    return folder


@pytest.fixture(scope="module")
def expected(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("expected")
    analyze_videos([corpus], out)
    return results(out)


def results(out):
    return {path.name: path.read_bytes() for path in out.iterdir() if path.name.endswith((".jsonl", ".spans.csv"))}


@contextmanager
def under_way(out, *arguments):
    """The command, at a moment when two workers are each in the middle of a video."""
    command = [*SIGNCAM, "analyze", "--out", out, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            while len(list(out.glob(".unfinished/*/tracked.jsonl"))) < 2:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


def workers_of(process):
    return [child for child in psutil.Process(process.pid).children() if "spawn_main" in " ".join(child.cmdline())]


def test_one_video_gives_frames_spans_and_elan_under_a_progress_bar(tmp_path):
    video, box = write_demo(tmp_path / "talk.mp4", 3.2, 20), "420,65,120,140"
    screen, terminal = pytest.importorskip("pty").openpty()
    command, shown = [*SIGNCAM, "analyze", video, "--out", tmp_path, "--elan", "--head-box", box], b""
    with subprocess.Popen(command, stderr=terminal, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
            while text := reader.read(4096):
                shown += text
    assert process.returncode == 0
    assert b"100%" in shown

    records = [json.loads(line) for line in (tmp_path / "talk.jsonl").read_text().splitlines()]
    assert [(record["frame"], record["time"]) for record in records] == [(index, index / 20) for index in range(64)]
    assert records[0]["head"]["box"] == pytest.approx([420, 65, 120, 140], abs=3)
    (span,) = csv.DictReader((tmp_path / "talk.spans.csv").read_text().splitlines())
    edges = float(span["start"]), float(span["end"])
    assert edges == pytest.approx(DEMO_SPANS[0], abs=0.4)
    assert all(record["fingerspelling"]["label"] == (edges[0] <= record["time"] < edges[1]) for record in records)
    assert [span[:2] for span in Document.read(tmp_path / "talk.eaf").spans["suggested"]] == [edges]


def test_a_bad_file_gets_one_sentence_and_a_failing_exit(tmp_path):
    (tmp_path / "a\x1b[2J.mp4").touch()
    outcome = signcam("analyze", tmp_path, "--out", tmp_path / "out")
    assert (outcome.returncode, outcome.stdout, outcome.stderr) == (1, "", f"Error: {tmp_path}/a?[2J.mp4 is empty.\n")


@pytest.mark.parametrize("box", ["1,2,3", "1,2,0,4", "1,2,nan,4", "a,b,c,d"])
def test_a_malformed_head_box_is_refused(tmp_path, box):
    outcome = signcam("analyze", "a.mp4", "--out", tmp_path, "--head-box", box)
    assert outcome.returncode == 2
    assert "four numbers" in outcome.stderr


def test_a_crashed_worker_costs_one_video_and_the_next_run_makes_it_up(corpus, expected, tmp_path):
    with under_way(tmp_path, corpus, "--workers", "2") as process:
        workers_of(process)[0].kill()
        assert process.stderr.read().count("crashed or ran out of memory") == 1
        assert process.wait() == 1
    assert len(results(tmp_path)) == 4
    assert sorted(analysis.reused for analysis in analyze_videos([corpus], tmp_path)) == [False, True, True]
    assert results(tmp_path) == expected
    assert not (tmp_path / ".unfinished").exists()


def test_a_folder_of_many_bad_files_ends(tmp_path):
    for number in range(210):
        (tmp_path / f"{number}.mp4").write_bytes(random.Random(number).randbytes(999))
    outcome = signcam("analyze", tmp_path, "--out", tmp_path / "out", "--workers", 2, timeout=120)
    assert (outcome.returncode, outcome.stderr.count("Error: ")) == (1, 210)


def test_ctrl_c_stops_the_workers_and_leaves_nothing_half_written(corpus, expected, tmp_path):
    with under_way(tmp_path, corpus, "--workers", "2") as process:
        workers = workers_of(process)
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
        assert process.wait() != 0
    assert not any(worker.is_running() for worker in workers)
    assert results(tmp_path).items() < expected.items()
    assert not (tmp_path / ".unfinished").exists()


def test_dask_gives_the_local_results_though_a_worker_is_killed(corpus, expected, tmp_path):
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        dask = stack.enter_context(LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0"))
        address, client = dask.scheduler_address, stack.enter_context(Client(dask))
        command = [sys.executable, "-m", "dask", "worker", address, "--nthreads", "1", "--no-nanny", *loopback]
        workers = [stack.enter_context(subprocess.Popen(command, cwd="/")) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        client.wait_for_workers(2)

        with under_way(tmp_path, corpus, "--scheduler", address) as process:
            workers[0].kill()
            assert "Error" not in process.stderr.read()
            assert process.wait() == 0
        assert len(client.nthreads()) == 1
        assert results(tmp_path) == expected
        assert not (tmp_path / ".unfinished").exists()

        videos = [write_demo(tmp_path / "short.mp4", 0.2)]
        (remote,) = extract(videos, cache_dir=tmp_path / "cache", workers=Workers(scheduler=address))
        assert [seen.to_line() for seen in remote] == [seen.to_line() for seen in extract(videos)[0]]


@pytest.mark.parametrize("scheme", ["", "tcp://", "tpc://"])
def test_a_scheduler_that_does_not_answer_gets_a_sentence(corpus, tmp_path, monkeypatch, scheme):
    monkeypatch.setattr(cluster, "CONNECT_S", 0.3)
    with socket.socket() as deaf, pytest.raises(SigncamError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        analyze_videos([corpus], tmp_path, workers=Workers(scheduler=f"{scheme}127.0.0.1:{deaf.getsockname()[1]}"))
