"""A word's edges are known only once it is over, so the frames of a file wait for them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from signcam.analysis.results import Person, Result
from signcam.segmenters.letters.finder import LONGEST_TICKS
from signcam.segmenters.values import FINGERSPELLING, Span
from signcam.segmenters.views.ticks import TICKS_PER_S

WAIT_S = LONGEST_TICKS / TICKS_PER_S + 2
LEAST_FRAMES = 60  # a word before a long pause in the video ends only some frames after it


def with_hindsight(results: Iterable[Result], spans: Sequence[Span]) -> Iterator[Result]:
    """Each fingerspelling label says whether its frame is in a span. `spans` grows as the results are taken."""
    waiting: deque[Result] = deque()
    words: dict[int, deque[Span]] = defaultdict(deque)
    taken = 0

    def release() -> Result:
        nonlocal taken
        for span in spans[taken:]:
            words[span.person] += [span] * (span.tier == FINGERSPELLING)
        taken, result = len(spans), waiting.popleft()
        people = {number: _labelled(person, words[number]) for number, person in result.people.items()}
        return Result.of(result.frame, result.time, people, result.person)

    for result in results:
        waiting.append(result)
        while len(waiting) > LEAST_FRAMES and result.time - waiting[0].time > WAIT_S:
            yield release()
    while waiting:
        yield release()


def _labelled(person: Person, words: deque[Span]) -> Person:
    while words and words[0].end <= person.time:
        words.popleft()
    score, inside = person.tiers.get(FINGERSPELLING), bool(words) and words[0].start <= person.time
    if score is None or score.label == inside:
        return person
    return replace(person, tiers={**person.tiers, FINGERSPELLING: replace(score, label=inside)})
