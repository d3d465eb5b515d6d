"""The drawn demo signer as a real video file."""

from fractions import Fraction

import av
import cv2

from signcam.stream.sources.demo import demo_picture


def write_demo(path, seconds=3.0, fps=30, *, start=0.0, size=(960, 540), times=None, change=None):
    """Encode the demo from `start` seconds as H.264, in the container that the suffix names, and return the path.

    `times` gives each frame's own time, for a variable rate. `change` maps each BGR picture to another.
    """
    times = [index / fps for index in range(round(seconds * fps))] if times is None else times
    with av.open(str(path), "w") as container:
        options = {"preset": "ultrafast", "crf": "20", "g": str(round(fps)), "threads": "1"}
        stream = container.add_stream("libx264", rate=Fraction(fps).limit_denominator(1001), options=options)
        tick = stream.codec_context.time_base = Fraction(1, 60_000)
        for index, time in enumerate(times):
            image = cv2.resize(demo_picture(start + time), size, interpolation=cv2.INTER_AREA)
            image = change(image) if change else image
            if index == 0:
                codec = stream.codec_context
                codec.height, codec.width = image.shape[:2]
                codec.pix_fmt = "yuv444p" if codec.width % 2 or codec.height % 2 else "yuv420p"
            frame = av.VideoFrame.from_ndarray(image.copy(), format="bgr24")
            frame.pts, frame.time_base = round(time / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path
