"""What the reader's network can say of a tick: nothing, a letter, or that one word is over and the next begins."""

import re
import unicodedata
from string import ascii_uppercase

SYMBOLS = f"_{ascii_uppercase} "
BLANK, BREAK = 0, len(SYMBOLS) - 1


def to_symbols(text: str) -> list[int]:
    return [SYMBOLS.index(letter) for letter in text]


def spelled(text: str) -> str:
    """The letters that a hand would make of this text, with a space between words: "O'Neil-Peña" is "ONEIL PENA"."""
    plain = unicodedata.normalize("NFKD", text.upper())
    return " ".join(filter(None, (re.sub("[^A-Z]", "", word) for word in re.split(r"[\s/_–—-]+", plain))))
