from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signcam.segmenters.clips import Stretch
from signcam.stream.offline.retraining.folds import deal, inside, outside


@st.composite
def labelled(draw):
    edges = accumulate(draw(st.lists(st.sampled_from([0.25, 1.5, 6, 70]), max_size=12)), initial=0)
    kinds = st.sampled_from([True, False, None])
    return [Stretch(start, end, kind) for start, end in pairwise(edges) if (kind := draw(kinds)) is not None]


def seconds(stretches):
    return sum(stretch.end - stretch.start for stretch in stretches)


@given(labelled(), labelled())
def test_folds_share_out_all_labels_and_never_cut_a_spelled_span(first, second):
    sessions = {"a": first, "b": second}
    folds = deal(sessions)
    assert bool(folds) == any(stretch.present for stretch in first + second)
    for fold in folds:
        assert any(part.present for name, windows in fold.items() for part in inside(sessions[name], windows))
    for name, stretches in sessions.items() if folds else ():
        held = [inside(stretches, fold.get(name, [])) for fold in folds]
        assert sum(map(seconds, held)) == pytest.approx(seconds(stretches))
        assert {part for parts in held for part in parts if part.present} == {s for s in stretches if s.present}
        for fold, parts in zip(folds, held, strict=True):
            rest = outside(stretches, fold.get(name, []))
            assert seconds(rest) + seconds(parts) == pytest.approx(seconds(stretches))
            assert not any(a.start < b.end and b.start < a.end for a in rest for b in parts)


def test_spans_in_quick_succession_are_held_out_together():
    stretches = [Stretch(1, 2, True), Stretch(2.3, 3, True), Stretch(9, 10, True)]
    assert [len(inside(stretches, fold["a"])) for fold in deal({"a": stretches})] == [2, 1]
