"""Keys and drags change the span that the page shows, and no other."""

import random
from itertools import pairwise

import pytest
from labelling import at, drag, press, saved, spans
from playwright.sync_api import expect
from recorded import HEAD, SIZE

from signcam.segmenters.model import Model
from signcam.sessions.annotations import unjudged
from signcam.sessions.edits import Edit
from signcam.sessions.labels import Label
from signcam.sessions.suggestions import suggestions

TYPING = """([keys, ctrlKey]) => keys.forEach((key) => dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey })))"""


def scrub(page, seconds):
    page.mouse.click(*at(page, seconds, "ruler"))


def test_editing_by_keyboard_and_undoing_it_all(tab, session):
    press(tab, "n a g w r r")  # the stretch that is not fingerspelling follows the start
    assert spans(tab, session) == [(0, 1.04, False, ""), (1.04, 1.48, True, "")]
    press(tab, "j Home 2*Shift+ArrowRight")
    assert spans(tab, session)[1:] == [(1.04, 2.6, True, "")]
    press(tab, "i 5*Shift+ArrowRight o End m 4*ArrowLeft x")
    final = spans(tab, session)
    assert final == [(0, 0.8, False, ""), (0.8, 2.84, True, ""), (4.8, 5, False, "")]
    press(tab, "12*Control+z")
    assert spans(tab, session) == []
    press(tab, "12*Control+Shift+z")
    assert spans(tab, session) == final


def test_after_scrubbing_on_keys_act_on_what_is_now_shown(tab, session):
    press(tab, "n a")
    scrub(tab, 1.82)
    press(tab, "g")
    assert spans(tab, session) == [(1, 1.4, True, ""), (1.4, 1.84, False, "")]
    tab.mouse.click(*at(tab, 1.2))
    scrub(tab, 2.3)
    expect(tab.locator("#range")).to_contain_text("0:02.000 – 0:02.600")
    tab.click("#reject")
    assert spans(tab, session) == [(1, 1.4, True, ""), (1.4, 1.84, False, ""), (2, 2.6, False, "")]


def test_a_split_parts_the_letters_and_a_join_brings_the_halves_back(talk, conversation):
    press(talk, "n 5*ArrowRight s")
    assert spans(talk, conversation) == [(1, 1.2, True, "AN"), (1.2, 1.4, True, "NA")]
    press(talk, "ArrowUp")
    drag(talk, at(talk, 1.21), at(talk, 1.28))  # of two edges that touch, the selected span's
    assert spans(talk, conversation) == [(1, 1.28, True, "AN"), (1.28, 1.4, True, "NA")]
    press(talk, "ArrowRight j")
    assert spans(talk, conversation) == [(1, 1.4, True, "ANNA")]


def test_any_keys_leave_no_overlap_and_the_suggestions_that_exports_have(talk, conversation):
    keys = [
        *"nnuuaaxxydd12gmmioqwersjp",
        "Delete",
        "Escape",
        "ArrowDown",
        "ArrowUp",
        "End",
        "Home",
        *["ArrowRight"] * 6,
    ]
    chance, found = random.Random(0), suggestions(conversation, Model.load()).spans
    for _ in range(6):
        talk.evaluate(TYPING, [chance.choices(keys, k=25), False])
        for person in (1, 2):
            lane = spans(talk, conversation, person=person)
            assert all(first[0] < first[1] <= second[0] for first, second in pairwise([*lane, (5,)]))
            left = [span for span in unjudged(found, conversation.labels()) if span.reading and span.person == person]
            expect(talk.locator("#lanes .count").nth(person - 1)).to_have_text(str(len(left) or ""))
        talk.evaluate(TYPING, [["z"] * 25, True])
        saved(talk)
        assert conversation.labels().spans == ()
    assert conversation.labels().revision > 30
    expect(talk.locator("#toast.problem")).to_have_count(0)


def test_drawing_and_dragging(tab, session):
    def pull(start, end, key="Shift"):
        tab.keyboard.down(key)
        drag(tab, at(tab, start), at(tab, end))
        tab.keyboard.up(key)

    for start, end in ((3, 4), (4, 4.4), (3.6, 3.8), (1, 0.8)):
        drag(tab, at(tab, start), at(tab, end))
    pull(0.2, 2)
    expected = [(0.2, 0.8, False), (0.8, 1.4, True), (1.4, 2, False), (3.2, 4.6, True)]
    assert [span[:3] for span in spans(tab, session)] == expected
    drag(tab, at(tab, 1.6), at(tab, 3))  # a grey span moves, and gives way to a word
    pull(0.4, 0.6, "Control")
    expected[:3] = (0.2, 0.4, False), (0.4, 0.6, True), (0.6, 0.8, False), (0.8, 1.4, True), (2.8, 3.2, False)
    assert [span[:3] for span in spans(tab, session)] == expected


def test_overlapping_imported_labels_survive_edits_and_undo(visit, session):
    imported = Label(0.123, 2.001, True, "two\nlines "), Label(1.5, 3, True, "B")
    session.edit(Edit("import", add=imported))
    page = visit(session)
    press(page, "ArrowDown Enter Enter r")
    assert spans(page, session) == [(0.123, 2.04, True, "two\nlines "), (1.5, 3, True, "B")]
    press(page, "Delete Control+z Control+z")
    saved(page)
    assert session.labels().spans == imported


def test_each_person_has_head_keyframes_that_stay_in_the_picture(talk, conversation):
    picture = talk.locator("#overlay").bounding_box()

    def point(x, y):
        return picture["x"] + x * picture["width"] / SIZE[0], picture["y"] + y * picture["height"] / SIZE[1]

    press(talk, "h a l p a ArrowRight")
    drag(talk, point(260, 50), point(400, 50))
    press(talk, "p")
    drag(talk, point(180, 90), point(200, 100))
    press(talk, "ArrowRight")
    drag(talk, point(50, 120), point(-30, 170))
    press(talk, "j")
    saved(talk)
    expected = {
        (0, 1): HEAD._replace(x=122),
        (0, 2): HEAD._replace(x=230),
        (0.04, 1): HEAD._replace(width=80, height=80),
        (0.04, 2): HEAD._replace(x=SIZE[0] - HEAD.width),
        (0.08, 1): (0, 120, 50, 50),
    }
    found = {(head.time, head.person): head.box for head in conversation.labels().heads}
    assert found == {place: pytest.approx(box, abs=1) for place, box in expected.items()}
    press(talk, "ArrowUp Delete")
    saved(talk)
    assert {(head.time, head.person) for head in conversation.labels().heads} == expected.keys() - {(0.04, 1)}
