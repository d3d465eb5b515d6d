"""Reads every tier of real ELAN files, writes it out, validates that against the schema, and reads it back.

    python benchmarks/session_elan.py DATA_DIR

DATA_DIR/annotations holds the .eaf files and EAFv3.0.xsd.
"""

import sys
import tempfile
from pathlib import Path

import xmlschema

from signcam.segmenters.values import Span
from signcam.sessions.exchange import read_labels
from signcam.sessions.formats.elan import read_tiers, to_elan
from signcam.sessions.formats.table import to_csv
from signcam.sessions.formats.webvtt import to_webvtt


def comes_back(labels, path, text):
    path.write_bytes(text.encode())
    return sorted(read_labels(path).labels) == sorted(labels)


def main():
    folder = Path(sys.argv[1], "annotations")
    schema = xmlschema.XMLSchema(folder / "EAFv3.0.xsd")
    print("| File | Tiers | Spans | Valid | Exact in ELAN, CSV and WebVTT |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(folder.glob("*.eaf")):
            tiers, valid, exact = read_tiers(path), 0, 0
            for labels in tiers.values():
                elan = to_elan(Path(scratch, "a video.mp4"), labels, [Span(1, 2, 0.5)])
                texts = {"a.eaf": elan, "a.csv": to_csv(labels), "a.vtt": to_webvtt(labels)}
                valid += schema.is_valid(elan)
                exact += all(comes_back(labels, Path(scratch, name), text) for name, text in texts.items())
            print(f"| {path.name} | {len(tiers)} | {sum(map(len, tiers.values()))} | {valid} | {exact} |")


if __name__ == "__main__":
    main()
