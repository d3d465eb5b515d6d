"""`signcam analyze` from end to end, on a real signer."""

import csv
import json
from pathlib import Path

import pytest
from driving import signcam

VIDEO = Path(__file__).parents[3] / "shared" / "data" / "signing" / "spelled_animals" / "horse.mp4"


@pytest.mark.skipif(not VIDEO.exists(), reason="../shared/data is not there")
def test_a_spelled_word_is_found(tmp_path):
    outcome = signcam("analyze", VIDEO, "--out", tmp_path, "--elan")
    assert outcome.returncode == 0, outcome.stderr
    records = [json.loads(line) for line in (tmp_path / "horse.jsonl").read_text().splitlines()]
    assert len(records) == 124 and sum(bool(record["head"] and record["hands"]) for record in records) > 60
    spans = csv.DictReader((tmp_path / "horse.spans.csv").read_text("utf-8-sig").splitlines())
    assert any(float(span["start"]) < 1.5 < float(span["end"]) for span in spans)  # it is spelled from 0.2 to 2.5 s
    assert (tmp_path / "horse.eaf").stat().st_size
