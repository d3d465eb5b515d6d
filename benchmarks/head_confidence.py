"""Does the confidence mean something? Shows how often the box is on the head at each level, and refits its weights."""

import cv2
import numpy as np
from head_footage import HELD_OUT, TUNING, backwards, changed, parser, part, print_header, print_row, sequences
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from signcam.trackers.head import DEFAULT
from signcam.trackers.head.faces import Faces
from signcam.trackers.head.model import shipped_model
from signcam.trackers.head.person import Person
from signcam.trackers.head.track import State, Track
from signcam.trackers.scores import dice

ON_HEAD = 0.5
TRIAL_FRAMES, CHANGE_FRAME = 60, 15


def displaced(clip):
    """The picture jumps by half its size, which leaves the box on the background."""
    height, width = clip.frames()[0].image.shape[:2]

    def box_after(box, index):
        x, y = (box.centre + np.array([width // 2, height // 3]) * (index > CHANGE_FRAME)) % (width, height)
        return box.around((x, y), box.width, box.height)

    return changed(
        clip,
        lambda image, index: np.roll(image, (height // 3, width // 2), (0, 1)) if index > CHANGE_FRAME else image,
        box_after,
    )


def covered(clip):
    """A blob of the face's own colour slides over the face, rests there, and slides on."""

    def cover(image, index):
        box = clip.boxes[index]
        x, y = box.centre + np.array([np.interp(index, (10, 18, 32, 40), (-2, 0, 0, 2)), 0.15]) * box[2:]
        colour = cv2.mean(cv2.getRectSubPix(image, (8, 8), box.centre.tolist()))
        return cv2.ellipse(image.copy(), ((x, y), (box.width, box.height), 20), colour, cv2.FILLED)

    return changed(clip, cover, lambda box, _: box)


def trials(clips):
    for clip in clips:
        yield from (part(clip, step=2), part(backwards(clip), step=2))
        for start in np.linspace(0, len(clip.boxes) - 74, 4).astype(int):
            piece = part(clip, start, start + 2 * TRIAL_FRAMES, 2)
            yield from (displaced(piece), covered(piece))


def observe(clips):
    """A bare Track never searches the picture, so it shows plenty of wrong boxes too."""
    faces, rows = Faces(), []
    for clip in trials(clips):
        first, *frames = clip.frames()
        box = clip.boxes[0]
        track = Track(shipped_model(), DEFAULT, faces, Person(box, framed=False), first.image, first.time, box)
        for index, frame in enumerate(frames, 1):
            track.follow(frame.image, frame.time)
            if track.state in (State.GONE, State.REPLACED):
                break
            right = dice(np.array(track.shown), np.array(clip.boxes[index])) > ON_HEAD
            evidence = track.pursuit.evidence(track.follower, track.face_evidence)
            rows.append([right, track.presence.confidence, track.state is not State.LOCKED, *evidence])
    rows = np.array(rows)
    return rows[:, 0] > 0, rows[:, 1], rows[:, 2] > 0, rows[:, 3:]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--fit", action="store_true", help="print new CONFIDENCE_WEIGHTS, from the tuning sequences")
    options = arguments.parse_args()
    right, confidence, pursued, evidence = observe(sequences(options.data, TUNING if options.fit else HELD_OUT))
    print(f"Area under the ROC curve: {roc_auc_score(right, confidence):.3f}")
    print_header("Confidence", "Frames", "Share on the head")
    for low in np.arange(5) / 5:
        level = (confidence > low) & (confidence <= low + 0.2)
        print_row(f"{low:.1f} to {low + 0.2:.1f}", level.sum(), right[level].mean())
    if options.fit:
        print(
            LogisticRegression(fit_intercept=False, C=3)
            .fit(evidence[pursued], right[pursued])
            .coef_[0]
            .round(1)
            .tolist()
        )


if __name__ == "__main__":
    main()
