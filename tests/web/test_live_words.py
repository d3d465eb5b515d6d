"""Letters on the live page: beside the signer, in the strip and the transcript, and in practice."""

import re
from dataclasses import replace

import pytest
from driving import live, wait_for
from footage import write_demo
from playwright.sync_api import expect
from watching import choose, open_page

from signcam.segmenters.model import Model
from signcam.segmenters.values import FINGERSPELLING

pytestmark = pytest.mark.webrtc

# Notes every text that is drawn on each canvas.
DRAWN = """
window.drawn = {};
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  (drawn[this.canvas.id] ??= new Set()).add(text);
  fillText.call(this, text, ...place);
};
"""
# What an Attempt at a word of four letters has after each span, given as its start in seconds and its letters.
ATTEMPTS = """async (spans) => {
  const { Attempt } = await import("/web/live/attempt.js");
  const attempt = new Attempt(4, 90000);
  return spans.map(([start, value, person = 1]) => {
    const span = { person, tier: "fingerspelling", start: 90000 * start, end: 90000 * (start + 0.5), value };
    for (const _ of "twice") attempt.add({ person: 1, ended: [span], under_way: [] });
    return attempt.letters;
  });
}"""
ALIGNED = """async (pair) => (await import("/web/live/attempt.js")).align(...pair).map((each) => each.join("/"))"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It spells BICYCLE over and over, and its model has a tier of the user's own."""
    folder, shipped = tmp_path_factory.mktemp("words"), Model.load()
    clip = write_demo(folder / "word.mp4", seconds=3.2, fps=15, size=(480, 270))
    (shipped | Model.of(replace(shipped.tiers["nod"], name="my tier"))).save(folder / "mine.npz")
    (folder / "class.txt").write_text("bicycle\n")
    options = "--words", folder / "class.txt", "--model", folder / "mine.npz", "--sessions", folder / "sessions"
    with live(clip, *options) as server:
        yield server


def drawn_on(page, canvas):
    return page.evaluate(f"[...drawn.{canvas} ?? []]")


def test_letters_form_on_the_video_and_words_stay_in_the_strip_and_the_transcript(page, server):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_page(page, server, DRAWN)
    expect(page.locator("#model")).to_have_text(re.compile("Using the model .*mine.npz"))
    expect(page.locator("#pose")).to_have_text(re.compile(r"Yaw .*° · pitch .*° · roll .*°"))
    expect(page.locator("#transcript")).to_contain_text("BICYCLE")
    wait_for(lambda: any(text.startswith("BICYCLE") for text in drawn_on(page, "strip")), 60)
    wait_for(lambda: any(re.fullmatch(r"BI[A-Z]{0,3}\??", text) for text in drawn_on(page, "overlay")), 60)
    assert {FINGERSPELLING, "nod", "shake", "my tier", "curvature change"} <= set(drawn_on(page, "strip"))
    assert page.evaluate("result.learned.length") > 0

    page.get_by_placeholder("Person 1").fill("Ana")
    page.keyboard.press("Enter")
    expect(page.locator("#transcript li").first).to_contain_text("Ana")
    first = page.locator("#transcript li").first.text_content()
    page.reload()
    expect(page.locator("#transcript li").first).to_have_text(first)
    page.click("#copy")
    expect(page.locator(".notice")).to_contain_text("copied")
    assert re.search(r"^\d\d:\d\d:\d\d Ana: BICYCLE\??$", page.evaluate("navigator.clipboard.readText()"), re.MULTILINE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#clear")
    expect(page.locator("#transcript")).not_to_contain_text(first)


def test_practice_shows_what_was_read_and_not_what_was_asked(page, server, tmp_path):
    open_page(page, server)
    expect(page.locator("#expect")).to_contain_text("1 word expected")
    page.keyboard.press("w")
    expect(page.locator("#expected-text")).to_have_value("BICYCLE")
    (tmp_path / "old.txt").write_bytes("José".encode("latin-1"))
    (tmp_path / "near.txt").write_text("Bícycke\n東京\n", "utf-8")
    page.set_input_files("#expected-file", tmp_path / "old.txt")
    expect(page.locator("#expected-problem")).to_contain_text("not UTF-8")
    page.set_input_files("#expected-file", tmp_path / "near.txt")
    expect(page.locator("#expected-text")).to_have_value(re.compile("Bícycke"))
    page.click("#expected-use")
    expect(page.locator("#expect")).to_contain_text("2 words expected")

    expect(page.locator("#expected-use")).to_be_hidden()
    page.keyboard.press("p")
    expect(page.locator("#expect")).to_contain_text("2 words set aside")
    expect(page.locator("#shown")).to_have_text("SpellBICYCKE")
    expect(page.locator("#practice-text")).to_contain_text("signcam read BICYCLE")
    expect(page.locator("#read td:not(.same)")).to_have_text(["L"])
    choose(page, "#practice-list", "Names")
    expect(page.locator("#shown")).not_to_contain_text("BICYCKE")

    spans = [(0.5, "OLD"), (2, "SE"), (3, "X", 2), (4, "AL"), (5, "SE"), (9, "B")]
    assert page.evaluate(ATTEMPTS, spans) == ["", "SE", "SE", "SEAL", "SE", "B"]
    assert page.evaluate(ALIGNED, ["HELLO", "XHELO"]) == ["/X", "H/H", "E/E", "L/L", "L/", "O/O"]
    page.close()
    wait_for(lambda: not server.status()["words"]["set_aside"])
