"""Dropping videos, labels and folders on the Sessions page in Chromium."""

import shutil

import pytest
from browsing import copy_of, drop, fits, start_import, titles
from footage import write_demo
from label_files import CASES, words, write_eaf
from playwright.sync_api import expect
from recorded import record

from signcam.sessions.labels import Label


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("clip") / "clip.mp4", 4, fps=1, size=(320, 180))


@pytest.fixture
def files(tmp_path, clip):
    def make(*names, text=None):
        for path in (paths := [tmp_path / name for name in names]):
            path.parent.mkdir(parents=True, exist_ok=True)
            # A video's digest must be its own.
            path.write_bytes(
                text.encode() if text else clip.read_bytes() + b"\0\0\0\x10free" + path.stem[:8].encode().ljust(8)
            )
        return paths

    return make


def by_title(store):
    return {session.details().title: session for session in store.sessions()}


def spelled(session):
    return [label.text for label in session.labels().spans if label.tier == "fingerspelling" and label.present]


def test_a_batch_has_one_dialog_and_an_outcome_for_each_and_the_next_starts_afresh(page, open_page, store, files):
    open_page()
    labels = *files("a.csv", text="a;b"), *files("lesson.csv", text="start,end,text\n1,2,ANA")
    drop(page, *files("a.mp4", "Lesson.MP4", "z.mp4"), *labels)
    page.fill("#import [name=signer]", "Bo")
    page.select_option("#import [name=hand]", "left")
    with page.expect_file_chooser() as chooser:
        page.locator("#import").get_by_text("From a file").click()
    chooser.value.set_files(files("class.txt", text="Oslo\nBergen"))
    expect(page.locator("#import textarea")).to_have_value("Oslo\nBergen")
    start_import(page, "Import 2 of 3")
    expect(page.locator("#tally")).to_have_text("2 done · 1 failed")
    expect(page.locator(".job").first).to_contain_text("a.mp4Not imported. a.csv needs columns")

    page.set_input_files("#files", files("next.mp4"))
    start_import(page)
    expect(page.locator(".card")).to_have_count(3)
    found = {
        title: (s.details().signer, s.summary()["hand"], s.words(), spelled(s)) for title, s in by_title(store).items()
    }
    assert found == {
        "Lesson": ("Bo", "left", ("OSLO", "BERGEN"), ["ANA"]),
        "z": ("Bo", "left", ("OSLO", "BERGEN"), []),
        "next": ("", "auto", (), []),
    }
    assert not [*store.root.glob(".work/*"), *store.root.glob(".imports/*")]


def test_the_blank_part_takes_a_drag_on_entering_as_on_moving(page, open_page):
    open_page()
    left_to_the_browser = """(type) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([], "a.mp4"));
      const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
      return document.elementFromPoint(500, 630).dispatchEvent(event);
    }"""
    assert not any(page.evaluate(left_to_the_browser, kind) for kind in ("dragenter", "dragover"))
    expect(page.locator("#drop")).to_be_visible()


def test_a_folder_is_paired_as_the_command_would_and_imported_once(page, open_page, store, files, tmp_path):
    files("corpus/one/talk.mp4", "corpus/two/other.mov", "corpus/.hidden/x.mp4", "corpus/two/._other.mov")
    files("corpus/two/other.txt", "corpus/other.csv", "corpus/notes.pdf", text="start,end,text\n1,2,WRONG")
    shutil.copy(CASES / "dgs.eaf", tmp_path / "corpus/one/TALK.eaf")
    open_page()
    for tally in "2 done", "4 done":
        drop(page, tmp_path / "corpus")
        start_import(page)
        expect(page.locator("#tally")).to_have_text(tally)
    expect(page.get_by_text("holds it already")).to_have_count(2)
    assert {title: spelled(session) for title, session in by_title(store).items()} == {"talk": ["ANA"], "other": []}


def test_what_was_understood_is_shown_and_can_be_corrected(page, open_page, store, files, tmp_path):
    tiers = words("gloss", "fs-ANA", "@Bo", "GO", PARTICIPANT="A"), words("names", "fs-CY", PARTICIPANT="B")
    open_page()
    drop(page, write_eaf(tmp_path / "notes.eaf", *tiers))
    expect(page.locator("#strays")).to_have_text("Add the video that notes.eaf is for.")
    drop(page, *files("talk.mp4"))
    expect(page.locator(".understood")).to_contain_text("1 spelled (ANA), 1 not (GO), 1 left unreviewed (@Bo)")
    page.get_by_label("names (B)").select_option("own")
    page.get_by_label("gloss (A)").select_option("own")
    page.check("[name=complete]")
    expect(page.locator(".understood .problem")).to_contain_text("cannot be complete")
    page.get_by_label("gloss (A)").select_option("glosses")
    page.fill("[name=conventions]", "@WORD")
    page.keyboard.press("Enter")
    expect(page.locator(".understood summary")).to_have_text("Confirms 2 spans as fingerspelling and 1 as not")
    page.get_by_label("Who is B?").select_option("main")
    assert "--" not in page.inner_text("#import") and not store.list()
    start_import(page)
    expect(page.locator(".card")).to_have_count(1)
    (session,) = store.sessions()
    assert (session.details().signer, session.labels().lane("names", 1)) == ("B", [Label(0, 1, True, "fs-CY", "names")])
    expected = [(True, "ANA"), (True, "BO"), (False, "GO"), (False, "")]
    assert [(label.present, label.text) for label in session.labels().lane("fingerspelling", 2)] == expected


def test_labels_that_seem_to_be_for_another_video_are_a_question(page, open_page, store, files):
    open_page()
    labels = files("yes.csv", "no.csv", text="file,start,end,text\nzebra.mp4,1,2,ANA")
    late = files("late.csv", "later.csv", text="start,end,text\n7.5,9.5,BO")
    drop(page, *files("yes.mp4", "no.mp4", "late.mp4", "later.mp4"), *labels, *late)
    start_import(page)
    expect(page.locator("legend").last).to_have_text(
        "The labels in yes.csv are for zebra.mp4, not yes.mp4. Are they for this video?"
    )
    page.get_by_label("No, import without").first.check()
    page.get_by_label("Yes, use them").last.check()
    start_import(page)
    expect(page.locator("#tally")).to_have_text("2 done · 2 to answer")
    assert "mostly past the video's end" in (text := page.inner_text("#jobs")) and "--" not in text
    page.locator(".job", has_text="later.mp4").get_by_text("No, import without").click()
    page.locator(".job", has_text="late.mp4").get_by_text("Yes, use them").click()
    expect(page.locator(".card")).to_have_count(4)
    found = {title: spelled(session) for title, session in by_title(store).items()}
    assert found == {"yes": ["ANA"], "no": [], "late": ["BO"], "later": []}


@pytest.mark.parametrize("size", [(1366, 640), (360, 640)])
def test_a_failure_is_in_view_among_sixty_sessions(page, open_page, store, files, size):
    original = record(store, seconds=0.1)
    for number in range(59):
        copy_of(original, store, str(number))
    page.set_viewport_size({"width": size[0], "height": size[1]})
    open_page()
    page.locator(".card").nth(30).scroll_into_view_if_needed()
    drop(page, *files("broken.mp4", text="hello"), at=(200, 400))
    assert fits(page, "#import", "#start")
    start_import(page)
    expect(page.locator(".job .problem")).to_contain_text("broken.mp4 is not a video")
    assert fits(page, ".job .problem") and len(titles(page)) == 60
