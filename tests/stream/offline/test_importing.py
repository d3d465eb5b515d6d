from signcam.analysis.people import Presence
from signcam.core.values import Box
from signcam.stream.offline.corpus_import import pair_up
from signcam.stream.offline.importing import _sides


def test_the_sides_are_those_of_people_who_stay():
    def at(x, seconds):
        return Presence(0, seconds, seconds, portrait=(0, Box(x, 0, 10, 10)))

    assert _sides({1: at(500, 60), 2: at(100, 50), 3: at(5, 2)}) == {"left": 2, "right": 1}
    assert _sides({1: at(500, 60), 3: at(5, 2)}) == {}


def test_picked_files_pair_more_freely_than_those_of_a_folder():
    picked = ["José.MOV", "jose\u0301.txt", "odd.bin", "odd.bin.csv", "odd.eaf"]
    videos, _ = pair_up([*picked, "in/a.mp4", "in/a.txt", "in/odd.bin", "in/deeper/a.eaf", "in/._a.mp4"])
    assert videos == {"José.MOV": "jose\u0301.txt", "odd.bin": "odd.eaf", "in/a.mp4": None}
    assert pair_up(["a.mp4", "b.eaf"])[0] == {"a.mp4": "b.eaf"}
    assert pair_up(["in/a.mp4", "in/b.eaf"])[0] == {"in/a.mp4": None}
