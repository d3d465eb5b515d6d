import pytest
from label_files import spelling, written

from signcam.core.errors import SigncamError
from signcam.sessions.labels import Label

EXPECTED = [Label(0.5, 1.25, True, "A&B"), Label(3604, 3605.5, True, "two\nlines")]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "cues.vtt").write_bytes(content.encode())
        return spelling(tmp_path / "cues.vtt")

    return read


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT\n\n00:00.500 --> 00:01.250\nA&amp;B\n\n01:00:04.000 --> 01:00:05.500\ntwo\nlines",
        "\ufeffWEBVTT - Lesson\r\nKind: captions\r\n\r\nNOTE by\r\nAna\r\n\r\nintro\r\n"
        "00:00.500 --> 00:01.250 align:start\r\n<v Ana><i>A</i>&B\r\n \r\n\r\n1:00:04.0-->1:00:05.5\r\ntwo \r\nlines",
        "1\n00:00:00,500 --> 00:00:01,250\nA&B\n\n2\n01:00:04,000 --> 01:00:05,500\ntwo\nlines\n",
    ],
)
def test_cues_as_people_save_them(read, content):
    assert read(content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("start,end\n1,2\n", "not a WebVTT file"),
        ("WEBVTT\n\n00:01.000 -> 00:02.000\nA\n", "Line 3"),
        ("WEBVTT\n\n00:01.000 --> soon\nA\n", "Line 3.*should look like"),
        ("WEBVTT\n\n00:01.000 --> 00:02.000\n\nA\n", "Line 5.*not in a cue"),
    ],
)
def test_a_broken_cue_is_never_skipped(read, content, message):
    with pytest.raises(SigncamError, match=message):
        read(content)


def test_subtitles_are_not_fingerspelling(read):
    assert not read("WEBVTT\n\n00:01.000 --> 00:02.000\nMy name is Ana.\n")


def test_a_browser_reads_the_text_as_text(page):
    text = "<script>x</script> --> &amp;\n\n=1+1"
    cues = page.evaluate(
        """async (file) => {
          const track = document.createElement("video").appendChild(document.createElement("track"));
          track.src = `data:text/vtt,${encodeURIComponent(file)}`;
          track.track.mode = "hidden";
          await new Promise((resolve) => (track.onload = track.onerror = resolve));
          return [...track.track.cues].map((cue) => [cue.startTime, cue.endTime, cue.getCueAsHTML().textContent]);
        }""",
        written(".vtt", [Label(0.5, 3601.25, True, text), Label(4000, 4001, person=2)], names={2: "<b>"}).decode(),
    )
    assert cues == [[0.5, 3601.25, text], [4000, 4001, "[fingerspelling]"]]
