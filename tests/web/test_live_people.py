"""Choosing on the live page: whom to follow, what to call them, and the source."""

import pytest
from driving import live, wait_for
from footage import two_signers, write_demo
from playwright.sync_api import expect
from watching import choose, open_page, wait_for_shown

from signcam.sessions.labels import PersonEntry
from signcam.sessions.store import SessionStore

pytestmark = pytest.mark.webrtc


def wait_for_names(page, names):
    """Until the picture has just these names on it."""
    texts = "result.layers.head.flatMap(({ text }) => text ?? []).sort().join()"
    page.wait_for_function(f"(names) => {texts} === names.sort().join()", arg=names)


def test_people_are_picked_named_and_ignored_by_mouse_and_by_key_and_a_recording_keeps_that(page, tmp_path):
    clip = write_demo(tmp_path / "two.mp4", seconds=1, fps=10, start=11.2, size=(640, 360), change=two_signers)
    with live(clip, "--sessions", tmp_path / "sessions") as server:
        open_page(page, server)
        rows = page.locator("#people li")
        expect(rows.locator("b")).to_have_text(["1", "2"])
        wait_for_names(page, ["1", "2"])
        for key, person in [("2", 2), ("f", 1)]:
            page.keyboard.press(key)
            expect(rows.nth(person - 1)).to_contain_text("chosen")
            expect(page.locator("#strip-title")).to_contain_text(f"Person {person}")
        x, y, width, height = page.evaluate("result.boxes[2]")
        scale = page.locator("#overlay").bounding_box()["width"] / 640
        page.click("#overlay", position={"x": scale * (x + width / 2), "y": scale * (y + height / 2)})
        expect(rows.nth(1)).to_contain_text("chosen")

        page.get_by_label("Person 2's name").fill("<i>Ben")
        page.keyboard.press("Enter")
        wait_for_names(page, ["1", "<i>Ben"])
        choose(page, "#people li:nth-child(2) [aria-haspopup]", "left")
        page.keyboard.press("r")
        wait_for(lambda: (server.status()["recording"] or {}).get("seconds"))
        page.get_by_label("Ignore Person 1").click()
        wait_for_names(page, ["<i>Ben"])
        page.reload()
        expect(rows.locator("small")).to_have_text(["ignored", "chosen"])
        session = SessionStore(tmp_path / "sessions").open(server.ask("/api/recording", {"on": False})[1]["id"])
        assert session.labels().people == (PersonEntry(1, ignored=True), PersonEntry(2, "<i>Ben", "left"))
        assert (session.details().person, session.details().signer) == (2, "<i>Ben")

        page.get_by_label("Follow Person 1").click()
        wait_for_names(page, ["1", "<i>Ben"])
        page.keyboard.press("a")
        expect(page.locator("#follow-signer")).to_have_attribute("aria-pressed", "true")


def test_a_menu_does_nothing_until_chosen_and_shows_what_another_viewer_chose(page, small_clip):
    with live(small_clip) as server:
        open_page(page, server)
        posts = []
        page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
        hand = page.locator("#people [aria-haspopup]")
        for menu in (page.locator("#source"), hand):
            menu.focus()
            for key in ("r", "ArrowDown", "ArrowDown", "r", "d", "ArrowUp", "Escape"):
                page.keyboard.press(key)
            expect(menu).to_be_focused()
        wait_for_shown(page, 3)
        assert posts == []

        server.ask("/api/hand", {"hand": "left"})
        expect(hand).to_have_text("Hand: left")
        for key in ("Enter", "Home", "Enter"):
            page.keyboard.press(key)
        expect(hand).to_have_text("Hand: auto")
        page.focus("#source")
        server.ask("/api/source", {"name": "A browser's camera"})
        expect(page.locator("#source")).to_have_text("A browser's camera")
        for key in ("Space", "ArrowUp", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#people b")).to_have_text(["2"])  # whoever this source shows is not the other's person 1
