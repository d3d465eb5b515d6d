"""The list of sessions in Chromium, and the whole loop from recording to ELAN."""

import time
from pathlib import Path

import pytest
from driving import live
from footage import write_demo
from label_files import written
from labelling import press, saved
from playwright.sync_api import expect
from recorded import record

from signcam.media.decoding import read_frames
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.labels import Label
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import suggestions
from signcam.stream.sources.demo import DEMO_SECONDS

PATIENCE_MS = 150_000  # jobs give way to everything else on the machine


@pytest.fixture
def store(tmp_path):
    return SessionStore(tmp_path / "sessions")


def download(page, name):
    page.get_by_text("Export", exact=True).first.click()
    with page.expect_download(timeout=PATIENCE_MS) as started:
        page.get_by_text(name).first.click()
    return started.value


def test_rename_delete_drop_and_export(page, store, tmp_path):
    session, title = record(store, seconds=0.4), '<img src=x onerror=fail()> "ñ"'
    video = write_demo(tmp_path / "Lesson.mp4", 0.2, size=(320, 180))
    unclear = written(".eaf", [Label(0, 0.1, tier="right"), Label(0.1, 0.2, tier="left")]).decode()
    unclear = unclear.replace("signcam", "plain").replace("talk.mp4", "Lesson.mp4")
    with live("browser", "--sessions", store.root) as server:
        page.goto(f"{server.origin}/web/sessions.html?token={server.token}")
        expect(page.locator(".card img")).to_have_js_property("naturalWidth", 320)
        page.get_by_role("button", name="Rename").click()
        page.locator("#rename [name=title]").fill(title)
        page.keyboard.press("Enter")
        expect(page.locator(".card .title")).to_have_text(title)

        overlaid = download(page, "Video with overlays")
        assert overlaid.suggested_filename == "-img src=x onerror=fail()- -ñ-.mp4"
        assert len(list(read_frames(Path(overlaid.path())))) == 10

        page.get_by_role("button", name="Delete").click()
        expect(page.locator("#empty")).to_be_visible()
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".card")).to_have_count(1)

        page.evaluate(
            """(files) => {
              const dataTransfer = new DataTransfer();
              for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
              dispatchEvent(new DragEvent("drop", { dataTransfer }));
            }""",
            [["Lesson.mp4", list(video.read_bytes())], ["notes.eaf", list(unclear.encode())]],
        )
        page.select_option("[name=tier]", "left")
        page.get_by_role("button", name="Import").click()
        expect(page.locator(".card")).to_have_count(2, timeout=PATIENCE_MS)
    (imported,) = (other for other in store.sessions() if other.id != session.id)
    assert (imported.details().title, imported.labels().lane("fingerspelling", 1)) == ("Lesson", [Label(0.1, 0.2)])
    assert not list((store.root / ".work").iterdir())


@pytest.mark.webrtc
def test_record_label_reload_retrain_export(page, store):
    with live("demo", "--sessions", store.root) as server:
        page.goto(server.url)
        expect(page.locator("#record")).to_be_enabled()
        press(page, "r")
        page.goto(f"{server.origin}/web/sessions.html")  # recording goes on, and nothing need be decoded meanwhile
        expect(page.locator("header")).to_contain_text("Recording")
        time.sleep(DEMO_SECONDS)
        page.request.post(f"{server.origin}/api/recording", data={"on": False})
        expect(page.locator(".card img")).to_be_visible(timeout=PATIENCE_MS)

        page.click(".card .title")
        page.uncheck("#play-on-jump")
        (session,) = store.sessions()
        count = len(
            [span for span in suggestions(session, Models(store).load()).spans if span.tier == "fingerspelling"]
        )
        assert count >= 2
        for number in range(count):
            press(page, f"n g Enter {number} Enter")
        press(page, "End Escape g")
        saved(page)
        page.reload()
        expect(page.locator("#progress")).to_have_text(f"100% labelled · {count} spelled · 0 to review")

        page.get_by_role("link", name="Sessions").click()
        page.click("#train")
        expect(page.locator(".job p").first).to_contain_text("held-out labels", timeout=PATIENCE_MS)
        expect(page.locator(".job table")).to_contain_text("Frame F1")
        if not Models(store).path:
            expect(page.locator(".job")).to_contain_text("worse")
            page.get_by_role("button", name="Use it anyway").click()
        expect(page.locator("#model")).to_contain_text("Your model")
        tiers = Document.read(Path(download(page, "ELAN").path())).spans
        page.click("#restore")
        expect(page.locator("#model")).to_contain_text("shipped model")
    assert tiers["fingerspelling"] == [(s.start, s.end, s.text) for s in session.labels().spans if s.present]
    assert [span.text for span in tiers["fingerspelling"]] == list(map(str, range(count)))
    assert tiers["suggested"]
    assert tiers["not fingerspelling"]
