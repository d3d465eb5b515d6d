"""One table of all the results in a folder."""

import hashlib
from pathlib import PurePosixPath

from signcam.core.errors import SigncamError
from signcam.sessions.formats.table_writing import corpus_csv
from signcam.stream.offline.analyze.outputs import RECEIPT, Output, put
from signcam.stream.offline.analyze.receipt import Receipt
from signcam.stream.offline.locations import filesystem, shown

TABLE, CHECKSUMS = "corpus.csv", ".corpus.sha256"


class TableKept(SigncamError):
    pass


def write_table(folder: str, overwrite: bool, least: int) -> None:
    """If the folder has the results of at least so many videos, or has a table already."""
    output, (system, root) = Output(folder, ""), filesystem(folder)
    names = sorted(path for path in system.find(root) if PurePosixPath(path).name.endswith(RECEIPT))
    if len(names) < least and not output.exists(CHECKSUMS):
        return
    with output.working(wait=True) as work:
        receipts = (
            receipt for name in names if (receipt := Receipt.parse(system.cat_file(name))) and receipt.format > 1
        )
        content = corpus_csv(receipt.annotated for receipt in receipts).encode(errors="replace")
        ours = output.read(CHECKSUMS).split() if output.exists(CHECKSUMS) else []
        present = _digest(output.read(TABLE)) if output.exists(TABLE) else b""
        if present == _digest(content):
            return
        if present and present not in ours and not overwrite:
            if ours[:1] == [_digest(content)]:  # it lacks nothing
                return
            place = shown(output.location(TABLE))
            raise TableKept(f"{place} may hold someone's work, so it was not renewed: move it, or add --overwrite.")
        for name, data in (CHECKSUMS, b"%s\n%s\n" % (_digest(content), present)), (TABLE, content):
            (work / name).write_bytes(data)
            put(work / name, output.location(name))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
