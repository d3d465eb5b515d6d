"""What is known of one frame, and its one encoding: for files, sessions, caches and sockets."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from signcam.analysis import records
from signcam.segmenters.values import FINGERSPELLING, Observation, Score, Scores

Record = dict[str, Any]


@dataclass(frozen=True)
class Person(Observation):
    """One person in one frame. `person` is their steady number, and `tiers` their score on each tier."""

    person: int | None = None
    tiers: Scores = field(default_factory=dict)

    @property
    def fingerspelling(self) -> Score:
        return self.tiers.get(FINGERSPELLING) or Score(self.time, -1.0, -1.0, False)


@dataclass(frozen=True)
class Result(Person):
    """The followed person, with everyone else in view as `others`. `person` is None until someone is seen.

    The scores are settled, except in what `Analyzer.process` returns: there they are provisional.
    """

    frame: int = 0
    others: tuple[Person, ...] = ()

    @classmethod
    def of(cls, frame: int, time: float, people: Mapping[int, Person], followed: int | None) -> "Result":
        main = people.get(-1 if followed is None else followed) or Person(time, None, (), None)
        others = tuple(person for number, person in sorted(people.items()) if number != followed)
        return cls(time, main.head, main.hands, main.contour, followed, main.tiers, frame, others)

    @property
    def people(self) -> dict[int, Person]:
        """Everyone in view, by number."""
        everyone = Person(self.time, self.head, self.hands, self.contour, self.person, self.tiers), *self.others
        return {each.person: each for each in everyone if each.person is not None and (each.head or each.hands)}

    def to_line(self) -> bytes:
        others = [records.Other(**_fields(person)) for person in self.others]
        record = records.Frame(frame=self.frame, time=round(self.time, 6), **_fields(self), others=others)
        return _encode(record) + b"\n"

    def to_record(self) -> Record:
        return msgspec.json.decode(self.to_line())

    @classmethod
    def from_line(cls, line: bytes) -> "Result":
        """Raises ValueError if the line is damaged."""
        record = _decode(line)
        others = tuple(Person(*_values(other, record.time)) for other in record.others)
        return cls(*_values(record, record.time), record.frame, others)


def read_results(lines: Iterable[bytes]) -> Iterator[Result]:
    """A damaged line is a frame that was not analysed."""
    for line in lines:
        try:
            yield Result.from_line(line)
        except ValueError:
            continue


def to_json(value: Any) -> str:
    return _encode(value).decode()


_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(records.Frame).decode


def _fields(person: Person) -> dict[str, Any]:
    return {
        "person": person.person,
        "head": person.head and records.HeadRecord.of(person.head),
        "hands": list(map(records.HandRecord.of, person.hands)),
        "contour": person.contour and records.ContourRecord.of(person.contour),
        "fingerspelling": records.ScoreRecord.of(person.fingerspelling),
        "tiers": {name: records.ScoreRecord.of(each) for name, each in person.tiers.items() if name != FINGERSPELLING},
    }


def _values(record: records.Frame | records.Other, time: float) -> tuple[float, Any, Any, Any, int | None, Scores]:
    scores = {name: each.at(time) for name, each in {FINGERSPELLING: record.fingerspelling, **record.tiers}.items()}
    head, contour = record.head and record.head.value(), record.contour and record.contour.value()
    return time, head, tuple(hand.value() for hand in record.hands), contour, record.person, scores
