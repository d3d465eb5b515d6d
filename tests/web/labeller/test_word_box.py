"""Words: accepted, chosen, typed, and never lost."""

from labelling import STILL, at, drag, press, spans
from playwright.sync_api import expect
from recorded import number_on_screen


def test_one_key_accepts_a_word_another_takes_an_alternative_and_typing_replaces_it(talk, conversation):
    text = "<img src=x onerror=fail()> =1+1"
    press(talk, "n")
    expect(talk.locator("#verdict")).to_have_text("ANNA")
    expect(talk.locator("#word")).to_have_css("font-style", "normal")
    press(talk, "y")
    expect(talk.locator("#verdict")).to_have_text("BOP?")
    expect(talk.locator("#word")).to_have_css("font-style", "italic")
    expect(talk.locator("#choices button")).to_have_text(["1BOB", "2POP"])
    press(talk, "1 t")
    talk.keyboard.type(text)
    assert talk.locator("#word").evaluate("(box) => box.scrollHeight <= box.clientHeight")
    press(talk, "Enter d")
    assert spans(talk, conversation) == [(1, 1.4, True, "ANNA"), (2, 2.6, True, "BOB"), (3, 3.4, True, text)]
    assert spans(talk, conversation, person=2) == [(0.4, 0.8, False, "")]
    press(talk, "/ b o Enter Escape 2")  # a word that was accepted still has its other readings
    assert spans(talk, conversation)[1] == (2, 2.6, True, "POP")


def test_a_word_that_is_being_typed_stays_with_its_span(tab, session):
    press(tab, "n Enter A")
    drag(tab, at(tab, 1.2), at(tab, 0.8))
    assert spans(tab, session) == [(0.6, 1, True, "A")]
    press(tab, "Enter End B")
    tab.get_by_role("button", name="Keys").click()
    tab.get_by_label("Nudge the end: R").click()
    assert spans(tab, session) == [(0.6, 1.04, True, "AB")]
    press(tab, "Escape Enter End C")
    tab.get_by_role("button", name="Remove", exact=True).click()
    assert spans(tab, session) == []
    press(tab, "Control+z Enter D Escape")
    assert spans(tab, session) == [(0.6, 1.04, True, "ABC")]


def test_letters_go_to_the_word_after_a_tab_a_double_click_or_a_rejection(tab, session):
    press(tab, "n Enter J O Tab S E Enter")
    tab.mouse.dblclick(*at(tab, 2.3))
    press(tab, "S A M Enter")
    assert spans(tab, session) == [(1, 1.4, True, "JOSE"), (2, 2.6, True, "SAM")]
    press(tab, "x")
    assert spans(tab, session)[1] == (2, 2.6, False, "")
    press(tab, "Enter J ArrowDown Enter")  # completed from the words so far
    assert spans(tab, session)[1] == (2, 2.6, True, "JOSE")


def test_a_stray_tab_or_click_judges_nothing_else(talk, conversation):
    press(talk, "n Enter S Shift+Tab A Tab M Enter n")
    talk.dblclick("#accept")
    assert spans(talk, conversation) == [(1, 1.4, True, "SAM"), (2, 2.6, True, "BOP")]


def test_a_reload_keeps_the_place_and_a_word_half_typed(talk, conversation):
    press(talk, "p n Enter J O")
    talk.reload()
    expect(talk.locator("#verdict")).to_have_text("JO")
    assert spans(talk, conversation, person=2) == [(0.4, 0.8, True, "JO")]
    talk.evaluate(STILL)
    assert number_on_screen(talk) == 10


def test_the_words_to_expect_come_from_a_file_or_are_pasted(tab, session):
    def choose(content):
        tab.set_input_files("#words-dialog [type=file]", {"name": "a.srt", "mimeType": "text/plain", "buffer": content})

    tab.click("#expect")
    choose("Zoë".encode("latin-1"))
    expect(tab.locator("#words-dialog .problem")).to_contain_text("not UTF-8")
    choose("1\n00:00:01,000 --> 00:00:02,000\n<i>Meet Zoë.</i>\n".encode())
    expect(tab.locator("#words-dialog .problem")).to_be_empty()
    tab.locator("#words-dialog").get_by_text("Save").click()
    expect(tab.locator("#progress")).to_contain_text("to watch")  # read again, and nobody signs in these pictures
    assert session.words() == ("MEET", "ZOË")
    press(tab, "m m Enter z ArrowDown Enter")
    assert spans(tab, session) == [(0, 0.04, True, "ZOË")]
    tab.click("#expect")
    expect(tab.locator("#words-dialog textarea")).to_have_value("MEET\nZOË")
    tab.fill("#words-dialog textarea", "")
    tab.locator("#words-dialog").get_by_text("Save").click()
    expect(tab.locator("#words-dialog")).to_be_hidden()
    assert session.words() == ()
