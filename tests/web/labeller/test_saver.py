"""Edits from two tabs, and edits that could not be sent."""

import json

import pytest
from labelling import press, saved, spans
from playwright.sync_api import expect

from signcam.sessions.edits import Edit
from signcam.sessions.labels import Label, TierEntry

LONG = Label(0.6, 1.8, True, "THEIRS")


def test_both_versions_are_shown_and_mine_replaces_only_the_overlap_and_undoes(tab, visit, session):
    other = visit(session, tab.context.new_page())
    press(other, "15*ArrowRight m 29*ArrowRight m Enter T H E I R S Enter")
    saved(other)
    press(tab, "n Enter M I N E Enter End m m")
    expect(tab.locator("#mine")).to_have_text("“MINE” fingerspelling at 0:01.000 – 0:01.400")
    expect(tab.locator("#theirs")).to_have_text("“THEIRS” fingerspelling at 0:00.600 – 0:01.800")
    expect(tab.locator("#saving")).to_have_text("Not saved")
    tab.click("#keep-mine")
    apart = 4.96, 5, True, ""
    assert spans(tab, session) == [(0.6, 1, True, "THEIRS"), (1, 1.4, True, "MINE"), (1.4, 1.8, True, ""), apart]
    press(tab, "Control+z")
    assert spans(tab, session) == [(0.6, 1.8, True, "THEIRS"), apart]


def test_one_click_drops_all_that_clashes_and_nothing_else(tab, session):
    session.edit(Edit("theirs", add=(LONG,)))
    tab.evaluate("[...'naqqrrna'].forEach((key) => dispatchEvent(new KeyboardEvent('keydown', { key })))")
    expect(tab.locator("#mine")).to_contain_text("0:00.920 – 0:01.480")
    tab.click("#drop-mine")
    assert spans(tab, session) == [(0.6, 1.8, True, "THEIRS"), (2, 2.6, True, "")]
    assert not tab.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('signcam-edit/')).length")


def test_words_marked_in_one_grey_span_by_two_tabs_both_survive(visit, session):
    session.edit(Edit("grey", add=(grey := Label(0, 5, False),)))
    page = visit(session)
    session.edit(Edit("theirs", (grey,), (Label(0, 0.6, False), LONG, Label(1.8, 5, False))))
    press(page, "End m 4*ArrowLeft m")
    page.click("#keep-mine")
    assert spans(page, session)[1:] == [(0.6, 1.8, True, "THEIRS"), (1.8, 4.8, False, ""), (4.8, 5, True, "")]


def test_the_same_edit_in_two_tabs_is_no_clash(tab, session):
    session.edit(Edit("theirs", add=(Label(1, 1.4),)))
    press(tab, "n a")
    assert spans(tab, session) == [(1, 1.4, True, "")]


def test_a_refused_edit_says_why_and_holds_up_no_other(visit, session):
    session.edit(Edit("add", add=(TierEntry("gaze"),)))
    page = visit(session)
    session.edit(Edit("remove", (TierEntry("gaze"),)))
    press(page, "3*Shift+ArrowDown m m")
    expect(page.locator("#trouble")).to_contain_text("no such tier")
    expect(page.locator("#keep-mine")).to_be_hidden()
    press(page, "n a")
    page.click("#drop-mine")
    assert spans(page, session) == [(1, 1.4, True, "")]


@pytest.mark.parametrize("is_format_1", [False, True])
def test_edits_outlast_the_tab_under_keys_that_name_their_session(tab, visit, session, is_format_1):
    prefix = f"signcam-edit/{session.id}/"
    if is_format_1:
        edit = {
            "id": "1",
            "remove": [],
            "add": [{"start": 1, "end": 1.4, "spelling": True, "text": "HALF"}],
            "seen": [],
        }
        tab.evaluate("([key, edit]) => localStorage.setItem(key, edit)", [f"{prefix}1", json.dumps(edit)])
    else:
        tab.route("**/edits", lambda route: route.abort())
        press(tab, "n a")
        expect(tab.locator("#trouble")).to_contain_text("keeps your 1 edit")
        press(tab, "Enter H A L F")
        with tab.expect_event("dialog") as warning:
            tab.close(run_before_unload=True)
        with tab.expect_event("close"):
            warning.value.accept()
    (origin,) = tab.context.storage_state()["origins"]
    assert any(item["name"].startswith(prefix) for item in origin["localStorage"])
    page = visit(session, tab.context.new_page())
    assert spans(page, session) == [(1, 1.4, True, "HALF")]
    expect(page.locator("#progress")).to_contain_text("1 spelled")
    expect(page.locator("#toast")).to_contain_text("a closed tab left")
