"""MediaPipe's Hands plus Face Mesh on some videos: the peer of analysis.py and hands.py.

It runs in an environment of its own (`pip install mediapipe==0.10.21`), and prints a line of JSON for each video.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import islice

HALVES = ((0, 0.56), (0.42, 1))  # of the picture's width: each holds one body, and its arms' reach
HAND_POINTS = {"left": (15, 17, 19), "right": (16, 18, 20)}  # a body's wrist, little finger and index finger


def run(python, videos, frames, lite=False, people=1):
    """For each video, `cpu_s` and `hands`: for each frame, 21×2 landmarks by "left" and "right".

    The peer is set for a face and two hands for each of `people`. Sides mean nothing with more than one.
    """
    return _call(python, videos, f"--frames={frames}", f"--people={people}", *(["--lite"] if lite else []))


def bodies(python, videos):
    """For each frame of a dialogue, and the person on each side of it, where MediaPipe Pose has their two hands."""
    return _call(python, videos, "--bodies")


def _call(python, videos, *options):
    outcome = subprocess.run([python, __file__, *options, *map(str, videos)], capture_output=True, text=True)
    if outcome.returncode:
        sys.exit(f"The peer failed:\n{outcome.stderr}")
    return [json.loads(line) for line in outcome.stdout.splitlines()]


def pictures(video):
    import cv2

    cv2.setNumThreads(1)
    capture = cv2.VideoCapture(video, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    while (image := capture.read()[1]) is not None:
        yield image


def analyse(video, frames, lite, people):
    import cv2
    from mediapipe import solutions

    cpu_s, found = [], []
    with (
        solutions.hands.Hands(model_complexity=0 if lite else 1, max_num_hands=2 * people) as hands,
        solutions.face_mesh.FaceMesh(max_num_faces=people) as faces,
    ):
        for image in islice(pictures(video), frames):
            start = time.process_time()
            rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
            rgb.flags.writeable = False  # spares MediaPipe a copy
            result = hands.process(rgb)
            faces.process(rgb)
            cpu_s.append(time.process_time() - start)
            found.append(by_side(result, image.shape[1], image.shape[0]))
    return {"cpu_s": cpu_s, "hands": found}


def follow_body(video, half):
    from mediapipe import solutions

    with solutions.pose.Pose(smooth_landmarks=False) as pose:
        for image in pictures(video):
            height, (left, right) = len(image), (round(share * image.shape[1]) for share in half)
            body = pose.process(image[:, left:right, ::-1].copy()).pose_landmarks
            points = [(left + p.x * (right - left), p.y * height) for p in body.landmark] if body else []
            yield {side: [points[index] for index in indices] for side, indices in HAND_POINTS.items() if points}


def by_side(result, width, height):
    """MediaPipe names hands as in a mirror. When it gives two the same name, their places decide."""
    hands = [[(p.x * width, p.y * height) for p in hand.landmark] for hand in result.multi_hand_landmarks or []]
    sides = ["right" if side.classification[0].label == "Left" else "left" for side in result.multi_handedness or []]
    if len(set(sides)) < len(sides):
        hands, sides = sorted(hands), ["right", "left"]
    return dict(zip(sides, hands, strict=False))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", nargs="+")
    parser.add_argument("--frames", type=int, default=10**9)
    parser.add_argument("--lite", action="store_true")
    parser.add_argument("--people", type=int, default=1)
    parser.add_argument("--bodies", action="store_true")
    arguments = parser.parse_args()
    for video in arguments.videos:
        if arguments.bodies:
            print(json.dumps(list(zip(*(follow_body(video, half) for half in HALVES), strict=True))))
        else:
            print(json.dumps(analyse(video, arguments.frames, arguments.lite, arguments.people)))
