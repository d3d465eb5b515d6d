"""The ways in which corpora write a spelled word among their glosses."""

import re
from collections.abc import Iterable, Sequence

from signcam.core.errors import SigncamError

LETTER = r"[^\W\d_]"
_BEFORE = r"(?:\([^()]{1,8}\))?(?:ns-)?"  # (1h), (2h) and the like, and the mark of a name
_WORD = rf"(?P<word>{LETTER}(?:[\w'’.-]*\w)?)"
_AFTER = r"[+*^?]*"
# These say "fingerspelled" wherever they stand.
PLAIN = [
    rf"{_BEFORE}(?i:fs)[-:_] ?{_WORD}(?:\([^()]*\))?{_AFTER}",
    rf"{_BEFORE}(?i:fs)\({_WORD}\){_AFTER}",
    rf"\$ALPHA\w*[*^]?:{_WORD}{_AFTER}",
]
# Mouthing tiers use these too, so they count only among glosses.
AMONG_GLOSSES = [rf"{_BEFORE}#{_WORD}{_AFTER}", rf"(?P<word>{LETTER}(?:-{LETTER})+){_AFTER}"]
LETTER_BY_LETTER = re.compile(rf"{LETTER}(?:-{LETTER})+")
# Anything else with a prefix, a bracket or a symbol may be a convention for spelling that is not known here.
SIGN = re.compile(rf"(?!(?:ns|fs|fsp|spell\w*|alpha\w*)[-_])(?=.*{LETTER}{{2}})\w+(?:-\w+)*[+*^]*", re.IGNORECASE)
GLOSS_TIER = re.compile(r"glos|lexem|gebärde|(?<![a-z])(?:rh|lh|signs?)(?![a-z])", re.IGNORECASE)
OTHER_TIER = re.compile(r"mouth|mund|mond|labial|transl|übersetz|english|comment|notes?\b", re.IGNORECASE)
SPELLING_TIER = re.compile(r"(?<!not )(?<!non-)finger[ _-]?spell|(?<![a-z])fs(?![a-z])", re.IGNORECASE)


class Conventions:
    """`spelled_as` are the user's own, each with WORD where the word stands, as in `@WORD` or `WORD(fs)`."""

    def __init__(self, spelled_as: Iterable[str] = ()) -> None:
        own = []
        for pattern in spelled_as:
            if pattern.count("WORD") != 1 or pattern.strip() == "WORD":
                raise SigncamError(f"A convention has WORD once, and a mark beside it, as in @WORD; not {pattern!r}.")
            own.append("(?i:" + re.escape(pattern.strip()).replace("WORD", r"(?P<word>\S.*?)") + ")")
        self._plain = [re.compile(pattern) for pattern in (*own, *PLAIN)]
        self._all = [*self._plain, *map(re.compile, AMONG_GLOSSES)]

    def word(self, gloss: str) -> str | None:
        """The word, in capitals and without its marks, if the gloss is of a spelled one."""
        for pattern in self._all:
            if match := pattern.fullmatch(gloss.strip()):
                word = match["word"].upper()
                return word.replace("-", "") if LETTER_BY_LETTER.fullmatch(word) else word
        return None

    def is_sign(self, gloss: str) -> bool:
        """Whether the gloss is plainly of something other than spelling."""
        return bool(SIGN.fullmatch(gloss.strip())) and self.word(gloss) is None

    def marks_spelling(self, name: str, values: Sequence[str]) -> bool:
        """Whether a tier holds glosses, some of them of spelled words."""
        filled = [value.strip() for value in values if value.strip()]
        if OTHER_TIER.search(name) and not GLOSS_TIER.search(name):
            return False
        if any(pattern.fullmatch(value) for value in filled for pattern in self._plain):
            return True
        in_capitals = sum(value.isupper() and " " not in value for value in filled) > len(filled) / 2
        return bool(in_capitals or GLOSS_TIER.search(name)) and any(map(self.word, filled))


def are_words(values: Sequence[str]) -> bool:
    """As opposed to sentences, such as subtitles."""
    sentences = sum(len(value.split()) > 2 or bool(re.search(r"\w\s\w.*[.!?]\s*$", value)) for value in values)
    return 4 * sentences <= len(values)
