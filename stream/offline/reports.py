"""Fingerspelling figures as text and as JSON."""

import json
from collections.abc import Mapping, Sequence

from signcam.segmenters.metrics import OVERLAPS, Figures
from signcam.segmenters.model import Model

HEADINGS = (
    *("Spans", "Frame F1", "Precision", "Recall", "False frames", "Word F1"),
    *(f"AP@{each}" for each in OVERLAPS),
    *("Letters", "Letter error"),
)


def signer_table(figures: Mapping[str, Figures]) -> str:
    """A row a signer, and one for all their frames and spans pooled."""
    rows = [*figures.items(), ("All", sum(figures.values(), Figures()))]
    return table([("Signer", *HEADINGS), *((name, *cells(each)) for name, each in rows)])


def signer_json(figures: Mapping[str, Figures]) -> str:
    signers = {name: _named(each) for name, each in figures.items()}
    return json.dumps({"signers": signers, "all": _named(sum(figures.values(), Figures()))}, indent=2)


def view_table(model: Model) -> str:
    rows = (
        (member.view, f"{member.error:.3f}", f"{member.weight:.3f}")
        for tier in model.tiers.values()
        for member in tier.members
    )
    return table([("View", "Validation error", "Weight"), *rows])


def cells(figures: Figures) -> list[str]:
    """One cell for each of `HEADINGS`."""
    return [
        "-" if value is None else format(value, {"spans": "d", "letters": "d", "false_share": ".1%"}.get(name, ".2f"))
        for name, value in _record(figures).items()
    ]


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns that are also a Markdown table. A name from a corpus cannot steer the terminal."""
    texts = [["".join(letter if letter.isprintable() else "?" for letter in cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    texts.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in texts)


def _record(figures: Figures) -> dict[str, float | None]:
    """None where the labels give nothing to measure."""
    found = {name: getattr(figures, name) for name in ("frame_f1", "precision", "recall", "false_share", "span_f1")}
    found |= {f"ap_{overlap}": figures.average_precision(overlap) for overlap in OVERLAPS}
    measurable = dict.fromkeys(found, figures.true_frames) | {"false_share": figures.other_frames}
    record = {"spans": figures.spans} | {name: round(found[name], 4) if measurable[name] else None for name in found}
    return record | {
        "letters": figures.letters,
        "letter_error": round(figures.letter_error, 4) if figures.letters else None,
    }


def _named(figures: Figures) -> dict[str, float | None]:
    """In fingerspelling a span is a word, so the figure goes by both names."""
    return (record := _record(figures)) | {"word_f1": record["span_f1"]}
