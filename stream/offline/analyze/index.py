"""Remembers where each video's results were last written, so that importing it need not track it again."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from signcam.core.files import make_folder
from signcam.stream.offline.analyze.outputs import FRAMES, Output
from signcam.stream.offline.analyze.receipt import Receipt
from signcam.stream.offline.locations import is_url


def remember(output: Output, receipt: Receipt) -> None:
    if not is_url(output.folder):
        with suppress(OSError):
            make_folder(_entry("").parent)
            _entry(receipt.source["sha256"]).write_bytes(os.fsencode(output.location("")))


def finished_results(sha256: str, settings: dict[str, Any]) -> tuple[Path, Receipt] | None:
    """The per-frame file of this video, if it was tracked with these settings and nobody has changed it."""
    with suppress(OSError):
        place = Path(os.fsdecode(_entry(sha256).read_bytes()))
        output = Output(str(place.parent), place.name)
        if (receipt := output.receipt()) and receipt.saw(sha256, settings) and output.is_current(FRAMES, receipt):
            return Path(output.location(FRAMES)), receipt
    return None


def _entry(sha256: str) -> Path:
    return user_cache_path("signcam", appauthor=False) / "analysed" / f"{sha256}.path"
