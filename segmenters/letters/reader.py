"""The reader as one value, and as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from signcam.core.values import Array
from signcam.segmenters.letters.language import Language
from signcam.segmenters.letters.network import LOGITS, OUTPUTS, Network, nothing
from signcam.segmenters.letters.symbols import SYMBOLS

PREFIX = "reader."
LONGEST_GAP = 64


@dataclass(frozen=True, eq=False)
class Reader:
    """The first network follows every tick. The others, which err differently, only help to read finished words.

    `about` is free-form JSON.
    """

    networks: tuple[Network, ...]
    language: Language
    about: dict[str, Any] = field(default_factory=dict)

    def read_out(self, sightings: Array) -> Array:
        """The networks' mean output about each of these ticks."""
        return np.mean([network.read_out(sightings) for network in self.networks], 0)


def pack_reader(reader: Reader) -> tuple[dict[str, Any], dict[str, Array]]:
    """The reader's entry in a header, and its arrays."""
    arrays = {f"{PREFIX}{name}": getattr(reader.language, name) for name in Language.__dataclass_fields__}
    for number, network in enumerate(reader.networks):
        for name in Network.__dataclass_fields__:
            arrays[f"{PREFIX}{number}.{name}"] = getattr(network, name).astype(
                np.int16 if name == "gaps" else np.float16
            )
    return {"networks": len(reader.networks), "about": reader.about}, arrays


def unpack_reader(entry: Mapping[str, Any], arrays: Mapping[str, Array]) -> Reader:
    """Tries the reader once, so that arrays of the wrong shape fail now and not in the middle of a video."""
    language = Language(*(arrays[PREFIX + name].astype(np.uint8) for name in Language.__dataclass_fields__))
    words = language.text.tobytes()
    if not set(words.decode()) <= set(SYMBOLS[1:]) or not 0 < words.count(b" ") == len(language.rarity):
        raise ValueError
    networks = tuple(_network(f"{PREFIX}{number}.", arrays) for number in range(entry["networks"]))
    if not networks:
        raise ValueError
    return Reader(networks, language, dict(entry["about"]))


def _network(prefix: str, stored: Mapping[str, Array]) -> Network:
    arrays = {name: stored[prefix + name].astype(np.float32) for name in Network.__dataclass_fields__}
    gaps = arrays["gaps"] = arrays["gaps"].astype(int)
    if (
        not all(np.isfinite(array).all() for array in arrays.values())
        or not 0 < gaps.min() <= gaps.max() <= LONGEST_GAP
    ):
        raise ValueError
    network = Network(**arrays)
    if network.read_out(nothing(1)).shape != (1, OUTPUTS) or network.single_hands(nothing(1)).shape != (1, LOGITS.stop):
        raise ValueError
    return network
