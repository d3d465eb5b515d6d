from itertools import pairwise
from xml.etree.ElementTree import fromstring

import pytest

from signcam.core.errors import SigncamError
from signcam.segmenters.values import Span
from signcam.sessions.formats.elan import read_elan, read_tiers, to_elan
from signcam.sessions.labels import Label

SLOTS = '<TIME_SLOT TIME_SLOT_ID="open"/>' + "".join(
    f'<TIME_SLOT TIME_SLOT_ID="t{second}" TIME_VALUE="{second * 1000}"/>' for second in range(7)
)


def note(kind, name, text, **attributes):
    listed = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
    return f'<ANNOTATION><{kind} ANNOTATION_ID="{name}" {listed}>{value}</{kind}></ANNOTATION>'


def aligned(name, first, last, text):
    return note("ALIGNABLE_ANNOTATION", name, text, TIME_SLOT_REF1=first, TIME_SLOT_REF2=last)


def tier(name, *notes, parent=None):
    return f'<TIER TIER_ID="{name}"' + (f' PARENT_REF="{parent}">' if parent else ">") + "".join(notes) + "</TIER>"


def words(name, *texts):
    return tier(name, *(aligned(f"{name}{n}", f"t{n}", f"t{n + 1}", text) for n, text in enumerate(texts)))


@pytest.fixture
def eaf(tmp_path):
    def eaf(*tiers, media="", prolog=""):
        body = f"<HEADER>{media}</HEADER><TIME_ORDER>{SLOTS}</TIME_ORDER>{''.join(tiers)}"
        (tmp_path / "a.eaf").write_text(f"{prolog}<ANNOTATION_DOCUMENT>{body}</ANNOTATION_DOCUMENT>")
        return tmp_path / "a.eaf"

    return eaf


def test_dependent_tiers_and_slots_without_a_time(eaf):
    second = note("REF_ANNOTATION", "r2", "O", ANNOTATION_REF="w2", PREVIOUS_ANNOTATION="r1")
    path = eaf(
        tier("letters", second, note("REF_ANNOTATION", "r1", "J", ANNOTATION_REF="w2"), parent="words"),
        tier("words", aligned("w1", "t2", "open", "hi"), aligned("w2", "open", "t6", "Jo"), parent="phrase"),
        tier("phrase", aligned("p", "t2", "t6", "hi Jo")),
    )
    tiers = read_tiers(path)
    assert tiers["words"] == [Label(2, 4, True, "hi"), Label(4, 6, True, "Jo")]
    assert sorted(tiers["letters"]) == [Label(4, 5, True, "J"), Label(5, 6, True, "O")]


def test_glosses_pick_the_tier_and_tell_spelling_from_signs(eaf):
    path = eaf(words("English", "Hello"), words("gloss", "fs-ANA", "FS:BO", "#JOB", "O-K", "THANK-YOU", ""))
    assert [label.spelling for label in read_elan(path).labels] == [True, True, True, True, False]
    assert [label.spelling for label in read_elan(path, "Gloss").labels] == [True] * 6


def test_a_tier_named_for_fingerspelling_is_taken_whole(eaf):
    assert read_elan(eaf(words("gloss", "fs-ANA"), words("RH_FS", "", "BO"))).labels == [
        Label(0, 1),
        Label(1, 2, True, "BO"),
    ]


@pytest.mark.parametrize("asked", [None, "middle"])
def test_an_unclear_tier_lists_the_tiers(eaf, asked):
    with pytest.raises(SigncamError, match=r"--tier: 'left' \(1\), 'right' \(2\)"):
        read_elan(eaf(words("left", "fs-A"), words("right", "fs-B", "C")), asked)


def test_times_follow_the_offset_of_this_video(eaf):
    media = "".join(
        f'<MEDIA_DESCRIPTOR MEDIA_URL="file:///{name}" MIME_TYPE="video/mp4" TIME_ORIGIN="{origin}"/>'
        for name, origin in (("front.mp4", 9000), ("side%20view.mp4", 250))
    )
    assert read_elan(eaf(words("fs", "A"), media=media), None, "side view.mov").labels == [Label(0.25, 1.25, True, "A")]


@pytest.mark.parametrize(
    ("tiers", "prolog", "message"),
    [
        ([words("fs", "&a;")], '<!DOCTYPE d [<!ENTITY a "expanded">]>', "entities"),
        ([tier("fs", aligned("a", "t0", "missing", ""))], "", "missing"),
        ([tier("a", parent="b"), tier("b", parent="a")], "", "circle"),
        (["<TIER"], "", "not well-formed"),
    ],
)
def test_bad_files_are_refused(eaf, tiers, prolog, message):
    with pytest.raises(SigncamError, match=message):
        read_elan(eaf(*tiers, prolog=prolog))


def test_a_written_document_keeps_elans_rules(tmp_path):
    labels = [Label(1, 3, True, "A"), Label(2, 4, True, "B"), Label(4, 5, False)]
    video = tmp_path / "my clips" / "v.mp4"
    text = to_elan(video, labels, [Span(1, 2.5, 0.8)], saved_in=tmp_path / "out", signer="Ana")
    root = fromstring(text)
    assert [child.tag for child in root] == ["HEADER", "TIME_ORDER", *["TIER"] * 4, "LINGUISTIC_TYPE"]
    media = root.find("HEADER/MEDIA_DESCRIPTOR")
    assert (media.get("MEDIA_URL"), media.get("RELATIVE_MEDIA_URL")) == (video.as_uri(), "../my%20clips/v.mp4")
    assert all(int(a.get("TIME_VALUE")) <= int(b.get("TIME_VALUE")) for a, b in pairwise(root.find("TIME_ORDER")))
    (tmp_path / "a.eaf").write_text(text)
    assert {name: [label.text for label in spans] for name, spans in read_tiers(tmp_path / "a.eaf").items()} == {
        "fingerspelling": ["A"],
        "fingerspelling 2": ["B"],
        "not fingerspelling": [""],
        "suggested": ["0.80"],
    }
