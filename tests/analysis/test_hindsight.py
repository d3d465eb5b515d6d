from signcam.analysis.hindsight import WAIT_S, with_hindsight
from signcam.analysis.results import Person, Result
from signcam.core.values import Box, Head
from signcam.segmenters.values import Score, Span


def test_each_persons_labels_follow_their_words_which_come_late_and_few_frames_wait():
    spans, given = [], []

    def results():
        for time in range(200):
            if time == 40:
                spans.extend([Span(10, 20, 1, person=2), Span(5, 30, 1, "nod"), Span(25, 39, 1)])
            scores = {"fingerspelling": Score(time, 0, 0, time % 2 == 0)}
            people = {n: Person(time, Head(Box(0, 0, 9, 9), 0, 0, 1), (), None, n, scores) for n in (1, 2)}
            given.append(time)
            yield Result.of(time, time, people, 1)

    marked = {1: [], 2: []}
    for result in with_hindsight(results(), spans):
        assert given[-1] - result.time < 2 * WAIT_S
        for number, person in result.people.items():
            marked[number] += [result.time] * person.fingerspelling.label
    assert marked == {1: list(range(25, 39)), 2: list(range(10, 20))}
