"""Models on the Sessions page, the whole loop from recording to ELAN, and a restart."""

from dataclasses import replace
from pathlib import Path

import pytest
from browsing import download, drop, start_import, visit
from driving import live, wait_for
from footage import write_demo
from labelling import press, saved
from playwright.sync_api import expect

from signcam.segmenters.model import Model
from signcam.sessions.formats.elan.document import Document
from signcam.sessions.models import Models
from signcam.sessions.store import SessionStore
from signcam.sessions.suggestions import suggestions

WORD_S = 4.5  # a stretch of the demo that spells one word


@pytest.mark.timeout(600)
def test_record_label_reload_retrain_export(page, tmp_path):
    store, clip = SessionStore(tmp_path / "sessions"), tmp_path / "word.mp4"
    with live(write_demo(clip, WORD_S, 15, size=(480, 270)), "--record", "--sessions", store.root) as server:
        visit(page, server)
        expect(page.locator(".card")).to_contain_text("Recording")
        wait_for(lambda: server.status()["recording"]["seconds"] > 2 * WORD_S - 0.5, 60)
        server.ask("/api/recording", {"on": False})
        expect(page.locator(".card img")).to_be_visible()

        page.click(".card .title")
        page.uncheck("#play-on-jump")
        (session,) = store.sessions()
        count = sum(span.tier == "fingerspelling" for span in suggestions(session, Model.load()).spans)
        assert count >= 2
        expect(page.locator("#progress")).to_contain_text(f"{count} to review", timeout=60_000)
        for number in range(count):
            press(page, f"n g Enter Control+a {number} Enter")
        press(page, "End Escape g")
        saved(page)
        page.reload()
        expect(page.locator("#progress")).to_contain_text("100% labelled")

        page.get_by_role("link", name="Sessions").click()
        page.dblclick("#train")
        page.get_by_role("button", name="Dismiss").wait_for(timeout=480_000)
        assert "held-out labels of fingerspelling" in page.inner_text(".job")
        (job,) = server.ask("/api/jobs")[1]["jobs"]
        name, *figures = job["outcome"]["rows"][0]
        expect(page.locator(".job tr").nth(1).locator("td")).to_have_text([name, *(f"{n:.3f}" for n in figures)])
        if not Models(store).path:
            expect(page.locator(".job")).to_contain_text("It is not in use.")
            page.get_by_role("button", name="Use it anyway").click()
        expect(page.locator(".job")).to_contain_text("It is in use.")
        expect(page.locator("#model")).to_contain_text("your model")
        tiers = Document.read(Path(download(page, "ELAN").path())).spans
    assert tiers["fingerspelling"] == [(s.start, s.end, s.text) for s in session.labels().spans if s.present]
    assert [span.text for span in tiers["fingerspelling"]] == list(map(str, range(count)))
    assert tiers["not fingerspelling"]


def test_any_model_can_be_chosen_again_and_waiting_imports_outlast_a_restart(page, tmp_path):
    models, spelling = Models(SessionStore(tmp_path / "sessions")), Model.load().tiers["fingerspelling"]
    names = [f"2026030{day}-120000-abcd.npz" for day in (1, 2, 3)]
    for name, tier in zip(names, ("point", "wave", "clap"), strict=True):
        Model.of(replace(spelling, name=tier)).save(models.new_path().with_name(name))
        models.adopt(name)
    Model.of(spelling).save(given := tmp_path / "mine.npz")
    videos = [write_demo(tmp_path / f"{name}.mp4", 0.2, size=(320, 180)) for name in "abc"]

    def use(text):
        page.click("#choose-model")
        page.locator("#models li", has_text=text).get_by_role("button").click()
        expect(page.locator("#models li", has_text=text)).to_contain_text("In use")
        page.keyboard.press("Escape")

    with live("browser", "--sessions", models.store.root, "--model", given) as server:
        visit(page, server)
        expect(page.locator("#model")).to_have_text("In use: mine.npz, which signcam was started with")
        expect(page.locator("#restore")).to_be_hidden()
        use("Trained on clap")
        page.click("#restore")
        expect(page.locator("#model")).to_contain_text("Mar 2, 2026")
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        use("mine.npz")
        assert (models.name, server.ask("/api/jobs")[1]["model"]) == (names[1], "mine.npz")
        use("shipped")

        drop(page, *videos)
        start_import(page)
        expect(page.locator(".job.import")).to_have_count(3)
    assert len(models.store.sessions()) < 3
    expect(page.locator("#away")).to_contain_text("go on when it starts again")
    with live("browser", "--sessions", models.store.root, "--port", server.port):
        expect(page.locator(".card")).to_have_count(3)
        expect(page.locator("#away")).to_be_hidden()
    assert len(models.store.sessions()) == 3 and not list(models.store.root.glob(".[iw]*/*"))
