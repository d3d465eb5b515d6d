"""The picture is the playhead's, or the page says that it is not."""

import random
import socket

import numpy as np
import pytest
from driving import live, wait_for
from labelling import STILL, import_numbered, open_labeller, press, seek_and_label, spans
from playwright.sync_api import expect
from recorded import SIZE, number_on_screen, numbered_picture, record, suggest, uneven_times

from signcam.media.decoding import Frame
from signcam.media.encoding import H264Encoder
from signcam.segmenters.values import Span
from signcam.sessions.recorder import Recorder


def test_the_frame_shown_is_the_frame_labelled(visit, store):
    session, chance = record(store, times=uneven_times(200)), random.Random(0)
    page = visit(session)
    for _ in range(5):
        shown, labelled = seek_and_label(page, session, chance)
        assert labelled == [shown]


def test_steps_are_painted_from_decoded_pictures_without_the_video(tab):
    tab.evaluate("document.querySelector('video').style.opacity = 0")
    for keys, frame in (("3*Shift+ArrowRight", 30), ("6*ArrowLeft", 24), ("End", 124)):
        press(tab, keys)
        wait_for(lambda frame=frame: press(tab, "v") or number_on_screen(tab) == frame)


def test_steps_are_exact_in_a_browser_with_no_decoder_for_pages(page, visit, session):
    page.add_init_script("delete window.VideoDecoder")
    press(visit(session), "3*Shift+ArrowRight 6*ArrowLeft")
    page.evaluate(STILL)
    assert number_on_screen(page) == 24


def test_a_suggestion_plays_through_and_its_first_and_last_frame_are_shown(tab):
    tab.check("#play-on-jump")
    press(tab, "n")
    expect(tab.locator("#frame")).to_have_text("frame 34")
    tab.evaluate(STILL)
    assert number_on_screen(tab) == 34
    press(tab, "w")
    for end, frame in (("#first", 26), ("#last", 34)):
        expect(tab.locator(f"{end} span")).to_have_text(str(frame))
        expect(tab.locator(f"{end} img")).to_be_visible()
        assert f"frame={frame}&" in tab.locator(f"{end} img").get_attribute("src")
    press(tab, "0")
    expect(tab.locator("#toast")).to_have_text("This video has no sound.")


def test_a_picture_that_starts_after_its_sound_is_heard_and_labelled_exactly(visit, store, tmp_path):
    session = import_numbered(store, tmp_path / "late.mkv", [1.5 + frame / 10 for frame in range(12)])
    page = visit(session)
    expect(page.locator("#time")).to_have_text("0:01.500")
    press(page, "3*ArrowRight")
    page.evaluate(STILL)
    assert number_on_screen(page) == 3
    press(page, "m 2*ArrowRight m g Home Space")
    assert spans(page, session) == [(0, 1.8, False, ""), (1.8, 2.1, True, "")]
    expect(page.locator("#frame")).to_have_text("frame 11")
    page.evaluate(STILL)
    assert number_on_screen(page) == 11
    video = page.locator("video")
    assert video.evaluate("(video) => !video.muted && video.webkitAudioDecodedByteCount > 0")
    press(page, "0")
    page.reload()
    expect(page.locator("#mute")).to_have_text("Unmute")
    assert video.evaluate("(video) => video.muted")


@pytest.fixture
def restart(store):
    """Starts a server of the test's own, at the same address each time."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    return lambda: live("browser", "--sessions", store.root, "--port", port)


def record_long(store):
    """Two minutes that a browser does not load whole: the same 50 noisy pictures, again and again."""
    noise = np.random.default_rng(0).integers(0, 256, (50, *SIZE[::-1], 3), np.uint8)
    noise[:, 100:] = [numbered_picture(number)[100:] for number in range(50)]
    encoder, recorder = H264Encoder(max(SIZE), crf=23, bits_per_pixel=60), Recorder(store, SIZE)
    packets = [encoder.encode(Frame(image, number / 25)) for number, image in enumerate(noise)]
    for number, packet in enumerate(packets * 60):
        recorder.add_packet(packet.data, number / 25, packet.keyframe)
    recorder.close()
    suggest(recorder.session, [Span(0.2, 0.4, 0.9), Span(101, 101.4, 0.9)])
    return recorder.session


def test_without_the_server_nothing_is_labelled_blind_and_nothing_is_lost(page, store, restart):
    session = record_long(store)
    with restart() as server:
        open_labeller(page, server, session.id)
        page.uncheck("#play-on-jump")
        press(page, "n")
        page.evaluate(STILL)
        server.process.kill()
    press(page, "Enter H I Enter")
    expect(page.locator("#trouble")).to_contain_text("not answering")
    press(page, "n Space ArrowRight")
    expect(page.locator("#veil")).to_contain_text("not answering")
    press(page, "a y m m")
    expect(page.locator("#toast")).to_contain_text("Nothing is labelled")
    with restart():
        page.evaluate(STILL)
        expect(page.locator("#veil")).to_be_hidden()
        expect(page.locator("#frame")).to_have_text("frame 2526")
        assert number_on_screen(page) == 2526 % 50
        assert spans(page, session) == [(0.2, 0.4, True, "HI")]
        press(page, "a l")
        expect(page.locator("#frame")).to_have_text("frame 2534", timeout=20_000)
        assert len(spans(page, session)) == 2
