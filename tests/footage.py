"""The drawn demo signer as a real video file."""

from fractions import Fraction

import av
import cv2
import numpy as np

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


def two_signers(image):
    """The demo's signer beside her mirror image, which is a little smaller."""
    height, width = image.shape[:2]
    one = image[:, width // 4 : width * 3 // 4]
    other = cv2.resize(
        cv2.copyMakeBorder(one[:, ::-1], height // 8, 0, 0, width // 16, cv2.BORDER_REPLICATE), one.shape[1::-1]
    )
    return np.hstack([one, other])


def write_demo_with_sound(path, picture_from_s, tone_from_s):
    """A second of the demo at 10 fps, in a file whose sound starts first, and is silent until the tone."""
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", rate=10, width=160, height=90)
        audio = container.add_stream("pcm_s16le", rate=8000, layout="mono")
        for index in range(10):
            frame = av.VideoFrame.from_ndarray(cv2.resize(demo_picture(index / 10), (160, 90)), format="bgr24")
            frame.pts, frame.time_base = round(picture_from_s * 10) + index, Fraction(1, 10)
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
        times = np.arange(round(8000 * (picture_from_s + 1))) / 8000
        tone = (20_000 * np.sin(2000 * times) * (times >= tone_from_s)).astype(np.int16)
        for first in range(0, len(tone), 400):
            sound = av.AudioFrame.from_ndarray(tone[None, first : first + 400], format="s16", layout="mono")
            sound.sample_rate, sound.pts = 8000, first
            container.mux(audio.encode(sound))
    return path
