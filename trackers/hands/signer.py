"""What is known of one person's hands."""

import math

from signcam.core.values import Array, Hand, Head
from signcam.trackers.detector import Detection
from signcam.trackers.hands.body import Body
from signcam.trackers.hands.dominance import Dominance
from signcam.trackers.hands.effort import LAP_HEADS
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.skin import Skin
from signcam.trackers.hands.track import Claim, Track
from signcam.trackers.hands.watch import Watch

STIR_PALMS = 0.25  # a hand in the lap that has moved this far may be coming up
TRANSIT_PALMS = 0.08, 0.35  # since its reading: a fast hand has stopped below these, and outruns flow above
EAGER_S = 1.5  # after a raised hand is lost, searches are not counted for this long
NOBODY = 0  # the number of hands that no head goes with
NO_HEAD = Claim(fit=-6.0, side=0.0)
HIDDEN_FIT = -3.0  # what a hidden head costs a claim, so that only a good fit beats NO_HEAD
STRAYED_FIT = -4.5  # the worst that a hand can fit its hidden owner, who may have moved anywhere


class Signer:
    def __init__(self, number: int, settings: HandSettings) -> None:
        self.number, self._settings = number, settings
        self.choice = "auto"
        self.head: Head | None = None
        self.body: Body | None = None
        self.tracks: list[Track] = []
        self.skin = Skin()
        self.watch = Watch(settings, self.skin)
        self.seen_at = self._dominant_seen_at = self._dropped_at = -math.inf
        self._dominance = Dominance(settings)
        self._count = 0

    @property
    def leading(self) -> bool | None:
        """Whether the dominant hand is the right one."""
        return self._dominance.right if self.choice == "auto" else self.choice == "right"

    def look(self, image: Array, time: float, head: Head | None) -> None:
        self.head = head
        if head is None:
            if self.number == NOBODY:
                self.body = None
            return
        self.seen_at = time
        if self.body is None:
            self.body = Body(head, time)
        self.body.follow(head, time)
        self.skin.sample(image, time, head)

    def interval_s(self, track: Track, moving: bool) -> float:
        """How long a hand may go without a reading."""
        settings = self._settings
        if not moving:
            return settings.still_interval_s
        if self._in_lap(track) and track.carried_palms < STIR_PALMS:
            return 2 * settings.other_interval_s
        if track.right != self.leading:
            return settings.other_interval_s
        # Letters are made with the wrist nearly still, so none is lost between these readings.
        in_transit = track.fast and TRANSIT_PALMS[0] < track.carried_palms < TRANSIT_PALMS[1]
        return settings.other_interval_s / 2 if in_transit else 0.0

    def claim(self, track: Track) -> Claim | None:
        """None for a hand that cannot be this person's."""
        if self.body is None:
            return NO_HEAD
        if self.head is None and track.owner == self.number:
            return Claim(max(self.body.claim(track).fit, STRAYED_FIT) + HIDDEN_FIT, 0.0)
        if not self.body.reaches(track.centre, track.length, track.chirality, self._settings):
            return None
        fit, side = self.body.claim(track)
        return Claim(fit if self.head else fit + HIDDEN_FIT, side)

    def could_use(self, palm: Detection) -> bool:
        """Whether a palm is worth a reading of the landmark model."""
        x, y = palm.box.centre
        return len(self.tracks) < 2 and (
            self.body is None or self.body.reaches((x, y), palm.box.width, 0, self._settings)
        )

    def chasing(self, time: float) -> bool:
        """Whether the dominant hand was lost a moment ago."""
        lately = time - self._dominant_seen_at < self._settings.chase_s
        return lately and all(track.right != self.leading for track in self.tracks)

    def report(self, time: float, missed: list[Track]) -> list[Hand]:
        self._dominance.update(time, self.head, self.tracks)
        if any(track.owner == self.number and not self._in_lap(track) for track in missed):
            self._dropped_at = time
        if time - self._dropped_at < EAGER_S or len(self.tracks) > self._count:
            self.watch.renew()
        self._count = len(self.tracks)
        leading, hands = self.leading, []
        for track in sorted(self.tracks, key=lambda track: track.right != leading):
            hands.append(Hand(track.landmarks, track.right, track.right == leading, track.presence, track.measured))
            self.seen_at = time
            if track.right == leading and track not in missed:
                self._dominant_seen_at = time
        return hands

    def _in_lap(self, track: Track) -> bool:
        return self.body is not None and self.head is not None and self.body.drop(track.centre) > LAP_HEADS
