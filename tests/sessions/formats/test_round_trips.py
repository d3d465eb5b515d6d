import csv
import io
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from signcam.core.errors import SigncamError
from signcam.segmenters.values import Span
from signcam.sessions.exchange import read_labels
from signcam.sessions.formats.elan import to_elan
from signcam.sessions.formats.table import to_csv
from signcam.sessions.formats.webvtt import to_webvtt
from signcam.sessions.labels import NOT_TEXT, Label

WRITERS = {".eaf": lambda *spans: to_elan(Path("video.mp4"), *spans), ".csv": to_csv, ".vtt": to_webvtt}
AWKWARD = ["<script>", "=1+1", "'=1", "'tis", " a ", "a\n\nb\n", "\r\n", "a --> b", "&amp;", '"', "NOTE", "#X", "ñ手"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=3).map(lambda s: NOT_TEXT.sub("", "".join(s)))
labels = st.builds(
    lambda start, length, spelling, text: Label(start / 1000, (start + length) / 1000, spelling, text),
    st.integers(0, 40_000_000),
    st.integers(0, 9_000_000),
    st.booleans(),
    texts,
)


@pytest.mark.parametrize("suffix", WRITERS)
@given(written=st.lists(labels, max_size=12))
@example(written=[Label(n, n + 1.5, True, text) for n, text in enumerate(["", *AWKWARD])])
def test_times_and_text_come_back_exactly_and_suggestions_never_as_labels(tmp_path_factory, suffix, written):
    path = tmp_path_factory.mktemp("trip") / f"labels{suffix}"
    path.write_bytes(WRITERS[suffix](written, [Span(1, 2, 0.8)]).encode())
    assert sorted(read_labels(path).labels) == sorted(span for span in written if span.spelling or suffix != ".vtt")


@pytest.mark.parametrize("suffix", WRITERS)
@given(place=st.floats(0, 1), length=st.integers(0, 20), junk=st.binary(max_size=3))
def test_a_mangled_file_reads_or_is_refused_in_a_sentence(tmp_path_factory, suffix, place, length, junk):
    content = WRITERS[suffix]([Label(1, 2, True, "A"), Label(3, 4.5, False)], []).encode()
    path, at = tmp_path_factory.mktemp("mangled") / f"labels{suffix}", round(place * len(content))
    path.write_bytes(content[:at] + junk + content[at + length :])
    try:
        assert len(read_labels(path).labels) <= 2
    except SigncamError as error:
        assert "\n" not in str(error)


@given(st.sampled_from(["=", "+", "-", "@", "\t=", " =", "\r="]), texts)
def test_no_cell_starts_a_formula(start, text):
    _, row = csv.reader(io.StringIO(to_csv([Label(0, 1, True, start + text)]), newline=""))
    assert row[3] == f"'{start}{text}"
