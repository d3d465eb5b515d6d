from recorded import result_at

from signcam.analysis.overlay import Tag, shapes
from signcam.analysis.results import Person, Result


def texts(numbers, names):
    people = {number: Person(0, result_at(0).head, (), None, number) for number in numbers}
    layers = shapes(Result.of(0, 0, people, 2), (320, 180), [Tag(2, "CAT", False), Tag(2, "nod", tier="nod")], names)
    return [(shape["text"], shape["row"]) for layer in layers.values() for shape in layer if "text" in shape]


def test_among_several_people_each_head_and_word_says_whose_it_is():
    assert texts([2], {}) == [("CAT?", 0), ("nod", 1)]
    assert texts([2, 7], {}) == [("2", -1), ("7", -1), ("2: CAT?", 0), ("nod", 1)]
    assert texts([2, 7], {2: "Ana"})[::2] == [("Ana", -1), ("Ana: CAT?", 0)]
