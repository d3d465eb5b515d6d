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
        solutions.face_detection.FaceDetection() as faces,
        Path(sys.argv[1], f"{Path(video).stem}.jsonl").open("w") as out,
    ):
        while (image := capture.read()[1]) is not None:
            rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
            rgb.flags.writeable = False
            boxes = [face.location_data.relative_bounding_box for face in faces.process(rgb).detections or []]
            found = hands.process(rgb).multi_hand_landmarks or []
            record = {
                "faces": [[box.xmin, box.ymin, box.width, box.height] for box in boxes],
                "hands": [[[point.x, point.y] for point in hand.landmark] for hand in found],
            }
            print(json.dumps(record), file=out)
