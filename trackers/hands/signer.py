"""What is known of one person's hands."""

import math

from signcam.core.values import Hand, Head
from signcam.trackers.hands.body import Body
from signcam.trackers.hands.dominance import Dominance
from signcam.trackers.hands.search import Watch
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.track import Claim, Track

NOBODY = 0  # the number of hands that no head goes with
NO_HEAD = Claim(fit=-6.0, place=0.0)  # someone whose head is hidden must fit a hand better than this


class Signer:
    def __init__(self, number: int, settings: HandSettings) -> None:
        self.number, self._settings = number, settings
        self.choice = "auto"
        self.head: Head | None = None
        self.body: Body | None = None
        self.tracks: list[Track] = []
        self.watch = Watch(settings)
        self.seen_at = self._dominant_seen_at = -math.inf
        self._dominance = Dominance()

    @property
    def leading(self) -> bool | None:
        """Whether the dominant hand is the right one."""
        return self._dominance.right if self.choice == "auto" else self.choice == "right"

    def look(self, head: Head | None, time: float) -> None:
        self.head = head
        if head is None:
            if self.number == NOBODY:
                self.body = None
            return
        self.seen_at = time
        if self.body is None:
            self.body = Body(head, time, self._settings)
        self.body.follow(head, time)

    def claim(self, track: Track) -> Claim | None:
        """None for a hand that cannot be this person's. While the head is hidden, the hands may go anywhere."""
        if self.body is None or (self.head is None and track.owner == self.number):
            return Claim(0.0, 0.0) if track.owner == self.number else NO_HEAD
        return self.body.claim(track) if self.body.reaches(track.centre, track.length, track.chirality) else None

    def chasing(self, time: float) -> bool:
        """Whether the dominant hand was lost a moment ago."""
        lately = time - self._dominant_seen_at < self._settings.chase_s
        return lately and all(track.right != self.leading for track in self.tracks)

    def report(self, time: float, missed: list[Track]) -> list[Hand]:
        self._dominance.update(self.tracks, time, self.head)
        leading, hands = self.leading, []
        for track in sorted(self.tracks, key=lambda track: track.right != leading):
            hands.append(Hand(track.landmarks, track.right, track.right == leading, track.presence, track.measured))
            self.seen_at = time
            if track.right == leading and track not in missed:
                self._dominant_seen_at = time
        return hands
