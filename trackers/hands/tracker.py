"""Follows everyone's hands, spending the landmark model mostly on the dominant ones."""

import math
from collections.abc import Mapping

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Hand, Head, as_bgr
from signcam.trackers.detector import Detection
from signcam.trackers.hands.effort import checked_choice
from signcam.trackers.hands.landmarks import LandmarkReader, patch_of_hand, patch_of_palm
from signcam.trackers.hands.roster import Roster
from signcam.trackers.hands.search import PalmSearch
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.signer import NOBODY, Signer
from signcam.trackers.hands.track import Track


class PeopleHands:
    """`dominant` is "auto", or the signers' "left" or "right" in a picture that is not mirrored."""

    def __init__(self, dominant: str = "auto", settings: HandSettings | None = None) -> None:
        self.dominant = dominant
        self._settings = settings or HandSettings()
        self._reader = LandmarkReader()
        self._search = PalmSearch(self._settings)
        self._roster = Roster(self._settings)
        self._choices: dict[int, str] = {}
        self._lost: list[Track] = []  # a hand is believed sooner near one of these
        self._time = -math.inf

    @property
    def dominant(self) -> str:
        """The choice for everyone who has none of their own."""
        return self._choice

    @dominant.setter
    def dominant(self, choice: str) -> None:
        self._choice = checked_choice(choice)

    def use_hand(self, number: int, choice: str) -> None:
        """Set one person's dominant hand, whether or not they have been seen yet."""
        self._choices[number] = checked_choice(choice)

    def update(self, image: Array, time: float, heads: Mapping[int, Head]) -> dict[int, list[Hand]]:
        """Each person's hands, the dominant one first.

        Every number in `heads` has an entry. So has someone whose head is hidden but whose hands are in view,
        and 0 for hands that are nobody's in a picture without heads.
        """
        image = as_bgr(image)
        if not self._time <= time < math.inf:
            raise SigncamError(f"Times must not go back, but {time} follows {self._time}. Use one tracker a video.")
        roster = self._roster
        if time - self._time > self._settings.gap_s:
            roster.deal([])
        self._time = time
        roster.meet(image, time, heads)
        missed = self._follow_all(image)
        for palm, signer in self._search.find(image, time, roster):
            self._try(palm, image, signer)
        for track in missed:
            self._coast(track)
        hands = {signer.number: signer.report(time, missed) for signer in roster.present}
        return {number: own for number, own in hands.items() if own or number in heads}

    def _follow_all(self, image: Array) -> list[Track]:
        """Keep the tracks whose hands are still there, and return those that the model missed."""
        kept: list[Track] = []
        missed: list[Track] = []
        for signer in self._roster.present:
            signer.choice = self._choices.get(signer.number, self._choice)
            for track in signer.tracks:
                (kept if self._follow(track, image, signer) else missed).append(track)
        self._lost = [track for track in {*self._lost, *missed} if self._time - track.read_at < self._settings.gap_s]
        self._roster.deal(kept)
        return missed

    def _follow(self, track: Track, image: Array, signer: Signer) -> bool:
        """Bring a track up to this picture. False if its hand is gone."""
        settings, time = self._settings, self._time
        if time - track.read_at < signer.interval_s(track, track.carry(image, time)):
            return True
        reading = self._reader.read(image, patch_of_hand(track.landmarks), track.right, signer.skin)
        if reading.presence < settings.min_presence:
            return False
        track.correct(image, time, reading)
        return self._roster.weigh(track)

    def _try(self, palm: Detection, image: Array, signer: Signer) -> None:
        settings, centre = self._settings, palm.box.centre
        again = [track for track in self._lost if math.dist(centre, track.centre) < 2 * track.length]
        needed = settings.found_again_evidence if again else settings.new_evidence
        known = any(math.dist(centre, track.centre) < 0.5 * track.length for track in self._roster.tracks)
        if known or palm.score < needed:
            return
        right = bool(centre[0] < (signer.body.front if signer.body else image.shape[1] / 2))
        reading = self._reader.read(image, patch_of_palm(palm), right, signer.skin)
        if palm.score * reading.presence >= needed:
            track = Track(image, self._time, reading, right)
            if len(owners := {lost.owner for lost in again}) == 1:
                (track.owner,) = owners
            self._roster.add(track)

    def _coast(self, track: Track) -> None:
        """A hand that the model misses for a moment is kept, unless it has been found anew."""
        replaced = any((other.owner, other.right) == (track.owner, track.right) for other in self._roster.tracks)
        if self._time - track.read_at < self._settings.coast_s and not replaced:
            self._roster.add(track)


class HandTracker:
    """One signer's hands. `dominant` is "auto", or their "left" or "right" in a picture that is not mirrored."""

    def __init__(self, dominant: str = "auto", settings: HandSettings | None = None) -> None:
        self._people = PeopleHands(dominant, settings)

    @property
    def dominant(self) -> str:
        return self._people.dominant

    @dominant.setter
    def dominant(self, choice: str) -> None:
        self._people.dominant = choice

    def update(self, image: Array, time: float, head: Head | None = None) -> list[Hand]:
        """The hands of the signer with this head, the dominant one first. Without a head, any two hands."""
        return self._people.update(image, time, {NOBODY: head} if head else {}).get(NOBODY, [])
