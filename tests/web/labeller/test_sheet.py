"""People, tiers and lanes, and the way through them to the export."""

import math

from driving import live
from labelling import on_timeline, open_labeller, press, saved, spans
from playwright.sync_api import expect
from recorded import HEAD, SIZE, record

from signcam.analysis.results import Result
from signcam.core.values import Head
from signcam.sessions.edits import Edit
from signcam.sessions.labels import Label, PersonEntry, TierEntry
from signcam.sessions.store import SessionStore


def lanes(page):
    return page.locator("#lanes .name")


def test_the_page_leads_through_suggestions_and_unreviewed_time_to_the_export(tab, session):
    press(tab, "n y d")
    expect(tab.locator("#progress")).to_have_text("20% labelled · 1 spelled · 0:04 to watch")
    expect(tab.locator("#toast")).to_contain_text("last suggestion")
    press(tab, "u")
    expect(tab.locator("#kind")).to_have_text("The model is unsure")
    expect(tab.locator("#range")).to_contain_text("0:03.280 – 0:04.320")
    press(tab, "Home")
    tab.get_by_role("button", name="Watch what is left").click()
    expect(tab.locator("#range")).to_contain_text("0:00.000 – 0:01.000")
    press(tab, "y")
    expect(tab.locator("#toast")).to_contain_text("M marks a span")
    press(tab, "3*d")
    expect(tab.locator("#progress")).to_have_text("100% labelled · 1 spelled · finished")
    expect(tab.locator("details.menu")).to_have_attribute("open", "")
    assert [span[:2] for span in spans(tab, session)] == [(0, 1), (1, 1.4), (1.4, 2), (2, 2.6), (2.6, 5)]


def test_a_session_says_what_it_lacks(visit, session):
    session.finish(damage="Its last second was lost.")
    expect(visit(session).locator("#notes")).to_contain_text("Its last second was lost. No hands were found")


def test_labels_carry_the_lane_that_was_picked(talk, conversation):
    expect(talk.locator("#notes")).to_be_empty()
    expect(talk.locator("#people strong")).to_have_text(["1Ana", "2Person 2"])
    picture = talk.locator("#overlay").bounding_box()
    talk.mouse.click(picture["x"] + picture["width"] * 260 / SIZE[0], picture["y"] + picture["height"] * 50 / SIZE[1])
    expect(talk.locator("#lane")).to_have_text("fingerspelling, Person 2")
    press(talk, "2*Shift+ArrowDown n y")
    talk.locator("#people .pick").first.click()
    press(talk, "4*Shift+ArrowDown n y")  # a tier that the model learned in other sessions
    talk.mouse.click(*on_timeline(talk, 0.1, 4))
    press(talk, "m m")
    saved(talk)
    shake, pointing, nod = conversation.labels().spans
    assert (nod, pointing) == (Label(4, 4.4, tier="nod", person=2), Label(2, 3, tier="pointing"))
    assert (shake.tier, shake.person) == ("shake", 1)


def test_people_are_named_ignored_and_given_a_hand(talk, conversation):
    press(talk, "p Shift+P Z o e Enter")
    expect(talk.locator("#lane")).to_have_text("fingerspelling, Zoe")
    talk.get_by_label("Edit Zoe").click()
    talk.check("[name=ignored]")
    press(talk, "Enter")
    expect(lanes(talk)).to_have_text(["fingerspelling", "nod", "shake", "pointing"])
    expect(talk.locator("#progress")).to_contain_text("3 to review")
    press(talk, "n Shift+P")
    talk.select_option("[name=hand]", "left")
    talk.locator("#person-dialog").get_by_text("Save").click()
    expect(talk.locator("#progress")).to_contain_text("to watch")  # worked out again, and nobody signs here
    expect(talk.locator("#frame")).to_have_text("frame 25")
    assert conversation.labels().people == (PersonEntry(1, "Ana", "left"), PersonEntry(2, "Zoe", ignored=True))
    press(talk, "Control+z")
    expect(talk.locator("#progress")).to_contain_text("3 to review")
    assert conversation.names() == {1: "Ana", 2: "Zoe"}


def test_a_participants_labels_are_given_to_someone_in_the_picture(visit, conversation):
    waiting = Label(1, 2, True, "WORD", person=3), Label(1, 2, True, "gloss", "Gloss", 3)
    conversation.edit(
        Edit("import", add=(*waiting, Label(0, 5, False, person=2), PersonEntry(3, "S2"), TierEntry("Gloss", True)))
    )
    before, page = conversation.labels(), visit(conversation)
    page.get_by_text("Who is this?").click()
    page.select_option("[name=heir]", "2")
    page.locator("#person-dialog").get_by_text("Save").click()
    expect(page.locator("#people strong")).to_have_text(["1Ana", "2S2"])
    assert spans(page, conversation, person=2) == [(0, 1, False, ""), (1, 2, True, "WORD"), (2, 5, False, "")]
    assert spans(page, conversation, "Gloss", 2) == [(1, 2, True, "gloss")]
    press(page, "/ g l o s s Enter Escape Delete")
    expect(page.locator("#toast")).to_contain_text("change it in ELAN")
    press(page, "Control+z")
    saved(page)
    assert conversation.labels().marks == before.marks


def test_tiers_are_added_renamed_and_removed(tab, session):
    press(tab, "Shift+T N O D Enter")
    expect(tab.locator("#tier-dialog .problem")).to_contain_text("already")
    tab.fill("#tier-dialog input", "gaze")
    press(tab, "Enter")
    expect(tab.locator("#lane")).to_have_text("gaze")
    press(tab, "m m Shift+T b r o w Enter")
    expect(tab.locator("#lane")).to_have_text("brow")
    press(tab, "Shift+ArrowUp F2 e y e s Enter")
    expect(tab.locator("#lane")).to_have_text("eyes")
    assert spans(tab, session, "eyes") == [(0, 0.04, True, "")]
    press(tab, "F2")
    tab.get_by_text("Remove it, with 1 label").click()
    expect(lanes(tab)).to_have_text(["fingerspelling", "nod", "shake", "brow"])
    press(tab, "Control+z")
    assert spans(tab, session, "eyes") == [(0, 0.04, True, "")]
    assert session.labels().tiers == (TierEntry("eyes"), TierEntry("brow"))


def test_twenty_tiers_of_two_people_fit_a_small_screen(page, visit, conversation):
    tiers = [f"A tier with a long name, number {number}" for number in range(20)]
    labels = [Label(1, 2, True, "text " * 99, tier, person) for tier in tiers for person in (1, 2)]
    conversation.edit(Edit("import", add=(*map(TierEntry, tiers), *labels)))
    conversation.rename("A long title " * 12)
    page.set_viewport_size({"width": 1366, "height": 640})
    press(visit(conversation), "50*Shift+ArrowDown Shift+ArrowUp ArrowDown")
    expect(page.locator("#lane")).to_have_text(f"{tiers[-1]}, Person 2")
    for part in ("video", "#accept", "#word", "#next-step", "#legend", "#lanes [aria-selected=true]", "details.menu"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1366, 640]
    assert page.locator("video").bounding_box()["height"] > 250
    page.mouse.click(*on_timeline(page, 0.3, 41))
    expect(page.locator("#lane")).to_have_text(f"{tiers[-1]}, Ana")
    press(page, "?")
    assert page.locator("#keys").evaluate("(keys) => keys.scrollHeight <= keys.clientHeight && keys.clientHeight > 0")


def test_a_new_tier_is_trained_and_suggested_without_losing_the_place(page, tmp_path):
    """The head tilts in the second of every three seconds."""
    store = SessionStore(tmp_path)
    session = record(store, seconds=15)
    rolls = [(each, 25 * (int(each.time) % 3 == 1) + math.sin(9 * each.time)) for each in session.results()]
    tilting = (Result(r.time, Head(HEAD, 0, 0, 0.9, roll), (), None, 1, frame=r.frame) for r, roll in rolls)
    session.results_path.write_bytes(b"".join(result.to_line() for result in tilting))
    session.edit(
        Edit("examples", add=(TierEntry("tilt"), *(Label(s, s + 1, s % 3 == 1, tier="tilt") for s in range(9))))
    )
    with live("browser", "--sessions", store.root) as server:
        open_labeller(page, server, session.id)
        press(page, "3*Shift+ArrowDown 2*ArrowDown")
        expect(page.locator("#working")).to_contain_text("then Train")
        page.click("#train")
        expect(page.locator("#trained")).to_contain_text("Your model is in use", timeout=160_000)
        expect(page.locator("#progress")).to_contain_text("2 to review", timeout=20_000)
        expect(page.locator("#range")).to_contain_text("0:01.000 – 0:02.000")
