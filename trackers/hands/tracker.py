"""Follows a signer's two hands, spending the landmark model mostly on the dominant one."""

import math

import numpy as np

from signcam.core.errors import SigncamError
from signcam.core.values import Array, Hand, Head, as_bgr
from signcam.trackers.hands.dominance import Dominance
from signcam.trackers.hands.landmarks import PALM_HEADS, LandmarkReader, patch_of_hand, patch_of_palm
from signcam.trackers.hands.search import PalmSearch
from signcam.trackers.hands.settings import HandSettings
from signcam.trackers.hands.track import Track

CHOICES = ("auto", "left", "right")
MOST_PALMS = 4  # tried in one search


class HandTracker:
    """`dominant` is "auto", or the signer's "left" or "right" in a picture that is not mirrored."""

    def __init__(self, dominant: str = "auto", settings: HandSettings | None = None) -> None:
        self.dominant = dominant
        self._settings = settings or HandSettings()
        self._reader = LandmarkReader()
        self._search = PalmSearch(self._settings)
        self._dominance = Dominance()
        self._tracks: list[Track] = []
        self._lost: list[Track] = []  # a hand is believed sooner near one of these
        self._time = self._dominant_seen_at = -math.inf

    @property
    def dominant(self) -> str:
        return self._choice

    @dominant.setter
    def dominant(self, choice: str) -> None:
        if choice not in CHOICES:
            raise SigncamError(f"The dominant hand must be auto, left or right, not {choice!r}.")
        self._choice = choice

    def update(self, image: Array, time: float, head: Head | None = None) -> list[Hand]:
        """The hands of the signer with this head, the dominant one first. Without a head, any two hands."""
        image = as_bgr(image)
        if not self._time <= time < math.inf:
            raise SigncamError(f"Times must not go back, but {time} follows {self._time}. Use one tracker a video.")
        if time - self._time > self._settings.gap_s:
            self._tracks = []
        self._time = time
        missed = self._follow_all(image, time, head)
        if len(self._tracks) < 2:
            self._add_missing(image, time, head)
        for track in missed:
            replaced = any(other.right == track.right for other in self._tracks)
            if time - track.read_at < self._settings.coast_s and not replaced:
                self._add(track, head)
        self._tell_sides()
        self._dominance.update(self._tracks, time, head)
        leading = self._leading_side()
        if any(track.right == leading and track not in missed for track in self._tracks):
            self._dominant_seen_at = time
        hands = [Hand(track.landmarks, track.right, track.right == leading, track.presence) for track in self._tracks]
        return sorted(hands, key=lambda hand: not hand.dominant)

    def _leading_side(self) -> bool | None:
        choice = self._choice
        return self._dominance.right if choice == "auto" else choice == "right"

    def _follow_all(self, image: Array, time: float, head: Head | None) -> list[Track]:
        """Keep the tracks whose hands are still there, and return those that the model missed."""
        missed = [track for track in self._tracks if not self._follow(track, image, time, head)]
        self._tracks = [track for track in self._tracks if track not in missed]
        self._lost = [track for track in {*self._lost, *missed} if time - track.read_at < self._settings.gap_s]
        if len(self._tracks) == 2 and _same_hand(*self._tracks):
            self._tracks.remove(min(self._tracks, key=lambda track: track.rightness * (1 if track.right else -1)))
        return missed

    def _follow(self, track: Track, image: Array, time: float, head: Head | None) -> bool:
        """Bring a track up to this picture. False if its hand is gone."""
        settings = self._settings
        if not track.carry(image, time):
            interval_s = settings.still_interval_s
        else:
            interval_s = 0.0 if track.right == self._leading_side() else settings.other_interval_s
        if time - track.read_at < interval_s:
            return True
        reading = self._reader.read(image, patch_of_hand(track.landmarks), track.right)
        if reading.presence < settings.min_presence:
            return False
        track.correct(image, time, reading, head)
        return self._belongs(track, head)

    def _add_missing(self, image: Array, time: float, head: Head | None) -> None:
        settings, leading = self._settings, self._leading_side()
        lost = time - self._dominant_seen_at < settings.chase_s
        lost = lost and all(track.right != leading for track in self._tracks)
        middle = image.shape[1] / 2 if head is None else head.box.centre[0]
        for palm in self._search.find(image, time, head, self._tracks, lost)[:MOST_PALMS]:
            known = any(math.dist(palm.box.centre, track.centre) < 0.5 * track.length for track in self._tracks)
            if known or len(self._tracks) == 2:
                continue
            reading = self._reader.read(image, patch_of_palm(palm), bool(palm.box.centre[0] < middle))
            again = any(math.dist(palm.box.centre, track.centre) < 2 * track.length for track in self._lost)
            if palm.score * reading.presence >= (settings.found_again_evidence if again else settings.new_evidence):
                self._add(Track(image, time, reading, head), head)

    def _add(self, track: Track, head: Head | None) -> None:
        new = len(self._tracks) < 2 and not any(_same_hand(track, other) for other in self._tracks)
        if new and self._belongs(track, head):
            self._tracks.append(track)

    def _belongs(self, track: Track, head: Head | None) -> bool:
        """A neighbour's nearer hand is of the wrong side for where it is: ours would have to reach far across."""
        settings = self._settings
        if track.presence < settings.min_mean_presence:
            return False
        if head is None:
            return True
        width = head.box.width
        outward = (head.box.centre[0] - track.centre[0]) / width * (1 if track.chirality > 0 else -1)
        across = settings.cross_heads if abs(track.chirality) > 0.8 else settings.reach_heads
        # A hand held towards the camera looks larger, and farther out.
        nearness = max(track.length / width / PALM_HEADS, 1)
        return -across < outward / nearness < settings.reach_heads and track.length > settings.min_palm_heads * width

    def _tell_sides(self) -> None:
        """Two hands are never of one side, and a hand changes side only on clear evidence."""
        if not self._tracks:
            return
        first, *others = self._tracks
        evidence = first.rightness - sum(other.rightness for other in others)
        if abs(evidence) > 0.3 or first.born == self._time:
            first.right = evidence > 0
        for other in others:
            other.right = not first.right


def _same_hand(one: Track, other: Track) -> bool:
    apart = np.hypot(*(one.landmarks - other.landmarks)[:, :2].T).mean()
    return bool(apart < 0.4 * max(one.length, other.length))
