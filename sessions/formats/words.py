"""The words to expect: a class list, a glossary or subtitles."""

import re
import unicodedata
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.sessions.formats.text import read_text
from signcam.sessions.formats.webvtt import read_cues

MAX_WORDS = 100_000
WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")


def read_words(path: Path) -> tuple[str, ...]:
    if not (words := words_in(read_text(path), path)):
        raise SigncamError(f"{path.name} holds no words; give one a line, or subtitles.")
    return words


def words_in(text: str, path: Path = Path("The list")) -> tuple[str, ...]:
    """Each word once, in order. Names and phrases are spelled a word at a time, so they are taken apart."""
    if re.search(r"^\s*[\d:.,]+\s*-->", text, re.MULTILINE):
        text = "\n".join(cue.text for _, cue in read_cues(text, path))
    words = dict.fromkeys(word.upper() for word in WORD.findall(unicodedata.normalize("NFC", text)))
    if len(words) > MAX_WORDS:
        raise SigncamError(f"{path.name} has more than {MAX_WORDS:,} different words.")
    return tuple(words)
