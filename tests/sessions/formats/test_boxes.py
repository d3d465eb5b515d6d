"""OTB and MOT text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from label_files import otb_text

from signcam.core.errors import SigncamError
from signcam.core.values import Box
from signcam.sessions.formats.mot import mot_text, read_mot
from signcam.sessions.formats.otb import read_otb

boxes = st.builds(Box, *[st.floats(-50, 4000)] * 2, *[st.floats(1, 900)] * 2)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("boxes") / "boxes.txt"

    def saved(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return saved


@given(st.dictionaries(st.integers(0, 40), boxes, min_size=1))
def test_both_formats_give_back_what_was_written(saved, written):
    frames = sorted(written)
    mot = read_mot(saved(mot_text((frame, 1, box, 0.0) for frame, box in written.items())))
    otb = read_otb(saved(otb_text(map(written.get, range(41)))))
    for read in mot, otb:
        assert list(read) == frames
        assert np.allclose(list(read.values()), [written[frame] for frame in frames], atol=0.006)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,30,40\n5,6,70,80",
        "1.5\t2\t30\t40\r\n5\t6\t70\t80\r\n",
        "  1.5  2 30 40\n\n5 6 70 80\n",
        "\ufeffHead boxes;;;\n;;;\nX;Y;W;H\n1,5;2;30;40\n5;6;70;80\n;;;\n",
        '# take 2\n"1.5", "2", "30", "40",\n5, 6, 70, 8e1,\n',
    ],
)
def test_files_as_people_save_them(saved, text):
    assert read_otb(saved(text)) == {0: (1.5, 2, 30, 40), 1: (5, 6, 70, 80)}


def test_frames_without_a_box_keep_their_place(saved):
    assert read_otb(saved("NaN,NaN,NaN,NaN\n0,0,0,0\n-1,-1,-1,-1\n1,2,3,4")) == {3: (1, 2, 3, 4)}


def test_mot_counts_from_one_and_has_tracks(saved):
    path = saved("3,7,11,21,30,40,1,-1,-1,-1\n4,7,11,21,30,40,0,-1,-1,-1\n3,9,1,1,5,5,1,-1,-1,-1\n")
    assert read_mot(path, 7) == {2: (10, 20, 30, 40)}
    for track in None, 8:
        with pytest.raises(SigncamError, match="--track: 7, 9"):
            read_mot(path, track)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_otb, "", "no boxes"),
        (read_otb, b"\xff\xfe1\x00", "UTF-8"),
        (read_otb, "1,2,3,4\n1,2,three,4", "Line 2 .* 'three'"),
        (read_otb, "1,2,3,4\n1,2,3", "Line 2 .* 3 numbers"),
        (read_otb, "#N/A,#N/A,#N/A,#N/A\n1,2,3,4", "Line 1"),
        (read_otb, "1,2,3,4\n#REF!,2,3,4", "Line 2"),
        (read_otb, "1,2,3,4,5", "5 numbers"),
        (read_otb, "1,2,-3,4", "impossible"),
        (read_otb, "1,2,inf,4", "impossible"),
        (read_otb, "w,h,x,y\n1,2,3,4", "order"),
        (read_otb, "x1,y1,x2,y2\n1,2,3,4", "corners"),
        (read_mot, "1,2,3,4", "not a MOT file"),
        (read_mot, "0,1,1,1,5,5", "counted from 1"),
        (read_mot, "1,1,1,1,5,5\n1,1,2,2,5,5", "second box"),
    ],
)
def test_a_bad_file_names_its_fault(saved, read, text, cause):
    with pytest.raises(SigncamError, match=cause):
        read(saved(text))
