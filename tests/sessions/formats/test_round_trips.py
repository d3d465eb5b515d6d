import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from label_files import imported, spelling, written
from msgspec.structs import replace

from signcam.core.errors import SigncamError
from signcam.core.text import NOT_XML
from signcam.segmenters.values import Reading, Span
from signcam.sessions.labels import Label

WRITERS = ".eaf", ".csv", ".vtt"
AWKWARD = ["<script>", "=1+1", "'=1", "'tis", " a ", "a\n\nb\n", "\r\n", "a --> b", "&amp;", '"', "NOTE", "#X", "ñ手"]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=3).map(lambda s: NOT_XML.sub("", "".join(s)))
labels = st.builds(
    lambda start, length, *rest: Label(start / 1000, (start + length) / 1000, *rest),
    st.integers(0, 40_000_000),
    st.integers(0, 9_000_000),
    st.booleans(),
    texts,
    st.sampled_from(["fingerspelling", "fingerspelling", "nod", "sign", "=phase 2"]),
    st.integers(1, 2),
)


@pytest.mark.parametrize("suffix", WRITERS)
@given(given=st.lists(labels, max_size=12))
@example(given=[Label(n, n + 1.5, True, text) for n, text in enumerate(["", *AWKWARD])])
def test_times_and_text_come_back_exactly_and_suggestions_never_as_labels(tmp_path_factory, suffix, given):
    path = tmp_path_factory.mktemp("trip") / f"labels{suffix}"
    path.write_bytes(written(suffix, given, [Span(50_000, 50_001, 0.8, reading=Reading("BO", 0.5))]))
    if suffix == ".vtt":  # captions are of spelled words
        given = [
            replace(s, text=s.text if s.text.strip() else "") for s in given if s.present and s.tier == "fingerspelling"
        ]
    assert list(imported(path).spans) == sorted(given)


@pytest.mark.parametrize("suffix", WRITERS)
@given(place=st.floats(0, 1), length=st.integers(0, 20), junk=st.binary(max_size=3))
def test_a_mangled_file_reads_or_is_refused_in_a_sentence(tmp_path_factory, suffix, place, length, junk):
    content = written(suffix, [Label(1, 2, True, "A"), Label(3, 4.5, False)])
    path, at = tmp_path_factory.mktemp("mangled") / f"labels{suffix}", round(place * len(content))
    path.write_bytes(content[:at] + junk + content[at + length :])
    try:
        assert len(spelling(path)) <= 2
    except SigncamError as error:
        assert "\n" not in str(error)


@given(st.sampled_from(["=", "+", "-", "@", "\t=", " =", "\r="]), texts)
def test_no_cell_starts_a_formula(start, text):
    _, row = csv.reader(io.StringIO(written(".csv", [Label(0, 1, True, start + text)]).decode("utf-8-sig"), newline=""))
    assert row[3] == f"'{start}{text}"
