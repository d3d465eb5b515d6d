"""Who has been in view, who signs, and whom a result's top-level keys describe."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass

import numpy as np

from signcam.analysis.results import Person
from signcam.core.values import Array, Box

LONGEST_STEP_S = 0.3
PACE_S = 0.15
RAISED_HEADS = 3.0  # a hand is raised if it is less than this far below the head's centre
MOVING_HEADS_PER_S = 0.5
SIGNS_TOO = 0.25  # of the main person's signing
GONE_S, IDLE_S = 2.0, 2.0
MOST_ATTENDED = 100


@dataclass
class Presence:
    """One person's part in a video, in seconds. `portrait` is the time and the box of a clear view of their face."""

    first_s: float
    last_s: float
    in_view_s: float = 0.0
    hands_s: float = 0.0
    signing_s: float = 0.0
    right_led_s: float = 0.0  # less the time in which the left hand was dominant
    portrait: tuple[float, Box] | None = None

    @property
    def hand(self) -> str:
        return "right" if self.right_led_s > 0 else "left" if self.right_led_s else ""


class Census:
    def __init__(self) -> None:
        self.people: dict[int, Presence] = {}
        self.signed_at: dict[int, float] = {}
        self._before: dict[int, tuple[float, Array]] = {}
        self._clearest: dict[int, float] = {}

    @property
    def main(self) -> int | None:
        """Whoever has signed most, or else been longest in view."""
        return max(self.people, key=lambda n: (self.people[n].signing_s, self.people[n].in_view_s), default=None)

    @property
    def has_hands(self) -> bool:
        return any(each.hands_s for each in self.people.values())

    @property
    def has_one_signer(self) -> bool:
        """Whether everyone but the main person hardly signs."""
        most, *rest = sorted((each.signing_s for each in self.people.values()), reverse=True) or [0.0]
        return all(each <= SIGNS_TOO * most for each in rest)

    def add(self, people: Mapping[int, Person]) -> None:
        for number, person in people.items():
            presence = self.people.setdefault(number, Presence(person.time, person.time - 0.01))
            step_s, presence.last_s = min(person.time - presence.last_s, LONGEST_STEP_S), person.time
            presence.in_view_s += step_s
            if head := person.head:
                clearness = head.confidence - (abs(head.yaw) + abs(head.pitch)) / 200 + min(presence.in_view_s, 1) / 4
                if clearness > self._clearest.get(number, -math.inf):
                    self._clearest[number], presence.portrait = clearness, (person.time, head.box)
            if person.hands:
                presence.hands_s += step_s
                presence.right_led_s += step_s if person.hands[0].right == person.hands[0].dominant else -step_s
                presence.signing_s += self._signing_s(number, person)

    def trim(self, most: int) -> None:
        """Forget those who left longest ago."""
        while len(self.people) > most:
            number = min(self.people, key=lambda n: self.people[n].last_s)
            for table in (self.people, self.signed_at, self._before, self._clearest):
                table.pop(number, None)

    def _signing_s(self, number: int, person: Person) -> float:
        """The time since the last look, if a raised hand has moved in it."""
        hand = min(person.hands, key=lambda hand: hand.landmarks[9, 1]).landmarks
        then, before = self._before.setdefault(number, (person.time, hand))
        if (step_s := person.time - then) < PACE_S:
            return 0.0
        self._before[number] = person.time, hand
        width = max(person.head.box.width if person.head else float(np.ptp(hand[:, :2], axis=0).max()), 1.0)
        raised = not person.head or hand[9, 1] - person.head.box.centre[1] < RAISED_HEADS * width
        if not raised or np.abs(hand - before)[:, :2].sum() / len(hand) < MOVING_HEADS_PER_S * width * step_s:
            return 0.0
        self.signed_at[number] = person.time
        return min(step_s, LONGEST_STEP_S)


class Attention:
    """Picks the followed person. One who is `chosen` is followed for good, and one who is `preferred` while in view.

    Otherwise it stays with someone until they have gone, or have stopped signing while another signs.
    """

    def __init__(self, chosen: int | None = None, preferred: int | None = None) -> None:
        self.chosen, self._preferred = chosen, preferred
        self.census = Census()
        self._followed: int | None = None

    def leave(self, numbers: Container[int | None]) -> None:
        """Do not wait for these people to come back."""
        self._followed = None if self._followed in numbers else self._followed

    def update(self, people: Mapping[int, Person], time: float) -> int | None:
        self.census.add(people)
        self.census.trim(MOST_ATTENDED)  # a camera may run for days
        signed_at, followed = self.census.signed_at, self._followed
        signing = [number for number in people if signed_at.get(number) == time]
        if self.chosen is not None or self._preferred in people:
            self._followed = self._preferred if self.chosen is None else self.chosen
        elif followed is None or time - self.census.people.get(followed, Presence(0, -math.inf)).last_s > GONE_S:
            self._followed = min(signing or people, default=followed)
        elif signing and time - signed_at.get(followed, -math.inf) > IDLE_S:
            self._followed = min(signing)
        return self._followed
