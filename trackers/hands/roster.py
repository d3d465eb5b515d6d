"""Who can have hands in this frame, and which hands they have."""

from collections.abc import Mapping

from signcam.core.values import Array, Head
from signcam.trackers.hands.assignment import assign
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.signer import NOBODY, Signer
from signcam.trackers.hands.track import Track

BLURRED_SHARE = 0.7  # of the usual presence is enough for a hand that moves fast
MOST_REMEMBERED = 32  # people who have left, and whose dominant hand is still known when they return


class Roster:
    def __init__(self, settings: HandSettings) -> None:
        self._settings = settings
        self.present: list[Signer] = []
        self._absent: dict[int, Signer] = {}  # in the order in which they left

    @property
    def tracks(self) -> list[Track]:
        return [track for signer in self.present for track in signer.tracks]

    def meet(self, image: Array, time: float, heads: Mapping[int, Head]) -> None:
        """Present are those with a head in view, those who just had a head or hands, and nobody if there is no head."""
        lately = {s.number for s in self.present if time - s.seen_at < self._settings.hidden_head_s} - {NOBODY}
        numbers, tracks = sorted({*(heads or [NOBODY]), *lately}), self.tracks
        changed = numbers != [signer.number for signer in self.present]
        if changed:
            self.deal([])
            known = self._absent | {signer.number: signer for signer in self.present}
            self.present = [
                known.pop(number) if number in known else Signer(number, self._settings) for number in numbers
            ]
            self._absent = dict(list(known.items())[-MOST_REMEMBERED:])
        for signer in self.present:
            signer.look(image, time, heads.get(signer.number))
        if changed:
            self.deal([track for track in tracks if self.weigh(track)])

    def weigh(self, track: Track) -> bool:
        """Hear everyone's claim to a hand. False if it is no hand, or nobody's."""
        track.weigh({signer.number: claim for signer in self.present if (claim := signer.claim(track))})
        needed = self._settings.min_mean_presence * (BLURRED_SHARE if track.fast else 1)
        return bool(track.claims) and track.presence >= needed

    def deal(self, tracks: list[Track]) -> None:
        """Give these out in place of all others. Of two on one hand, the one whose side suits it less has strayed."""
        tracks = sorted(tracks, key=lambda track: track.doubt)
        assign([one for index, one in enumerate(tracks) if not any(map(one.same_hand, tracks[:index]))], self.present)

    def add(self, track: Track) -> None:
        tracks = self.tracks
        if not any(map(track.same_hand, tracks)) and self.weigh(track):
            self.deal([*tracks, track])
