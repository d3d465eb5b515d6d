from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
from label_files import aligned, imported, note, spelling, texts, tier, words, write_eaf, written
from lxml import etree
from msgspec.structs import replace

from signcam.core.errors import SigncamError
from signcam.segmenters.values import Reading, Span
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.formats.elan.links import link
from signcam.sessions.labels import Label

REAL = Path(__file__).parents[4] / "shared" / "data" / "annotations"
SUGGESTION = Span(8, 9.5, 0.8, reading=Reading("BOB", 0.5))


@pytest.fixture
def eaf(tmp_path):
    return partial(write_eaf, tmp_path / "a.eaf")


@pytest.fixture
def saved(tmp_path):
    def saved(*args, **options):
        (tmp_path / "out.eaf").write_bytes(written(".eaf", *args, **options))
        return tmp_path / "out.eaf"

    return saved


def test_dependent_tiers_and_slots_without_a_time(eaf):
    second = note("REF_ANNOTATION", "r2", "O", ANNOTATION_REF="w2", PREVIOUS_ANNOTATION="r1")
    path = eaf(
        tier("letters", second, note("REF_ANNOTATION", "r1", "J", ANNOTATION_REF="w2"), PARENT_REF="words"),
        tier("words", aligned("w1", "t2", "open", "hi"), aligned("w2", "open", "t6", "Jo"), PARENT_REF="phrase"),
        tier("phrase", aligned("p", "t2", "t6", "hi Jo")),
        words("free", "x"),
    )
    spans = Document.read(path).spans
    assert spans["words"] == [(2, 4, "hi"), (4, 6, "Jo")]
    assert sorted(spans["letters"]) == [(4, 5, "J"), (5, 6, "O")]
    assert {each.tier for each in imported(path).tiers if not each.locked} == {"free"}


def test_times_follow_the_offset_of_this_video_in_and_out(eaf, saved):
    media = "".join(
        f'<MEDIA_DESCRIPTOR MEDIA_URL="file:///{name}" MIME_TYPE="video/mp4" TIME_ORIGIN="{origin}"/>'
        for name, origin in (("front.mp4", 9000), ("t%61lk.mov", 250))
    )
    source = eaf(words("fs", "A"), media=media)
    assert spelling(source) == [Label(0.25, 1.25, True, "A")]
    out = saved(imported(source).spans, [SUGGESTION], source=source)
    assert Document.read(out, "front.mp4").spans["suggested"] == [(16.75, 18.25, "BOB")]


@pytest.mark.parametrize(
    ("tiers", "prolog", "message"),
    [
        ([words("fs", "&a;")], '<!DOCTYPE d [<!ENTITY a "expanded">]>', "entities"),
        ([tier("fs", aligned("a", "t0", "missing", ""))], "", "missing"),
        ([tier("a", PARENT_REF="b"), tier("b", PARENT_REF="a")], "", "circle"),
        (["<TIER"], "", "not well-formed"),
        (["<a>" * 1000, "</a>" * 1000], "", "depth"),
        (["<a/>" * 4_000_000], "", "limit of 4,000,000"),
    ],
    ids=["entity", "reference", "circle", "cut", "deep", "huge"],
)
def test_bad_files_are_refused(eaf, tiers, prolog, message):
    with pytest.raises(SigncamError, match=message):
        Document.read(eaf(*tiers, prolog=prolog))


def test_a_new_document_keeps_elans_rules(saved):
    labels = [Label(1, 3, True, "A"), Label(2, 4, True, "B"), Label(4, 5, False), Label(1, 2, tier="nod", person=2)]
    path = saved(labels, [SUGGESTION], names={1: "Ana"})
    assert texts(path) == {
        "fingerspelling": ["A"],
        "fingerspelling (2)": ["B"],
        "not fingerspelling": [""],
        "suggested": ["BOB"],
        "suggested confidence": ["0.80"],
        "nod@2": [""],
    }
    root = etree.parse(path).getroot()
    assert {each.get("PARTICIPANT") for each in root.iter("TIER")} == {"Ana", "Person 2"}
    assert all(int(a.get("TIME_VALUE")) <= int(b.get("TIME_VALUE")) for a, b in pairwise(root.find("TIME_ORDER")))
    assert b" />" not in path.read_bytes()
    assert imported(path).spans == tuple(sorted(labels))


def test_links_keep_their_spaces_and_accents(tmp_path):
    document, video = Document(), tmp_path / "my clips" / "José 100%.mp4"
    link(document.root, video, video.name, tmp_path / "out", None, 0)
    media = document.root.find("HEADER/MEDIA_DESCRIPTOR")
    assert media.get("MEDIA_URL") == f"file:///{video.as_posix().lstrip('/')}"
    assert media.get("RELATIVE_MEDIA_URL") == "../my clips/José 100%.mp4"


def test_relative_links_still_lead_to_their_files_from_another_folder(eaf, tmp_path):
    (tmp_path / "talk.wav").touch()
    document = Document.read(
        eaf(media='<MEDIA_DESCRIPTOR MEDIA_URL="x" MIME_TYPE="audio/x-wav" RELATIVE_MEDIA_URL="./talk.wav"/>')
    )
    link(document.root, tmp_path / "talk.mp4", "talk.mp4", tmp_path / "out", tmp_path, 0)
    assert document.root.xpath("//@RELATIVE_MEDIA_URL") == ["../talk.wav", "../talk.mp4"]


def test_an_edit_to_the_users_own_tier_goes_back_into_it_twice_running(eaf, saved):
    source = eaf(
        tier("gloss", aligned("g1", "t0", "t1", "ONE", EXT_REF="x"), aligned("g2", "t2", "t3", "TWO"), PARTICIPANT="A")
    )
    one, _ = imported(source).spans
    out = saved([replace(one, end=1.5), Label(5, 6, True, "NEW", "gloss")], source=source)
    assert Document.read(out).spans["gloss"] == [(0, 1.5, "ONE"), (5, 6, "NEW")]
    assert etree.parse(out).xpath("//*[@ANNOTATION_ID='g1']/@EXT_REF") == ["x"]
    assert texts(saved([one], source=source, onto=out)) == {"gloss": ["ONE"]}


def test_work_done_in_elan_since_the_last_export_is_never_replaced(eaf, saved):
    source = eaf(words("gloss", "HOUSE"))
    labels = [*imported(source).spans, Label(3, 4, True, "ANA")]
    out = saved(labels, [SUGGESTION], source=source)
    assert texts(saved(labels, [SUGGESTION], source=source, onto=out)).keys() == {
        "gloss",
        "fingerspelling",
        "suggested",
        "suggested confidence",
    }
    out.write_text(out.read_text().replace("HOUSE", "HOME").replace("ANA", "ANNA").replace("BOB", "ROB"))
    found = texts(saved(labels, [SUGGESTION], source=source, onto=out))
    assert [found[name] for name in ("gloss", "fingerspelling", "suggested")] == [["HOME"], ["ANNA"], ["ROB"]]
    assert [found[name] for name in ("fingerspelling (2)", "suggested (2)")] == [["ANA"], ["BOB"]]


def test_the_users_tier_called_fingerspelling_is_signcams(eaf, saved):
    source = eaf(words("Fingerspelling", "fs-ANA"))
    assert texts(saved([*imported(source).spans, Label(3, 4, True, "BO")], source=source)) == {
        "Fingerspelling": ["fs-ANA", "BO"]
    }


@pytest.mark.parametrize("name", ["childproject_solis", "poio_example", "speach_blank", "speach_fables", "speach_test"])
def test_a_real_file_comes_back_whole_and_valid(name, saved):
    if not REAL.exists():
        pytest.skip("the corpus of ELAN files is not beside this checkout")
    source = REAL / f"{name}.eaf"
    labels = imported(source).spans
    assert len(labels) == len(etree.parse(source).xpath("//ANNOTATION")) and not spelling(source)
    out = saved([*labels, Label(1, 2, True, "ANA")], [SUGGESTION], source=source)

    before, after = etree.parse(source), etree.parse(out)
    kept = "/*//*[not(@NAME='lastUsedAnnotationId' or ancestor-or-self::CONTROLLED_VOCABULARY)]"
    old, new = (
        {(e.tag, *sorted(e.items()), (e.text or "").strip()) for e in tree.xpath(kept)} for tree in (before, after)
    )
    assert old <= new
    entries = "//CV_ENTRY/text() | //CVE_VALUE/text() | //@CV_ID"
    assert before.xpath(entries) == after.xpath(entries)
    assert Document.read(source).spans.items() <= Document.read(out).spans.items()
    assert texts(out).keys() - texts(source).keys() == {"fingerspelling", "suggested", "suggested confidence"}
    etree.XMLSchema(file=REAL / "EAFv3.0.xsd").assertValid(etree.parse(out))
