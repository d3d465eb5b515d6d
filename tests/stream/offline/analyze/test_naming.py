from pathlib import PurePath

from hypothesis import given
from hypothesis import strategies as st

from signcam.stream.offline.analyze.naming import choose_outputs

PARTS = st.tuples(*map(st.sampled_from, (["a", "b", "c/a", "mp4"], ["x", "X", "x-a", "x-mp4", "y"], ["mp4", "MOV"])))


def names(paths):
    outputs = choose_outputs({path: PurePath(PurePath(path).name) for path in paths}, "/no such folder")
    return {path: output.name for path, output in outputs.items()}


@given(st.lists(PARTS, unique=True))
def test_no_two_videos_share_a_name_and_order_does_not_matter(parts):
    paths = ["/{}/{}.{}".format(*each) for each in parts]
    assert len({name.casefold() for name in names(paths).values()}) == len(paths)
    assert names(paths) == names(paths[::-1])


def test_a_name_gains_only_what_tells_it_apart():
    paths = ["/ann/x.mp4", "/bo/x.mp4", "/bo/y.mp4", "/bo/y.mov", "/bo/z.v2.mp4"]
    assert list(names(paths).values()) == ["x-ann", "x-bo", "y-mp4", "y-mov", "z.v2"]
