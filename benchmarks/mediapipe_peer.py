"""MediaPipe's Hands plus Face Detection on some videos: the peer of analysis.py and hands.py.

It runs in an environment of its own (`pip install mediapipe==0.10.21`), and prints a line of JSON for each video.
"""

import argparse
import json
import subprocess
import sys
import time


def run(python, videos, frames, lite=False):
    """For each video, `cpu_s` and `hands`: for each frame, 21×2 landmarks by "left" and "right"."""
    command = [python, __file__, f"--frames={frames}", *(["--lite"] if lite else []), *map(str, videos)]
    outcome = subprocess.run(command, capture_output=True, text=True)
    if outcome.returncode:
        sys.exit(f"The peer failed:\n{outcome.stderr}")
    return [json.loads(line) for line in outcome.stdout.splitlines()]


def analyse(video, frames, lite):
    import cv2
    from mediapipe import solutions

    cv2.setNumThreads(1)
    capture = cv2.VideoCapture(video, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    cpu_s, found = [], []
    with (
        solutions.hands.Hands(model_complexity=0 if lite else 1) as hands,
        solutions.face_detection.FaceDetection() as faces,
    ):
        while len(found) < frames and (image := capture.read()[1]) is not None:
            start = time.process_time()
            rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
            rgb.flags.writeable = False  # spares MediaPipe a copy
            result = hands.process(rgb)
            faces.process(rgb)
            cpu_s.append(time.process_time() - start)
            found.append(by_side(result, image.shape[1], image.shape[0]))
    return {"cpu_s": cpu_s, "hands": found}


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
    arguments = parser.parse_args()
    for video in arguments.videos:
        print(json.dumps(analyse(video, arguments.frames, arguments.lite)))
