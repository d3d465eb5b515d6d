"""Everyone who has been given a number, and their memory as plain arrays."""

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Box
from signcam.trackers.head.looks import LOOK_VALUES, Gallery
from signcam.trackers.head.person import Person

MAX_REMEMBERED = 100
FORMAT_VERSION = 1


class Roster:
    def __init__(self, first_number: int = 1) -> None:
        self.people: dict[int, Person] = {}
        self._last_number = first_number - 1

    def enrol(self, person: Person) -> None:
        """A number is never given twice."""
        self._last_number = person.number = self._last_number + 1
        self.people[person.number] = person

    def favour(self, person: Person) -> Person:
        """The user has chosen this person."""
        person.chosen = True
        if not person.number:
            self.enrol(person)
        return person

    def missed(self, since_s: float) -> list[Person]:
        """The chosen, and then those seen since this time, the latest first."""
        people = [person for person in self.people.values() if person.chosen or person.last_seen_s > since_s]
        return sorted(people, key=lambda person: (not person.chosen, -person.last_seen_s))

    def likeliest(
        self, newcomer: Person, look: Array | None, present: list[Person], now_s: float
    ) -> tuple[Person | None, float]:
        """Which of those who had left before the newcomer came has the best claim to their look, and how good it is."""
        came_s = newcomer.last_seen_s - newcomer.seen_s + 1e-6
        gone = [person for person in self.people.values() if person not in present and person.last_seen_s <= came_s]
        claims = [] if look is None else [(person, person.claim(look, newcomer.place, now_s)) for person in gone]
        return max(claims, key=lambda claim: claim[1], default=(None, -np.inf))

    def trim(self, followed: set[Person], now_s: float) -> None:
        """Past the limit, forget whoever stayed shortest and left longest ago."""

        def worth(person: Person) -> tuple[bool, bool, float]:
            return (
                person in followed,
                person.chosen,
                person.seen_s / (60 + now_s - person.last_seen_s),
            )

        while len(self.people) > max(MAX_REMEMBERED, len(followed)):
            del self.people[min(self.people.values(), key=worth).number]

    def memory(self) -> dict[str, Array]:
        people = self.people.values()
        memory = {
            "version": np.array(FORMAT_VERSION),
            "last_number": np.array(self._last_number),
            "numbers": np.array(list(self.people), int),
            "chosen": np.array([person.chosen for person in people], bool),
            "seen_s": np.array([person.seen_s for person in people]),
            "places": np.array([person.place for person in people]),
            "framings": np.array([person.framing for person in people]),
        }
        for name in "gallery", "bystanders":
            galleries: list[Gallery] = [getattr(person, name) for person in people]
            memory[name] = np.array([look for gallery in galleries for look in gallery.looks], np.float16)
            memory[f"{name}_owners"] = np.repeat(memory["numbers"], [len(gallery.looks) for gallery in galleries])
        return memory

    @classmethod
    def recalled(cls, memory: dict[str, Array]) -> "Roster":
        roster = cls()
        try:
            if memory["version"] != FORMAT_VERSION:
                raise ValueError
            roster._last_number = int(memory["last_number"])
            columns = (memory[name].tolist() for name in ("numbers", "chosen", "seen_s", "places"))
            for number, chosen, seen_s, place, framing in zip(*columns, memory["framings"], strict=True):
                roster.people[number] = Person(Box(*place), number, chosen, seen_s=seen_s, framing=framing.copy())
            for name in "gallery", "bystanders":
                for number, look in zip(memory[f"{name}_owners"].tolist(), memory[name], strict=True):
                    getattr(roster.people[number], name).looks.append(look.astype(np.float32).reshape(LOOK_VALUES))
        except (KeyError, TypeError, ValueError):
            raise SigncamError("This is not a memory of people that this release of signcam can read.") from None
        return roster
