import av
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from signcam.media.decoding import Frame
from signcam.media.encoding import H264Encoder, letterbox, size_of

sides = st.integers(1, 90)


@example([(48, 30)])  # a height that is no multiple of four
@given(st.lists(st.tuples(sides, sides), min_size=1, max_size=3))
def test_every_size_encodes_at_once_and_keeps_its_colour(sizes):
    encoder, decoder = H264Encoder(64, crf=18, bits_per_pixel=5), av.CodecContext.create("h264", "r")
    for index, (width, height) in enumerate(sizes):
        packet = encoder.encode(Frame(np.full((height, width, 3), (40, 90, 200), np.uint8), index / 30))
        [picture] = decoder.decode(packet.for_av())
        assert (picture.width, picture.height) == packet.size and max(packet.size) <= 64
        assert np.abs(picture.to_ndarray(format="bgr24") - np.array([40, 90, 200])).max() <= 6


@given(sides, sides, sides, sides)
def test_a_letterbox_has_the_size_asked_and_touches_two_edges(width, height, box_width, box_height):
    boxed = letterbox(np.full((height, width, 3), 255, np.uint8), (box_width, box_height))
    assert size_of(boxed) == (box_width, box_height)
    assert boxed.any(axis=(0, 2)).all() or boxed.any(axis=(1, 2)).all()
