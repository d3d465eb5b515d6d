"""What only the whole of a file can say: who the signer is, and which of each person's hands is dominant."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from signcam.analysis.people import Attention, Census
from signcam.analysis.results import Person, Result
from signcam.segmenters.contour import contour_of
from signcam.trackers.hands import Hindsight, Settlement


class Survey:
    """Reads the results twice: once here, and once in `revised`. A `hand` other than "auto" is the main person's."""

    def __init__(self, results: Callable[[], Iterable[Result]], hand: str = "auto", chosen: int | None = None) -> None:
        self._results, self._chosen = results, chosen
        self.census = Census()
        hindsight: dict[int, Hindsight] = defaultdict(Hindsight)
        self.frames, self.length_s, last_s = 0, 0.0, 0.0
        for result in results():
            self.frames, self.length_s, last_s = self.frames + 1, 2 * result.time - last_s, result.time
            self.census.add(people := result.people)
            for number, person in people.items():
                hindsight[number].add(person.time, person.head, person.hands)
        self.main = self.census.main if chosen is None else chosen
        self._hands = {
            number: each.settle(hand if number == self.main else "auto") for number, each in hindsight.items()
        }

    def revised(self) -> Iterator[Result]:
        attention = Attention(self._chosen, self.main)
        for result in self._results():
            people = with_hands(result.people, self._hands)
            yield Result.of(result.frame, result.time, people, attention.update(people, result.time))


def with_hands(people: Mapping[int, Person], settled: Mapping[int, Settlement]) -> dict[int, Person]:
    """Each person with their hands as settled. A newly dominant hand is outlined from its landmarks."""
    revised = dict(people)
    for number in people.keys() & settled.keys():
        person = people[number]
        hands = settled[number].apply(person.time, person.hands)
        before, after = (next((hand for hand in pair if hand.dominant), None) for pair in (person.hands, hands))
        same = before and after and before.landmarks is after.landmarks and person.contour
        contour = person.contour if same else contour_of(after) if after else None
        revised[number] = Person(person.time, person.head, hands, contour, number)
    return revised
