import pytest

from signcam.core.errors import SigncamError
from signcam.sessions.formats.words import read_words


@pytest.mark.parametrize(
    "content",
    [
        "Ana\nJosé\nO'Neil\n",
        "\ufeff1. ana;\r\n\r\n2. Jose\u0301  o'neil\r\nANA",
        "WEBVTT\n\nNOTE unsaid\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Bo><i>Ana,</i> José O'Neil!\n",
        "1\n00:00:01,000 --> 00:00:02,000\nAna. José O'Neil?\n",
    ],
)
def test_lists_and_subtitles_give_each_word_once(tmp_path, content):
    (tmp_path / "words").write_bytes(content.encode())
    assert read_words(tmp_path / "words") == ("ANA", "JOSÉ", "O'NEIL")


def test_a_list_without_words_is_refused(tmp_path):
    (tmp_path / "words.txt").write_text("12\n\n")
    with pytest.raises(SigncamError, match="no words"):
        read_words(tmp_path / "words.txt")
