"""Label files in and out, without a video."""

from pathlib import Path

from signcam.sessions.annotations import annotations
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.formats.elan.links import link
from signcam.sessions.formats.elan.merging import merge
from signcam.sessions.formats.table_writing import AnnotatedVideo, session_csv
from signcam.sessions.formats.webvtt import to_webvtt
from signcam.sessions.labels import Labels
from signcam.sessions.participants import Cast, assign
from signcam.sessions.understanding import Choices, read_label_file, understand

CASES = Path(__file__).with_name("cases")
SLOTS = '<TIME_SLOT TIME_SLOT_ID="open"/>' + "".join(
    f'<TIME_SLOT TIME_SLOT_ID="t{second}" TIME_VALUE="{second * 1000}"/>' for second in range(13)
)


def imported(path, video="talk.mp4", duration=None, fps=None, **choices):
    """The labels of a session that has one signer."""
    choices = Choices(**choices)
    understanding = understand(read_label_file(path, video, duration, fps), choices, video, duration)
    return assign(understanding, choices, Cast((), 1, True), duration or 0)[0]


def spelling(path, **options):
    return [span for span in imported(path, **options).spans if span.tier == "fingerspelling"]


def written(suffix, labels, suggestions=(), onto=None, source=None, names=None):
    """A file's bytes. An ELAN file is `onto` one that exists, by a session that was imported from `source`."""
    spans = annotations(Labels.of(labels), suggestions)
    if suffix != ".eaf":
        return (session_csv(spans) if suffix == ".csv" else to_webvtt(spans, names or {}, 1)).encode()
    document = Document.read(onto or source, "talk.mp4") if onto or source else Document()
    link(document.root, Path("/corpus/talk.mp4"), "talk.mp4", None, None, document.origin_ms)
    merge(
        document,
        AnnotatedVideo("", 0, spans, names or {}, 1),
        Document.read(source, "talk.mp4").spans if source else {},
    )
    return document.to_bytes()


def otb_text(boxes):
    return "".join(",".join(f"{number:.2f}" for number in box or (0, 0, 0, 0)) + "\n" for box in boxes)


def texts(path):
    """Each tier's values."""
    return {name: [span.text for span in spans] for name, spans in Document.read(path).spans.items() if spans}


def note(kind, name, text, **attributes):
    listed = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
    return f'<ANNOTATION><{kind} ANNOTATION_ID="{name}" {listed}>{value}</{kind}></ANNOTATION>'


def aligned(name, first, last, text, **attributes):
    return note("ALIGNABLE_ANNOTATION", name, text, TIME_SLOT_REF1=first, TIME_SLOT_REF2=last, **attributes)


def tier(name, *notes, **attributes):
    listed = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f'<TIER TIER_ID="{name}" {listed}>{"".join(notes)}</TIER>'


def words(name, *texts, **attributes):
    """A tier with one of the texts in each second."""
    return tier(
        name, *(aligned(f"{name}{n}", f"t{n}", f"t{n + 1}", text) for n, text in enumerate(texts)), **attributes
    )


def write_eaf(path, *tiers, media="", prolog=""):
    body = f"<HEADER>{media}</HEADER><TIME_ORDER>{SLOTS}</TIME_ORDER>{''.join(tiers)}"
    path.write_text(f"{prolog}<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>", "utf-8")
    return path
