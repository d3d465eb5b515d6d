"""Follows everyone's hands, spending the landmark model mostly on the dominant ones."""

import math
from collections.abc import Mapping

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Hand, Head, as_bgr
from signcam.trackers.detector import PALMS, Detection, Detector
from signcam.trackers.hands.assignment import assign
from signcam.trackers.hands.dominance import checked_choice
from signcam.trackers.hands.landmarks import LandmarkReader, patch_of_hand, patch_of_palm
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.signer import NOBODY, Signer
from signcam.trackers.hands.track import Track

CHOICES = ("auto", "left", "right")
MOST_PALMS = 4  # tried in one search
MOST_REMEMBERED = 32  # people who have left, and whose dominant hand is still known when they return


class PeopleHands:
    """`dominant` is "auto", or the signers' "left" or "right" in a picture that is not mirrored."""

    def __init__(self, dominant: str = "auto", settings: HandSettings | None = None) -> None:
        self.dominant = dominant
        self._settings = settings or HandSettings()
        self._reader = LandmarkReader()
        self._detector = Detector(PALMS)
        self._choices: dict[int, str] = {}
        self._signers: dict[int, Signer] = {}
        self._present: list[Signer] = []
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
        if time - self._time > self._settings.gap_s:
            for signer in self._present:
                signer.tracks = []
        self._time = time
        self._meet(heads)
        missed = self._follow_all(image)
        self._add_missing(image)
        for track in missed:
            self._coast(track)
        hands = {signer.number: signer.report(time, missed) for signer in self._present}
        return {number: own for number, own in hands.items() if own or number in heads}

    @property
    def _tracks(self) -> list[Track]:
        return [track for signer in self._present for track in signer.tracks]

    def _meet(self, heads: Mapping[int, Head]) -> None:
        """Decide who can have hands in this frame."""
        tracks = self._tracks
        hidden = [s.number for s in self._present if self._time - s.seen_at < self._settings.hidden_head_s]
        numbers = sorted({*heads, *(number for number in hidden if number != NOBODY), *([] if heads else [NOBODY])})
        for signer in self._present:
            signer.tracks = []
        self._present = [self._take(number) for number in numbers]
        for number in list(self._signers)[:-MOST_REMEMBERED]:
            del self._signers[number]
        for signer in self._present:
            self._signers[signer.number] = signer
            signer.choice = self._choices.get(signer.number, self._choice)
            signer.look(heads.get(signer.number), self._time)
        if any(track.owner not in numbers for track in tracks):  # a head has come to hands that had none
            self._give_out([track for track in tracks if self._weigh(track)])
        else:
            for track in tracks:
                self._signers[track.owner or NOBODY].tracks.append(track)

    def _take(self, number: int) -> Signer:
        return self._signers.pop(number) if number in self._signers else Signer(number, self._settings)

    def _follow_all(self, image: Array) -> list[Track]:
        """Keep the tracks whose hands are still there, and return those that the model missed."""
        kept: list[Track] = []
        missed: list[Track] = []
        for signer in self._present:
            for track in signer.tracks:
                (kept if self._follow(track, image, track.right == signer.leading) else missed).append(track)
        self._lost = [track for track in {*self._lost, *missed} if self._time - track.read_at < self._settings.gap_s]
        kept.sort(key=_doubt)
        self._give_out([track for index, track in enumerate(kept) if not any(map(track.same_hand, kept[:index]))])
        return missed

    def _follow(self, track: Track, image: Array, dominant: bool) -> bool:
        """Bring a track up to this picture. False if its hand is gone."""
        settings, time = self._settings, self._time
        if not track.carry(image, time):
            interval_s = settings.still_interval_s
        else:
            interval_s = 0.0 if dominant else settings.other_interval_s
        if time - track.read_at < interval_s:
            return True
        reading = self._reader.read(image, patch_of_hand(track.landmarks), track.right)
        if reading.presence < settings.min_presence:
            return False
        track.correct(image, time, reading)
        return self._weigh(track)

    def _add_missing(self, image: Array) -> None:
        in_view = [signer for signer in self._present if signer.head] or [self._signers[NOBODY]]
        for signer in in_view:
            if len(signer.tracks) == 2:
                continue
            lost = any(other.chasing(self._time) for other in ([signer] if signer.head else self._present))
            if patch := signer.watch.due(image, self._time, signer.head, self._tracks, lost):
                for palm in self._detector.find(image, patch, self._settings.min_palm_score)[:MOST_PALMS]:
                    if len(signer.tracks) < 2:
                        self._try(palm, image, signer)

    def _try(self, palm: Detection, image: Array, signer: Signer) -> None:
        settings, centre = self._settings, palm.box.centre
        if any(math.dist(centre, track.centre) < 0.5 * track.length for track in self._tracks):
            return
        right = bool(centre[0] < (signer.body.front if signer.body else image.shape[1] / 2))
        reading = self._reader.read(image, patch_of_palm(palm), right)
        again = any(math.dist(centre, track.centre) < 2 * track.length for track in self._lost)
        if palm.score * reading.presence >= (settings.found_again_evidence if again else settings.new_evidence):
            self._add(Track(image, self._time, reading, right))

    def _coast(self, track: Track) -> None:
        """A hand that the model misses for a moment is kept, unless it has been found anew."""
        replaced = any((other.owner, other.right) == (track.owner, track.right) for other in self._tracks)
        if self._time - track.read_at < self._settings.coast_s and not replaced:
            self._add(track)

    def _add(self, track: Track) -> None:
        tracks = self._tracks
        if not any(map(track.same_hand, tracks)) and self._weigh(track):
            self._give_out([*tracks, track])

    def _weigh(self, track: Track) -> bool:
        """Hear everyone's claim to a hand. False if it is no hand, or nobody's."""
        claims = {signer.number: claim for signer in self._present if (claim := signer.claim(track))}
        track.claims = {number: old for number, old in track.claims.items() if number in claims}
        for number, claim in claims.items():
            track.weigh(number, claim)
        return bool(claims) and track.presence >= self._settings.min_mean_presence

    def _give_out(self, tracks: list[Track]) -> None:
        assign(tracks, self._present)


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


def _doubt(track: Track) -> float:
    """Of two tracks on one hand, the one whose side suits it less has strayed."""
    claim = track.claims.get(track.owner or NOBODY)
    return -(track.chirality + (claim.place if claim else 0)) * (1 if track.right else -1)
