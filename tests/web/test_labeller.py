"""The labeller in Chromium, against the real server."""

import random
import socket
from itertools import pairwise

import pytest
from driving import chromium, live, wait_for
from labelling import STILL, drag, on_timeline, open_labeller, press, saved, seek_and_label
from playwright.sync_api import expect
from recorded import HEAD, SIZE, number_on_screen, record, uneven_times

from signcam.sessions.edits import Edit
from signcam.sessions.labels import Label
from signcam.sessions.store import SessionStore

SCORES = [(1, 1.4, 0.8), (2, 2.6, 0.5), (3.8, 4.2, -0.1)]  # two suggestions and a near miss, in five seconds


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return SessionStore(tmp_path_factory.mktemp("sessions"))


@pytest.fixture(scope="module")
def server(store):
    with live("browser", "--sessions", store.root) as server:
        yield server


@pytest.fixture
def session(store):
    return record(store, seconds=5, scores=SCORES)


@pytest.fixture
def tab(page, server, session):
    open_labeller(page, server, session.id)
    page.uncheck("#play-on-jump")
    return page


def spans(page, session):
    saved(page)
    return [(span.start, span.end, span.present, span.text) for span in session.labels().spans]


def test_the_frame_shown_is_the_frame_labelled(page, server, store):
    session, chance = record(store, times=uneven_times(200)), random.Random(0)
    open_labeller(page, server, session.id)
    for _ in range(6):
        shown, labelled = seek_and_label(page, session, chance)
        assert labelled == [shown]


def test_steps_are_painted_from_decoded_pictures_without_the_video(tab):
    tab.evaluate("document.querySelector('video').style.opacity = 0")
    for keys, frame in (("3*Shift+ArrowRight", 30), ("6*ArrowLeft", 24), ("End", 124)):
        press(tab, keys)
        wait_for(lambda frame=frame: press(tab, "v") or number_on_screen(tab) == frame)


def test_steps_are_exact_in_a_browser_with_no_decoder_for_pages(page, server, session):
    page.add_init_script("delete window.VideoDecoder")
    open_labeller(page, server, session.id)
    press(page, "3*Shift+ArrowRight 6*ArrowLeft")
    page.evaluate(STILL)
    assert number_on_screen(page) == 24


def test_reviewing_by_keyboard(tab, session):
    text = "<img src=x onerror=fail()> =1+1"
    assert spans(tab, session) == []
    press(tab, "n g Enter")
    tab.keyboard.type(text)
    press(tab, "Enter")
    expect(tab.locator("#verdict")).to_have_text(text)
    press(tab, "n x u")
    expect(tab.locator("#kind")).to_have_text("The model is unsure")
    press(tab, "x n")
    expect(tab.locator("#toast")).to_contain_text("No suggestion is left")
    *reviewed, (start, end, spelling, _) = spans(tab, session)
    assert reviewed == [(0, 1, False, ""), (1, 1.4, True, text), (2, 2.6, False, "")]
    assert 2.6 <= start < 3.9 < end < 5
    assert not spelling


def test_a_reload_keeps_the_place_and_a_word_half_typed(tab, session):
    press(tab, "n a")
    saved(tab)
    press(tab, "Enter J O")
    tab.reload()
    expect(tab.locator("#verdict")).to_have_text("JO")
    assert spans(tab, session) == [(1, 1.4, True, "JO")]
    tab.evaluate(STILL)
    assert number_on_screen(tab) == 25


def test_a_suggestion_plays_through_and_stops_on_its_last_frame(tab):
    tab.check("#play-on-jump")
    press(tab, "n")
    expect(tab.locator("#frame")).to_have_text("frame 34")
    tab.evaluate(STILL)
    assert number_on_screen(tab) == 34


def test_editing_by_keyboard_and_undoing_it_all(tab, session):
    press(tab, "n a g ArrowDown w r r")  # the stretch that is not fingerspelling follows the start
    assert spans(tab, session) == [(0, 1.04, False, ""), (1.04, 1.48, True, "")]
    press(tab, "3*ArrowLeft s")
    assert spans(tab, session)[1:] == [(1.04, 1.32, True, ""), (1.32, 1.48, True, "")]
    press(tab, "j ArrowUp j Home 2*Shift+ArrowRight")
    assert spans(tab, session)[1:] == [(1.04, 2.6, True, "")]
    press(tab, "i End m 4*ArrowLeft x")
    final = spans(tab, session)
    assert final == [(0, 0.8, False, ""), (0.8, 2.6, True, ""), (4.8, 5, False, "")]
    press(tab, "12*Control+z")
    assert spans(tab, session) == []
    press(tab, "12*Control+Shift+z")
    assert spans(tab, session) == final


@pytest.mark.parametrize("seed", [0])
def test_any_keys_leave_spans_that_never_overlap_and_undo_takes_them_all_back(tab, session, seed):
    keys = [*"nnuuaaxxgmmioqwersj", "Delete", "Escape", "ArrowDown", "ArrowUp", "End", "Home", *["ArrowRight"] * 6]
    keys = random.Random(seed).choices(keys, k=300)
    typing = "([keys, ctrlKey]) => keys.forEach((key) => dispatchEvent(new KeyboardEvent('keydown', { key, ctrlKey })))"
    tab.evaluate(typing, [keys, False])
    final = spans(tab, session)
    assert session.labels().revision > 30
    assert all(first[0] < first[1] <= second[0] for first, second in pairwise([*final, (5,)]))
    tab.evaluate(typing, [["z"] * len(keys), True])
    assert spans(tab, session) == []
    expect(tab.locator("#toast.problem")).to_have_count(0)


def test_drawing_and_dragging(tab, session):
    def at(seconds, lane="confirmed"):
        return on_timeline(tab, seconds / 5, lane)

    drag(tab, at(3), at(4))
    drag(tab, at(4), at(4.4))
    drag(tab, at(3.6), at(3.8))
    drag(tab, at(1, "suggested"), at(0.8, "suggested"))
    tab.keyboard.down("Shift")
    drag(tab, at(0.2), at(2))
    expected = [(0.2, 0.8, False), (0.8, 1.4, True), (1.4, 2, False), (3.2, 4.6, True)]
    assert [span[:3] for span in spans(tab, session)] == expected


def test_overlapping_imported_labels_survive_edits_and_undo(page, server, session):
    imported = Label(0.123, 2.001, True, "two\nlines"), Label(1.5, 3, True, "B")
    session.edit(Edit("import", add=imported))
    open_labeller(page, server, session.id)
    press(page, "ArrowDown Enter Enter r")
    assert spans(page, session) == [(0.123, 2.04, True, "two\nlines"), (1.5, 3, True, "B")]
    press(page, "Delete Control+z Control+z")
    saved(page)
    assert session.labels().spans == imported


def test_correcting_head_boxes(tab, session):
    picture = tab.locator("#overlay").bounding_box()

    def at(x, y):
        return picture["x"] + x * picture["width"] / SIZE[0], picture["y"] + y * picture["height"] / SIZE[1]

    press(tab, "h a l ArrowRight")
    drag(tab, at(180, 90), at(200, 100))
    press(tab, "ArrowRight")
    drag(tab, at(10, 120), at(50, 170))
    saved(tab)
    heads = session.labels().heads
    assert [head.time for head in heads] == [0, 0.04, 0.08]
    expected = HEAD._replace(x=122), HEAD._replace(width=80, height=80), (10, 120, 40, 50)
    assert [head.box for head in heads] == [pytest.approx(box, abs=1) for box in expected]
    press(tab, "ArrowUp Delete")
    saved(tab)
    assert [head.time for head in session.labels().heads] == [0, 0.08]


@pytest.mark.parametrize(("choice", "spelling"), [("Keep mine", False), ("Drop mine", True)])
def test_two_tabs_merge_and_a_clash_is_put_to_the_person(tab, server, session, choice, spelling):
    other = tab.context.new_page()
    open_labeller(other, server, session.id)
    press(tab, "n a")
    saved(tab)
    press(other, "n x End m m")
    expect(other.locator("#trouble")).to_contain_text("another tab")
    assert session.labels().spans == (Label(1, 1.4),)
    other.get_by_text(choice).click()
    assert spans(other, session) == [(1, 1.4, spelling, ""), (4.96, 5, True, "")]
    press(tab, "n a")
    expect(tab.locator("#progress")).to_contain_text(f"{2 + spelling} spelled")


def test_edits_outlast_the_server_and_the_tab(page, store, session):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        options = "browser", "--sessions", store.root, "--port", spare.getsockname()[1]
    with live(*options) as server:
        open_labeller(page, server, session.id)
        server.process.kill()
    press(page, "n a")
    expect(page.locator("#saving")).to_have_text("Not saved")
    expect(page.locator("#trouble")).to_contain_text("not answering")
    press(page, "Enter")
    page.keyboard.type("HALF")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    with page.expect_event("close"):
        warning.value.accept()
    with live(*options) as server:
        open_labeller(page.context.new_page(), server, session.id)
        wait_for(lambda: session.labels().spans == (Label(1, 1.4, True, "HALF"),))
