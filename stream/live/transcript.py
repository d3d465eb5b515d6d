"""The latest words that were spelled, for every viewer, whenever they joined."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from signcam.analysis.overlay import is_sure
from signcam.segmenters.values import Span

MOST_WORDS = 2000

Mark = tuple[int, int]  # an edition, and how many words had been added


class Transcript:
    """A reader keeps the `mark` that it has read up to. Any change but a new word makes a new edition."""

    def __init__(self) -> None:
        self.mark: Mark = 0, 0
        self._words: deque[dict[str, Any]] = deque(maxlen=MOST_WORDS)

    def add(self, span: Span, name: str, moment: float) -> None:
        """`moment` is the span's start, as `time.time` counts."""
        if span.reading and span.value:
            reading = {"word": span.value, "sure": is_sure(span), "alternatives": span.reading.alternatives}
            self._words.append({"person": span.person, "name": name, "moment": round(moment, 3), **reading})
            self.mark = self.mark[0], self.mark[1] + 1

    def rename(self, names: Mapping[int, str]) -> None:
        for word in self._words:
            if (name := names.get(word["person"], word["name"])) != word["name"]:
                word["name"], self.mark = name, (self.mark[0] + 1, self.mark[1])

    def clear(self) -> None:
        self._words.clear()
        self.mark = self.mark[0] + 1, self.mark[1]

    def since(self, mark: Mark | None) -> dict[str, Any]:
        """The words to add to the reader's own, or with `whole` to put in their place."""
        if mark is None or mark[0] != self.mark[0]:
            return {"whole": True, "words": list(self._words)}
        return {"whole": False, "words": list(self._words)[max(len(self._words) - self.mark[1] + mark[1], 0) :]}
