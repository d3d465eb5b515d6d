import pytest

from signcam.segmenters.values import Span
from signcam.sessions.annotations import unjudged
from signcam.sessions.labels import Label, Labels, PersonEntry


@pytest.mark.parametrize(
    ("marks", "judged"),
    [
        ([Label(1, 3)], True),
        ([Label(1.5, 2)], True),
        ([Label(0, 1.6, False), Label(2.4, 9, False)], True),
        ([PersonEntry(1, ignored=True)], True),
        ([Label(0, 1.1), Label(2, 2.1, False)], False),
        ([Label(1, 3, person=2), Label(1, 3, tier="nod")], False),
    ],
)
def test_a_suggestion_is_judged_only_by_labels_that_are_about_it(marks, judged):
    assert (not list(unjudged([Span(1, 3, 0.9)], Labels.of(marks)))) == judged
