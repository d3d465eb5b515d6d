import math
from dataclasses import dataclass


@dataclass(frozen=True)
class HandSettings:
    """Longer intervals cost less CPU and notice things later. They fall between the frame times of usual rates."""

    other_interval_s: float = 0.09  # between readings of the hand that is not dominant; twice this for one in the lap
    still_interval_s: float = 0.31  # between readings of a hand whose picture has not changed
    search_interval_s: float = 0.09  # between looks for a missing hand, while something moves
    idle_search_interval_s: float = 0.51  # and while nothing does
    search_burst: int = 10  # searches in a row that may find nothing
    searches_per_s: float = 4.0  # after those
    chase_s: float = 0.21  # a dominant hand that was just lost is looked for in every frame, for this long
    coast_s: float = 0.075  # a hand that the model misses is carried by optical flow for this long
    gap_s: float = 0.6  # after a longer break in the video, the hands are found afresh
    dominance_memory_s: float = 20.0  # how long past signing counts
    takeover_s: float = 0.8  # the other hand leads after signing alone for this long, or less if it has signed much
    right_hand_doubt: float = 0.0  # the left must lead by this much, in about seconds of brisk signing at the chest
    hidden_head_s: float = 2.0  # someone whose head and hands are unseen for this long is given no new hand
    min_palm_score: float = 0.35
    new_evidence: float = 0.5  # palm score × presence, for a new hand
    found_again_evidence: float = 0.2  # and for one near where a hand just was
    min_presence: float = 0.25  # of one reading of a hand that is being followed
    min_mean_presence: float = 0.6  # of its recent readings
    min_palm_heads: float = 0.22  # a smaller hand is someone's in the background
    max_palm_heads: float = 3.0  # and a larger one someone's in the foreground
    cross_heads: float = 1.8  # how far across the body a hand of this signer can be
    reach_heads: float = 3.6  # and how far out


# A file can wait: both hands are measured in every frame. It has one dominant hand throughout, and if a few
# two-handed signs leave that in doubt it is the right, with which most people sign.
FILE_SETTINGS = HandSettings(
    other_interval_s=0.0, still_interval_s=0.0, dominance_memory_s=math.inf, takeover_s=math.inf, right_hand_doubt=1.4
)
