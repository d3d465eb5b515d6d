"""The list of sessions in Chromium: finding, changing, deleting and exporting."""

import csv
import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from browsing import copy_of, download, fits, titles, visit
from driving import live
from labelling import press
from playwright.sync_api import expect
from recorded import SIZE, feed, record

from signcam.core.files import make_folder
from signcam.media.decoding import read_frames
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.labels import Label, PersonEntry
from signcam.sessions.recorder import Recorder
from signcam.sessions.store import SessionStore


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return record(SessionStore(tmp_path_factory.mktemp("original")), seconds=0.4)


def test_search_and_filters(page, open_page, store, original):
    copy_of(original, store, "a", "Lesson 1", "Signer 10", [Label(0, 0.4, True, "ZÜRICH")])
    copy_of(original, store, "b", "Søren’s talk", "Signer 1", [Label(0, 0.2, True, "東京")])
    copy_of(original, store, "c", "Chat", "Diana", [PersonEntry(2, "José")])
    copy_of(original, store, "d", "Anecdote", "Ana")
    open_page()
    for query, found in {
        "Jose": ["Chat"],
        "Ana": ["Anecdote"],
        "Signer 1": ["Søren’s talk"],
        "sorens TA": ["Søren’s talk"],
        "京": ["Søren’s talk"],
        "(.*": ["Anecdote", "Chat", "Lesson 1", "Søren’s talk"],
        "zuri": ["Lesson 1"],
    }.items():
        page.fill("[name=find]", query)
        assert titles(page) == found, query
    expect(page.locator(".card mark")).to_have_text("ZÜRICH")
    page.select_option("#tools [name=signer]", "Signer 1")
    page.get_by_role("button", name="Show all").click()
    for work, found in {"done": ["Lesson 1"], "none": ["Anecdote", "Chat"]}.items():
        page.select_option("[name=work]", work)
        assert titles(page) == found
    page.select_option("[name=work]", "left")
    page.select_option("#tools [name=signer]", "Signer 1")
    page.reload()
    expect(page.locator(".card .title")).to_have_text(["Søren’s talk"])


def test_a_long_list_is_drawn_whole_and_keeps_the_place_on_coming_back(page, open_page, store, original):
    for number in range(150):
        copy_of(original, store, f"{number:03}")
    open_page()
    expect(page.locator(".card")).to_have_count(150)
    page.get_by_role("link", name="020").click()
    page.wait_for_url("**/label.html?id=020")
    page.go_back()
    expect(page.get_by_role("link", name="020")).to_be_focused()
    assert fits(page, ":focus")


def test_a_double_click_deletes_or_restores_one(page, open_page, store, original):
    for name in "abcd":
        copy_of(original, store, name)
    open_page()

    def click_twice(name, then):
        """The second click comes once the next button has moved under the pointer."""
        page.get_by_role("button", name=name, exact=True).first.click()
        then()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    click_twice("Delete", lambda: expect(page.locator(".card")).to_have_count(3))
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".card")).to_have_count(4)
    assert not store.trash()

    for name in "abc":
        page.get_by_label(f"Select {name}").check()
    page.click("#delete-selected")
    page.get_by_role("button", name="Trash (3)").click()
    click_twice("Restore", lambda: expect(page.locator("#trash li")).to_have_count(2))
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Erase").last.click()
    expect(page.locator("#trash li")).to_have_count(1)
    assert (len(store.list()), len(store.trash())) == (2, 1)


def test_the_title_hand_and_words_can_be_changed_by_keyboard(page, open_page, store, original):
    session, title = copy_of(original, store, "a", signer="Ana"), '<img src=x onerror=fail()> "ñ"'
    open_page()
    expect(page.locator(".card img")).to_have_js_property("naturalWidth", 320)
    page.get_by_role("button", name="Edit").press("Enter")
    expect(page.locator("#edit")).to_be_visible()
    page.keyboard.type(" \n")
    expect(page.locator("#edit [role=alert]")).to_have_text("A session needs a title.")
    page.keyboard.type(title)
    press(page, "Tab Tab L Tab")
    page.keyboard.type("Oslo, Bergen")
    page.locator("#edit [name=title]").press("Enter")
    expect(page.locator(".card .title")).to_have_text(title)
    expect(page.locator(".byline")).to_contain_text("Ana · left hand")
    expect(page.get_by_role("button", name="Edit")).to_be_focused()
    assert (session.labels().people, session.words()) == ((PersonEntry(1, hand="left"),), ("OSLO", "BERGEN"))


def test_what_is_wrong_with_a_session_is_marked_and_stops_nothing(page, open_page, store, original):
    copy_of(original, store, "sound")
    copy_of(original, store, "endless").details_path.write_text('{"format": 2, "duration": Infinity}')
    copy_of(original, store, "unlabelled").labels_path.write_text("{")
    copy_of(original, store, "blank").video_path.write_bytes(b"")
    copy_of(original, store, "cut").finish(damage="It lost 3 s.", created="soon")
    open_page()
    page.evaluate("['sound/1', 'sound/2'].forEach((key) => localStorage.setItem(`signcam-edit/${key}`, '{}'))")
    page.reload()
    expect(page.locator(".card")).to_have_count(5)
    page.select_option("[name=work]", "trouble")
    assert titles(page) == ["cut", "endless", "sound", "unlabelled"]
    expect(page.locator(".card", has_text="It lost 3 s.").locator(".mark")).to_have_text("Damaged")
    expect(page.locator(".card", has_text="sound")).to_contain_text("2 edits from a labeller tab are not saved")
    table = download(page, "Corpus table", "#bulk summary")
    assert {row["file"] for row in csv.DictReader(io.StringIO(table.path().read_text()))} == {"cut", "sound"}
    expect(page.locator(".job .warning")).to_contain_text(["is damaged", "is damaged"])


def test_every_format_downloads_under_a_name_of_its_own(page, open_page, store, original):
    copy_of(original, store, "a", "Año/1", labels=[Label(0.1, 0.3, True, "ANA")])
    open_page()
    names = "ELAN", "CSV", "WebVTT", "MOT", "(pose)", "Parquet", "A clip", "overlays", "Clean video"
    files = {each.suggested_filename: Path(each.path()) for each in (download(page, name) for name in names)}
    endings = ".eaf|.csv|.vtt| (head boxes).txt|.pose|.parquet| (clips).zip| (overlays).mp4|.mp4"
    assert list(files) == [f"Año-1{ending}" for ending in endings.split("|")]
    assert len({path.read_bytes() for path in files.values()}) == len(names)
    assert len(list(read_frames(files["Año-1 (overlays).mp4"]))) == 10
    assert zipfile.ZipFile(files["Año-1 (clips).zip"]).namelist() == ["ANA_Año-1_100.mp4"]

    copy_of(original, store, "b", "Año/1")
    open_page()
    archive = zipfile.ZipFile(download(page, "ELAN", "#bulk summary").path())
    assert sorted(archive.namelist()) == ["Año-1 a.eaf", "Año-1.eaf"]
    assert Document(archive.read("Año-1 a.eaf")).spans["fingerspelling"] == [(0.1, 0.3, "ANA")]
    assert 'RELATIVE_MEDIA_URL="./Año-1.mp4"' in archive.read("Año-1.eaf").decode()


def test_suggestions_can_be_left_out_or_put_in(page, open_page, store):
    record(store, seconds=0.4, scores=[(0.1, 0.3, 0.8)])
    open_page()
    for choice, name, rows in ("", "csv", 1), ("false", "csv", 0), ("", "vtt", 0), ("true", "vtt", 1):
        page.click(".card summary")
        page.get_by_label("Suggestions").select_option(choice)
        with page.expect_download() as started:
            page.click(f".menu [value={name}]")
        assert started.value.path().read_text().count("suggested") == rows


@pytest.mark.parametrize("size", [(1366, 640), (360, 640)])
def test_the_export_menu_fits_and_obeys_the_keys(page, open_page, store, original, size):
    copy_of(original, store, "a", "A title that goes on " * 9)
    page.set_viewport_size({"width": size[0], "height": size[1]})
    open_page()
    page.locator(".card summary").press("Enter")
    assert fits(page, ".menu .panel")
    page.keyboard.press("ArrowUp")
    expect(page.get_by_text("Clean video")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".menu .panel")).to_have_count(0)
    expect(page.locator(".card summary")).to_be_focused()


def test_a_recording_that_a_full_disk_cut_short_is_kept_and_can_be_taken_away(page, tmp_path):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], check=False).returncode:
        pytest.skip("a small disk cannot be mounted here")
    recorder, disk = Recorder(SessionStore(tmp_path / "roomy"), SIZE), make_folder(tmp_path / "disk")
    feed(recorder, [frame / 25 for frame in range(75)])
    fill = 'mount -t tmpfs -o size=1m none disk; cp -r roomy/* disk; cat /dev/zero > disk/filler || true; exec "$@"'
    with live("browser", "--sessions", disk, prefix=[*private, fill, "sh"], cwd=tmp_path) as server:
        visit(page, server)
        expect(page.locator(".card")).to_contain_text("It is kept, and can be downloaded and exported.")
        frames = len(list(read_frames(Path(download(page, "Clean video").path()))))
        assert download(page, "MOT").path().read_text().count("\n") == frames >= 50
        Path(f"/proc/{server.process.pid}/cwd/disk/filler").unlink()
        visit(page, server)
        expect(page.locator(".card .mark")).to_have_count(0)
    recorder.close()
