import pytest
from label_files import spelling

from signcam.core.errors import SigncamError
from signcam.sessions.labels import Label

EXPECTED = [Label(0.5, 1.25, True, "José"), Label(64, 65.5, True, "BOB")]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "spans.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return spelling(tmp_path / "spans.csv", **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "start,end,text\n0.5,1.25,José\n64,65.5,BOB",
        "\ufeffLesson 3;;\r\n\r\nWord;Start (s);END (s)\r\nJosé;0,5;1,25\r\n;;\r\nBOB;64;65,5\r\n",
        "start_ms\tend_ms\tlabel\n500\t1250\tJosé\n64000\t65500\tBOB\n",
        "onset, offset, word\n0:00.5, 0:01.250, José \n# a remark\n00:01:04, 1:05.5, BOB\n",
        "Begin Time - ss.msec,End Time - ss.msec,Annotation\n0.5,1.25,José\n64,65.5,BOB\n",
        "0.5\t1.25\tJosé\n64\t65.5\tBOB\n",
        "file,start,end,text\na/clip.mp4,0.5,1.25,José\nother.mp4,1,2,NO\na/clip.mp4,64,65.5,BOB\n",
    ],
)
def test_tables_as_people_save_them(read, content):
    assert read(content, video="clip.mp4") == EXPECTED


def test_only_judged_rows_become_labels(read):
    rows = "start,end,label\n0,1,Fingerspelling\n1,2,sign\n2,3,uncertain\n3,4,suggested\n"
    assert read(rows) == [Label(0, 1), Label(1, 2, False)]


def test_glosses_tell_spelling_from_signs(read):
    assert [label.present for label in read("start,end,gloss\n0,1,fs-ANA\n1,2,HOUSE\n2,3,\n")] == [True, False]


@pytest.mark.parametrize("participant", ["", "\t", "\tAna"])
@pytest.mark.parametrize(
    "times",
    [
        ["00:00:01.680 00:00:03.600 00:00:01.920"],
        ["1.68 3.6"],
        ["1680 3600 1920"],
        ["00:00:01:17 00:00:03:15 00:00:01:23"],
        [
            "00:00:01.680 00:00:03.600 00:00:01.920",
            "1.68 3.6 1.92",
            "1680 3600 1920",
            "00:00:01:17 00:00:03:15 00:00:01:23",
        ],
    ],
)
def test_elans_export_in_each_of_its_time_formats(read, participant, times):
    cells = "\t".join(cell for edge in zip(*map(str.split, times), strict=True) for cell in edge)
    rows = f'"#file:///talk.eaf -- Monday"\n\nRH gloss{participant}\t{cells}\tfs-ANA\n'
    rows += f'English{participant}\t{cells}\t"Hi," I said\n'
    assert read(rows, fps=25) == [Label(1.68, 3.6, True, "ANA")]


@pytest.mark.parametrize(
    ("unit", "start", "end"),
    [
        ("hh:mm:ss.ms", "00:01:01.000", "00:01:02.000"),
        ("msec", 61000, 62000),
        ("PAL", "00:01:01:00", "00:01:02:00"),
        ("NTSC", "00:01:01:00", "00:01:02:00"),
    ],
)
def test_elans_export_with_a_column_for_each_tier(read, unit, start, end):
    (label,) = read(f"Begin Time - {unit}\tEnd Time - {unit}\tmouthing\tgloss\n{start}\t{end}\ta-n-a\tfs-ANA\n")
    assert (label.start, label.end, label.text) == (pytest.approx(61, abs=0.01), pytest.approx(62, abs=0.01), "ANA")


def test_sentences_and_signcams_own_suggestions_confirm_nothing(read):
    assert not read("start,end,text\n0,1,I went home.\n1,2,It was late.\n")
    assert not read("start,end,translation\n0,1,Home\n")
    assert read("id,start,end,RH\n1,0,1,fs-BO\n") == [Label(0, 1, True, "BO")]
    suggested = "start,end,confidence,person,hand,word\n1,2,0.94,1,right,ANA\n"
    assert not read(suggested)
    assert read(suggested, tiers=("suggested",)) == [Label(1, 2, True, "ANA")]


def test_a_tier_can_be_chosen(read):
    assert read("tier,start,end\nleft,0,1\nright,2,3\n", tiers=("right",)) == [Label(2, 3)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "headed start and end"),
        ("start_frame,end_frame\n1,20\n", "not frames"),
        ("start,end\n500,1250\n", "name the unit"),
        ('start_ms,end_ms\n"1,250","2,500"\n', "Line 2.*thousands"),
        ("start;end\n0,5;1.234\n", "commas and points"),
        ("start,end\n1,2\n3,nan\n", "Line 3.*'nan'"),
        ("start,end\n2,1.5\n", "Line 2.*forward"),
        ("start,end,text\n0,5,1,25,A\n", "more cells"),
        ('start,end,text\n0,1,"A\n2,3,B\n', "quotation mark"),
        ("start,end,label\n0,1,fingerspelling\n1,2,maybe\n", "Line 3.*'maybe'"),
        ("gloss\t\t00:00:01:05\t00:00:02:10\tfs-A\n", "PAL's or NTSC's"),
        ("file,start,end\na.mp4,0,1\nb.mp4,2,3\n", "several videos"),
        ("start,end,text\n0,1,José\n".encode("cp1252"), "UTF-8"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, content, message):
    with pytest.raises(SigncamError, match=message):
        read(content, duration=70)
