"""What a user would write without signcam: OpenCV and MediaPipe at their defaults, and a line of JSON a frame.

python plain_script.py OUT_DIR VIDEO...
"""

import json
import sys
from pathlib import Path

import cv2
from mediapipe import solutions

for video in sys.argv[2:]:
    capture = cv2.VideoCapture(video)
    with (
        solutions.hands.Hands() as hands,
        solutions.face_mesh.FaceMesh() as faces,
        Path(sys.argv[1], f"{Path(video).stem}.jsonl").open("w") as out,
    ):
        while (image := capture.read()[1]) is not None:
            rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
            rgb.flags.writeable = False
            meshes = faces.process(rgb).multi_face_landmarks or []
            found = hands.process(rgb).multi_hand_landmarks or []
            record = {
                "faces": [[[face.landmark[n].x, face.landmark[n].y] for n in (10, 152, 234, 454)] for face in meshes],
                "hands": [[[point.x, point.y] for point in hand.landmark] for hand in found],
            }
            print(json.dumps(record), file=out)
