from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import clip_of, plainly, taught

from signcam.segmenters.letters.symbols import to_symbols
from signcam.segmenters.metrics import assess
from signcam.segmenters.model import Model
from signcam.segmenters.training.letters import anatomy
from signcam.segmenters.training.letters.adaptation import adapt_reader
from signcam.segmenters.training.letters.camera import film
from signcam.segmenters.training.letters.fitting import SHAPE_UNITS, untrained
from signcam.segmenters.training.letters.footage import Footage
from signcam.segmenters.training.letters.gradient import Filmed, gradient
from signcam.segmenters.training.letters.handshapes import read_handshapes
from signcam.segmenters.training.letters.mining import mine, spelled_shapes, words_in
from signcam.segmenters.training.letters.rounds import Plan, build
from signcam.segmenters.training.letters.sources import Sources

MODEL = Model.load()
READER = replace(MODEL.reads, networks=MODEL.reads.networks[:1])
FEW = Sources(postures=30)


@pytest.fixture(scope="module")
def scenes():
    lessons = FEW.lessons([clip_of(["WOLF", "BUS"])], {}, READER.language, READER, np.random.default_rng(0))
    return [lessons.draw() for _ in range(120)]


def losses(network, scenes):
    batch = [Filmed(film(each.postures, np.random.default_rng(0)), each.marks, each.text) for each in scenes]
    return gradient(network, batch, np.ones((len(batch), SHAPE_UNITS), np.float32))


@given(st.sampled_from(sorted(taught())), st.tuples(*[st.floats(-170, 170)] * 3))
def test_a_posture_gives_back_its_landmarks(letter, degrees):
    postures = taught()[letter].copy()
    anatomy.turn_by(postures, degrees)
    hands = anatomy.to_landmarks(postures)
    again = anatomy.to_landmarks(anatomy.to_postures(hands * 80 + 300))
    assert again == pytest.approx(hands * np.linalg.norm(again) / np.linalg.norm(hands), abs=1e-3)


def test_every_scene_has_a_place_for_each_of_its_letters(scenes):
    for scene in scenes:
        assert np.isfinite(film(scene.postures, np.random.default_rng(0))).all()
        assert set(np.flatnonzero((scene.marks[:, 1:28] == 1).any(0)) + 1) == set(to_symbols(scene.text))
    assert {"WOLF", "BUS", ""} <= {scene.text for scene in scenes} and any(" " in scene.text for scene in scenes)


def test_the_gradient_is_the_slope_of_the_loss(scenes):
    rng = np.random.default_rng(0)
    network = untrained(rng, 8)
    loss, slopes = losses(network, scenes[:6])
    for name, slope in slopes.items():
        step = rng.normal(0, 1e-4, slope.shape)
        up, down = (
            losses(replace(network, **{name: getattr(network, name) + s}), scenes[:6])[0] for s in (step, -step)
        )
        assert (up - down) / 2 == pytest.approx(np.vdot(slope, step), rel=0.05, abs=1e-6 * loss)


def test_each_round_trains_a_network_on_what_the_last_one_found(scenes, monkeypatch):
    teachers, clip = [], clip_of(["WOLF"])
    monkeypatch.setattr(
        "signcam.segmenters.training.letters.rounds.mine",
        lambda reader, *_: teachers.append(reader) or clip_of(["WOLF", "BUS"]),
    )
    first, second = build([clip], {}, {}, READER.language, Plan((40, 1), width=16, sources=FEW))
    assert teachers == [first] and (first.about, second.about) == ({"real_words": 1}, {"real_words": 2})
    assert second.networks[1:] == first.networks
    assert losses(first.networks[0], scenes)[0] < 0.5 * losses(second.networks[0], scenes)[0]


def test_mining_labels_the_words_and_the_time_that_is_clear_of_them():
    truth = clip_of(["WOLF", "ACATHUS"], ticks=5)
    mined = mine(READER, replace(truth, stretches=()), ["the", "acanthus"])
    assert [each.text for each in mined.stretches if each.present] == ["WOLF", "ACANTHUS"]
    assert (mined.targets[truth.targets > 0] > 0).mean() > 0.9 and (mined.targets[truth.targets < 0] < 0).mean() > 0.6
    uncertain = replace(truth, stretches=tuple(replace(each, present=None, text="") for each in truth.stretches))
    assert not (mine(READER, uncertain, []).targets > 0).any()


def test_the_letters_of_real_words_become_handshapes():
    clip = clip_of(["WOLF"])
    for letter, postures in spelled_shapes(words_in(clip, Footage.of(clip), READER)).items():
        bends = {
            name: np.abs(each - postures.mean(0))[0, anatomy.FINGERS, anatomy.BEND].sum()
            for name, each in taught().items()
        }
        assert min("WOLF", key=bends.get) == letter


def test_pictured_hands_are_made_right_handed_and_wrong_letters_dropped(tmp_path):
    letters, signers = np.tile(np.repeat(list("LY"), 40), 3), np.repeat(["ann", "bo", "cy"], 80)
    hands = anatomy.to_landmarks(np.concatenate([taught()[letter] for letter in letters]))
    hands[signers == "bo"] *= (-1, 1, np.nan)
    letters[:2] = "Y"
    np.savez(tmp_path / "hands.npz", xyz=hands, letter=letters, signer=signers)
    shapes = read_handshapes(tmp_path / "hands.npz", np.random.default_rng(0))
    assert len(shapes["ann"]["Y"]) == 40
    assert anatomy.to_landmarks(shapes["bo"]["L"][:1]) == pytest.approx(anatomy.to_landmarks(taught()["L"]), abs=0.3)


def test_confirmed_words_teach_a_signers_own_letter_and_spoil_no_other():
    """This signer makes B with the fingers and the thumb spread."""
    manner = {"made_as": {"B": "5"}, "ticks": 7}
    new, others = clip_of(["CABLE", "ROBOT", "CLUB"], **manner), clip_of(["QUICK", "VAMPIRE", "DELIGHT"])
    before = MODEL | Model({}, READER)
    after = MODEL | Model({}, adapt_reader(READER, [clip_of(["BUS", "LOBE", "CRAB", "ABLY"], **manner)]))
    assert assess(after, [new]).letter_errors == 0 < assess(before, [new]).letter_errors
    assert assess(after, [others]).letter_errors == 0


def test_with_no_words_there_is_nothing_to_adapt_to():
    clip = clip_of(["WOLF"])
    assert adapt_reader(READER, [replace(clip, stretches=tuple(replace(s, text="42") for s in clip.stretches))]) is None
    assert adapt_reader(READER, [replace(clip, frames=plainly("A")[:20])]) is None
