from dataclasses import dataclass


@dataclass(frozen=True)
class HandSettings:
    """Longer intervals cost less CPU and notice things later. They fall between the frame times of usual rates."""

    other_interval_s: float = 0.055  # between readings of the hand that is not dominant
    still_interval_s: float = 0.31  # between readings of a hand whose picture has not changed
    search_interval_s: float = 0.09  # between looks for a missing hand, while something moves
    idle_search_interval_s: float = 0.51  # and while nothing does
    chase_s: float = 0.31  # a dominant hand that was just lost is looked for in every frame, for this long
    gap_s: float = 0.6  # after a longer break in the video, the hands are found afresh
    min_palm_score: float = 0.4
    min_presence: float = 0.5
    reach_heads: float = 3.6  # how far to either side of the head a hand of this signer can be
