"""Decoding, encoding and clocks."""

from signcam.core.stderr import without_lines

# On macOS each of these wheels has its own FFmpeg, and loading the second prints that two classes exist twice. They
# belong to FFmpeg's camera and microphone input, which signcam never opens.
with without_lines(b"Receiver is implemented in both"):
    import av  # noqa: F401
    import cv2  # noqa: F401
