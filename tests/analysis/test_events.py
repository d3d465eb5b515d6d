from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st
from recorded import result_at

from signcam.analysis.events import EventFinder
from signcam.analysis.people import MOST_ATTENDED, Attention
from signcam.analysis.results import Person, Result
from signcam.segmenters.values import Reading, Span


def frame(time, *numbers):
    head = result_at(time).head
    return Result.of(0, time, {number: Person(time, head, (), None, number) for number in numbers}, None)


def test_a_word_begins_and_ends_once_between_a_coming_and_a_going():
    finder, begun = EventFinder(), Span(1.0, 1.2, 0.8, person=3, reading=Reading("C", 0.2))
    word = Span(1.0, 2.0, 0.9, person=3, hand="left", reading=Reading("CAT", 0.7, (), ("COT",)))
    steps = [(frame(0.5, 3), [], []), (frame(1.3, 3), [], [begun]), (frame(1.4), [], [begun])]
    steps += [(frame(2.4, 3), [word], []), (frame(4.3), [], []), (frame(4.5), [], [])]
    records = [[event.to_record() for event in finder.update(*step)] for step in steps]
    assert [[(each["event"], each["time"], each.get("value")) for each in step] for step in records] == [
        [("person_came", 0.5, None)],
        [("span_began", 1.0, "C")],
        [],
        [("span_ended", 2.0, "CAT")],
        [],
        [("person_went", 2.4, None)],
    ]
    assert records[1][0]["end"] is None and records[3][0]["reading"]["alternatives"] == ("COT",)
    assert {"person": 3, "tier": "fingerspelling", "start": 1.0, "hand": "left"}.items() <= records[3][0].items()


def test_a_span_that_comes_to_nothing_is_withdrawn():
    finder = EventFinder()
    finder.update(frame(1, 1), [], [Span(0.8, 1, 0.6)])
    kinds = [[event.kind for event in finder.update(frame(time, 1), [], [])] for time in (1.5, 2.5, 3)]
    assert kinds == [[], ["span_withdrawn"], []]


TIERS = st.sets(st.sampled_from(["fingerspelling", "nod", "mine"]))


@given(st.lists(st.tuples(st.floats(0.01, 3), st.sets(st.integers(1, 3)), TIERS, TIERS), max_size=20))
def test_every_coming_and_beginning_gets_its_end(steps):
    finder, time, events = EventFinder(), 0.0, []
    for step, people, *tiers in steps:
        time += step
        ended, under_way = ([Span(time - 1, time, 1, tier, n) for tier in each for n in people] for each in tiers)
        events += finder.update(frame(time, *people), ended, under_way)
    events += finder.finish([])

    def lane(event):
        return event.person, event.span.tier if event.span else ""

    for (_, tier), group in groupby(sorted(events, key=lane), lane):
        kinds = [event.kind.replace("withdrawn", "ended") for event in group]
        assert kinds == (["span_began", "span_ended"] if tier else ["person_came", "person_went"]) * (len(kinds) // 2)
    for index, event in enumerate(events):
        if event.span:
            assert [e.kind for e in events[:index] if lane(e) == (event.person, "")][-1] == "person_came"


def test_thousands_of_passers_by_leave_little_behind():
    attention = Attention()
    for number in range(2, 3000):
        followed = attention.update(frame(number, 1, number).people, number)
    assert followed == 1
    assert all(len(table) <= MOST_ATTENDED for table in vars(attention.census).values())
