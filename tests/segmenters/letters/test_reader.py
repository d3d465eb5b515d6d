from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import plainly

from signcam.core.errors import SigncamError
from signcam.segmenters.letters.language import Language
from signcam.segmenters.letters.network import AHEAD_TICKS, OUTPUTS
from signcam.segmenters.letters.reader import Reader
from signcam.segmenters.letters.sightings import to_sightings
from signcam.segmenters.letters.symbols import SYMBOLS
from signcam.segmenters.model import Model
from signcam.segmenters.segmenter import segment
from signcam.segmenters.training.letters.fitting import untrained
from signcam.segmenters.views.ticks import to_ticks

SMALL = Reader((untrained(np.random.default_rng(0), 8),), Language.of({"CAT": 0.5, "DOG": 0.5}), {"note": "small"})
SIGHTINGS = to_sightings(to_ticks(plainly("WORLD"))[0])


@given(st.lists(st.integers(1, len(SIGHTINGS) - 1), max_size=5, unique=True))
def test_the_network_gives_the_same_in_any_pieces(cuts):
    network, memory, outputs = SMALL.networks[0], None, []
    for piece in np.split(SIGHTINGS, sorted(cuts)):
        output, memory = network.run(piece, memory)
        outputs.append(output)
    assert np.concatenate(outputs) == pytest.approx(network.run(SIGHTINGS)[0], abs=1e-4)


def test_a_tick_depends_on_no_more_than_the_look_ahead():
    whole, cut = SMALL.read_out(SIGHTINGS), SMALL.read_out(SIGHTINGS[: 50 + AHEAD_TICKS])
    assert cut[:50] == pytest.approx(whole[:50], abs=1e-4) and cut[50] != pytest.approx(whole[50], abs=1e-4)


def test_depth_is_not_needed():
    frames = plainly("WORLD")
    frames["hands"][..., 2] = 0
    assert [span.value for span in segment(Model.load(), frames)[1]] == ["WORLD"]


def test_every_network_has_a_say_in_a_finished_word():
    shipped, columns = Model.load().reads, list(range(OUTPUTS))
    columns[SYMBOLS.index("O")], columns[SYMBOLS.index("I")] = SYMBOLS.index("I"), SYMBOLS.index("O")
    confused = replace(shipped.networks[0], exit=shipped.networks[0].exit[:, columns])
    model = Model.load() | Model({}, replace(shipped, networks=(shipped.networks[0], *[confused] * 9)))
    assert [span.value for span in segment(model, plainly("FOX"))[1]] == ["FIX"]


def test_a_file_holds_a_reader_only_if_it_has_its_own(tmp_path):
    own = Model.load() | Model({}, SMALL)
    own.save(tmp_path / "own.npz")
    Model.load().only("fingerspelling").save(tmp_path / "plain.npz")
    loaded, plain = Model.load(tmp_path / "own.npz"), Model.load(tmp_path / "plain.npz")
    assert (loaded.digest, loaded.reader.about) == (own.digest, SMALL.about) and own.digest != Model.load().digest
    assert plain.reader is None and plain.reads is Model.load().reads
    assert (loaded | plain).complete().reader is loaded.reader and loaded.only("nod").reader is None


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("0.layers", lambda array: array[:, :-1]),
        ("0.exit", lambda array: array[:, :-1]),
        ("0.shape", lambda array: array * np.nan),
        ("0.gaps", lambda array: array * 2000),
        ("text", lambda array: array + 1),
        ("rarity", lambda array: array[:1]),
    ],
)
def test_a_damaged_reader_is_refused_when_it_is_opened(tmp_path, name, damage):
    Model({}, SMALL).save(path := tmp_path / "model.npz")
    with np.load(path) as stored:
        arrays = dict(stored)
    np.savez(path, **arrays | {f"reader.{name}": damage(arrays[f"reader.{name}"])})
    with pytest.raises(SigncamError, match="damaged"):
        Model.load(path)
