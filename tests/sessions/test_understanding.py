from functools import partial

import pytest
from label_files import CASES, aligned, imported, spelling, tier, words, write_eaf

from signcam.core.errors import SigncamError
from signcam.sessions.labels import Label
from signcam.sessions.participants import Cast, assign
from signcam.sessions.understanding import Choices, Question, read_label_file, understand


@pytest.fixture
def eaf(tmp_path):
    return partial(write_eaf, tmp_path / "a.eaf")


def verdicts(path, **options):
    labels = spelling(path, **options)
    return [[label.text for label in labels if label.present == kind] for kind in (True, False)]


@pytest.mark.parametrize(
    ("name", "tiers", "spelled", "signed"),
    [
        ("translation.eaf", (), [], []),
        ("asllrp.eaf", (), ["ANA", "BOB", "BACK", "OK"], ["HOUSE"]),
        ("dgs.eaf", (), ["ANA"], ["HAUS1A", "BUCH1"]),
        ("two_hands.eaf", (), ["ANA", "BOB"], ["HOUSE"]),
        ("two_hands.eaf", ("RH gloss", "lh GLOSS"), ["ANA", "BOB"], ["HOUSE"]),
        ("two_hands.eaf", ("RH gloss",), ["ANA"], ["HOUSE"]),
        ("elan_export.txt", (), ["ANA"], ["HOUSE"]),
        ("elan_export_columns.txt", (), ["ANA"], ["HOUSE"]),
    ],
)
def test_the_cases(name, tiers, spelled, signed):
    assert verdicts(CASES / name, duration=4, tiers=tiers) == [spelled, signed]


def test_every_tier_is_kept_as_it_was_written():
    labels = imported(CASES / "dgs.eaf")
    assert [entry.tier for entry in labels.tiers] == ["Lexem_Gebärde_r_A", "Mundbild_Mundgestik_A"]
    assert [span.text for span in labels.lane("Lexem_Gebärde_r_A", 1)] == ["HAUS1A", "$ALPHA1:A-N-A", "BUCH1"]


def test_a_gloss_in_an_unknown_form_is_confirmed_as_neither_until_the_user_explains_it(eaf):
    path = eaf(words("gloss", "O-K", "THANK-YOU", "@Ana", "BOB(fs)", "ns-CY", "FSP:DI", "B", ""))
    assert verdicts(path) == [["OK"], ["THANK-YOU"]]
    assert verdicts(path, spelled_as=("@WORD", "WORD(fs)"))[0] == ["OK", "ANA", "BOB"]
    with pytest.raises(SigncamError, match="WORD once"):
        imported(path, spelled_as=("@",))


@pytest.mark.parametrize(
    "tier", [words("mouthing", "#JOB", "A-N-A"), words("t2", "a-n-a", "haus"), words("default", "ANA")]
)
def test_nothing_is_confirmed_from_a_tier_that_does_not_plainly_say_so(eaf, tier):
    assert not spelling(eaf(tier))


def test_a_sign_of_one_hand_says_nothing_while_the_other_spells(eaf):
    path = eaf(words("RH gloss", "fs-ANA", "fs-BO", "?X", "GO"), words("LH gloss", "fs-ANA", "HOLD", "HOLD", "GO"))
    assert verdicts(path) == [["ANA", "BO"], ["GO"]]


def test_a_tier_that_is_named_or_chosen_is_taken_whole(eaf):
    assert spelling(eaf(words("RH_FS", "", "fs-BO"))) == [Label(0, 1), Label(1, 2, True, "BO")]
    path = eaf(words("names", "fs-ANA", "BOB"))
    assert verdicts(path, tiers=("names",)) == [["ANA", "BOB"], []]
    assert verdicts(path, tiers=("names",), glosses=True) == [["ANA"], ["BOB"]]
    with pytest.raises(SigncamError, match="it has 'names'"):
        imported(path, tiers=("other",))


def test_one_tier_can_be_read_another_way_while_the_rest_are_read_as_before(eaf):
    second = tier("second", aligned("b", "t2", "t3", "BOB"), aligned("c", "t3", "t4", "fs-CY"))
    path = eaf(words("first", "fs-ANA", "GO"), second, tier("third", aligned("d", "t4", "t5", "DI")))
    assert verdicts(path, read_as={"third": "spelling"}) == [["ANA", "CY", "DI"], ["GO", "BOB"]]
    assert verdicts(path, read_as={"first": "own", "second": "spelling", "third": "glosses"}) == [["BOB", "CY"], ["DI"]]
    assert verdicts(path, read_as={"first": "own", "second": "own"}) == [[], []]


def test_a_suggestions_confidence_is_not_its_word(eaf):
    path = eaf(words("suggested", "0.94"))
    assert (imported(path).spans, spelling(path, tiers=("suggested",))) == ((), [Label(0, 1)])


def test_labels_for_another_video_are_a_question(eaf):
    with pytest.raises(Question, match=r"for zebra\.mp4, not talk\.mp4"):
        imported(CASES / "other_video.csv")
    with pytest.raises(Question, match=r"for talk\.mp4, not zebra\.mp4"):
        imported(CASES / "asllrp.eaf", video="zebra.mp4")
    with pytest.raises(Question, match="mostly past"):
        imported(CASES / "asllrp.eaf", duration=1, complete=True)
    assert spelling(CASES / "other_video.csv", force=True) == spelling(CASES / "other_video.csv", video="Zebra.mov")


def test_complete_confirms_the_rest_only_if_something_marks_fingerspelling(eaf):
    assert spelling(eaf(words("fs", "A")), duration=3, complete=True) == [Label(0, 1, True, "A"), Label(1, 3, False)]
    with pytest.raises(SigncamError, match=r"not complete\. --tier"):
        imported(CASES / "translation.eaf", duration=4, complete=True)


@pytest.mark.parametrize(
    ("signer", "people", "expected"),
    [
        ("", {}, {"ANA": 3, "BOB": 4}),
        ("B", {}, {"ANA": 3, "BOB": 1}),
        ("", {"A": 2, "B": 1}, {"ANA": 2, "BOB": 1}),
        ("", {"A": "left", "B": "main"}, {"ANA": 2, "BOB": 1}),
        ("", {"A": "right"}, {"ANA": 1, "BOB": 3}),
    ],
)
def test_participants_are_matched_with_people_only_on_the_users_word(eaf, signer, people, expected):
    path = eaf(words("gloss A", "fs-ANA", PARTICIPANT="A"), words("gloss B", "fs-BOB", PARTICIPANT="B"))
    choices = Choices(people=people)
    cast = Cast((1, 2), 1, False, signer, {"left": 2, "right": 1})
    labels, notes = assign(understand(read_label_file(path), choices), choices, cast, 9)
    assert {span.text: span.person for span in labels.spans if span.tier == "fingerspelling"} == expected
    assert {entry.name: entry.person for entry in labels.people} == {"A": expected["ANA"], "B": expected["BOB"]}
    assert len(notes) == sum(person > 2 for person in expected.values())
