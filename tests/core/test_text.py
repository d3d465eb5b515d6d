import pytest

from signcam.core.text import file_stem


@pytest.mark.parametrize(
    ("title", "stem"),
    [("a/b: c.", "a-b- c"), ("x\u202efae.exe\x07", "x fae.exe"), ("NUL", "_NUL"), ("東" * 99, "東" * 66)],
)
def test_a_title_becomes_a_name_that_any_system_takes(title, stem):
    assert file_stem(title) == stem
