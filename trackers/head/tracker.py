"""The public trackers: one for everyone in view, and one for a single head."""

from collections.abc import Sequence
from dataclasses import replace

from signcam.core.values import Array, Head
from signcam.trackers.head.crowd import Crowd
from signcam.trackers.head.model import HeadModel
from signcam.trackers.head.person import Person
from signcam.trackers.head.roster import Roster
from signcam.trackers.head.settings import DEFAULT, HeadSettings


class PeopleTracker:
    """Follows every head in a video, and gives each person a steady number.

    >>> import numpy as np
    >>> PeopleTracker().update(np.zeros((480, 640, 3), np.uint8), time=0.0)
    {}
    """

    def __init__(self, settings: HeadSettings = DEFAULT, model: HeadModel | None = None) -> None:
        self.settings = settings
        self._crowd = Crowd(settings, model)

    def update(self, image: Array, time: float) -> dict[int, Head]:
        """The heads in this picture, taken at `time` seconds, in order of their numbers."""
        self._crowd.update(image, time)
        people = sorted(self._crowd.in_view(), key=lambda person: person.number)
        return {each.number: self._crowd.tracks[each].head for each in people if each.number}

    def start(self, image: Array, box: Sequence[float]) -> int:
        """The number of the person in this `x, y, width, height` box. Their later boxes are framed as this one is."""
        return self._crowd.start(image, box).number

    def choose(self, image: Array, x: float, y: float) -> int | None:
        """The number of the person whose head is at or near this pixel. If there is none, nothing changes."""
        person = self._crowd.choose(image, x, y)
        return person.number if person else None

    def pose_map(self, number: int | None = None) -> dict[str, list]:
        """The manifold's [yaw, pitch] `points`, and indices into them: `near` this person's pose, and `learned`."""
        return _pose_map(self._crowd, self._crowd.roster.people.get(number or 0))

    def memory(self) -> dict[str, Array]:
        """Who has been seen, for `np.savez` and `recall`."""
        return self._crowd.roster.memory()

    def recall(self, memory: dict[str, Array]) -> None:
        """Start afresh, knowing the people in another tracker's `memory`."""
        self._crowd.reset(Roster.recalled(memory))

    def reset(self, first_number: int = 1) -> None:
        """Forget everyone, and start the numbers again."""
        self._crowd.reset(Roster(first_number))


class HeadTracker:
    """Follows one head through a video.

    >>> import numpy as np
    >>> tracker = HeadTracker()
    >>> tracker.update(np.zeros((480, 640, 3), np.uint8), time=0.0) is None
    True
    """

    def __init__(self, settings: HeadSettings = DEFAULT, model: HeadModel | None = None) -> None:
        self.settings = settings
        self._crowd = Crowd(replace(settings, max_people=1), model)

    def reset(self) -> None:
        """Forget the person, and look for a head in the next picture."""
        self._crowd.reset(Roster())

    def start(self, image: Array, box: Sequence[float]) -> None:
        """Follow the head in this `x, y, width, height` box. Later boxes frame the head as this one does."""
        self._crowd.only = self._crowd.start(image, box)

    def choose(self, image: Array, x: float, y: float) -> bool:
        """Follow the head at or near this pixel. If there is none, nothing changes and the answer is False."""
        person = self._crowd.choose(image, x, y)
        self._crowd.only = person or self._crowd.only
        return person is not None

    def update(self, image: Array, time: float) -> Head | None:
        """The head in this picture, taken at `time` seconds, or None if it is not there."""
        crowd, settings = self._crowd, self.settings
        if crowd.only and crowd.only not in crowd.in_view():
            patience_s = settings.chosen_stranger_after_s if crowd.only.chosen else settings.stranger_after_s
            if crowd.now_s - crowd.only.last_seen_s > patience_s:
                crowd.only = None
        crowd.update(image, time)
        person = next(iter(crowd.in_view()), None)
        if person and person.number:
            crowd.only = person
        return crowd.tracks[person].head if person else None

    def pose_map(self) -> dict[str, list]:
        """The manifold's [yaw, pitch] `points`, and indices into them: `near` the pose, and `learned`."""
        return _pose_map(self._crowd, self._crowd.only)


def _pose_map(crowd: Crowd, person: Person | None) -> dict[str, list]:
    near = crowd.tracks[person].follower.anchor.near.tolist() if person and person in crowd.in_view() else []
    learned = sorted({pose for pose, _ in person.views}) if person else []
    return {"points": crowd.model.dense.poses.tolist(), "near": near, "learned": learned}
