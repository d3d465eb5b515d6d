"""A script that labels known words on the real page, in as few presses as it can, and counts them.

It reads the page as a person would and makes no mistakes. A key with Shift, a click and a drag each count as one.
Watching is not timed: it counts as the Space that starts it, and with keys alone as the Space that ends it too.
"""

import re
from collections import Counter
from typing import NamedTuple

from labelling import STILL, at, drag, on_timeline, press

REACTION_S = 0.3  # the video runs on this long after a word
EDGE_KEYS = {"start": "qwi", "end": "ero"}  # earlier, later, to the playhead


class Word(NamedTuple):
    """`starts` and `ends` are the bounds of a right edge. With no `text`, the letters are unknown and any will do."""

    start: float
    end: float
    starts: tuple[float, float]
    ends: tuple[float, float]
    text: str

    def is_right(self, label):
        is_placed = self.starts[0] <= label.start <= self.starts[1] and self.ends[0] <= label.end <= self.ends[1]
        return is_placed and self.is_spelled(label.text)

    def is_spelled(self, text):
        """A space is not a letter."""
        return not self.text or text.replace(" ", "") == self.text


class Annotator:
    def __init__(self, page, timeline, suggested, by_mouse):
        self.page, self.timeline, self.suggested, self.by_mouse = page, timeline, suggested, by_mouse
        self.counts = Counter()
        self._lane = page.locator("#lanes li").evaluate_all(
            "(rows) => rows.findIndex((row) => row.ariaSelected === 'true')"
        )

    def by_hand(self, words, purpose="marking"):
        for word in words:
            self._watch_until(word.end + REACTION_S)
            self.counts[purpose] += 1 if self.by_mouse else 2
            if self.by_mouse:
                self.page.keyboard.down("Control")  # so as to draw over a rejected span too
                self._drag(word.start, word.end, purpose)
                self.page.keyboard.up("Control")
            else:
                for edge in ("end", "start"):
                    self._press([*_steps_to(self._right_frames(word, edge), self._frame()), "m"], purpose)
            if not word.is_spelled(self._settled().input_value("#word")):
                self._type("Enter", word.text, "letters" if purpose == "marking" else purpose)

    def review(self, words):
        """Every suggestion in turn; then the words that had none, by hand."""
        left = list(words)
        while "to review" in self._settled().inner_text("#progress"):
            if not self.page.inner_text("#kind").startswith("Suggested"):
                self._press(["n"], "verdicts")
            start, end = self._times()
            word = next((word for word in left if word.start < end and start < word.end), None)
            if word is None:
                self._press(["d"], "rejections")
                continue
            left.remove(word)
            pieces = [span for span in self.suggested if end <= span.start and span.end <= word.ends[1]]
            self._press(["j"] * len(pieces), "edges")
            for edge in ("start", "end"):
                self._correct(word, edge)
            choices = [text[1:] for text in self._settled().locator("#choices button").all_text_contents()]
            if word.is_spelled(self.page.input_value("#word")):
                self._press(["y"], "verdicts")
            elif word.text in choices:
                self._press([str(choices.index(word.text) + 1)], "verdicts")
            else:
                self._type("t", word.text, "letters")
        self.by_hand(left, "missed words")

    def _correct(self, word, edge):
        frame, right = self._ends()[edge == "end"], self._right_frames(word, edge)
        if frame in right:
            return
        if self.by_mouse:
            self._drag(self._times()[edge == "end"], getattr(word, edge), "edges")
            return
        earlier, later, here = EDGE_KEYS[edge]
        ways = [[later] * (right[0] - frame) + [earlier] * (frame - right[-1])]
        first, last = self._ends()
        inside = [each for each in right if first <= each <= last]
        ways += [[*_steps_to(inside, self._frame()), here]] if inside else []
        self._press(min(ways, key=len), "edges")

    def _type(self, key, text, purpose):
        """From the part of the word that is right, or with a completion, where that is cheaper."""
        self._press([key], purpose)
        there = self.page.input_value("#word")
        kept = max(count for count in range(len(text) + 1) if there.startswith(text[:count]))
        if 1 + len(there) - kept < kept:
            self._press(["End", *["Backspace"] * (len(there) - kept)], purpose)
        else:
            kept = 0
        for count, letter in enumerate(text[kept:], kept + 1):
            self._press([letter], purpose)
            choices = self._settled().locator("#choices button").all_text_contents()
            if text in choices and (downs := choices.index(text) + 1) < len(text) - count:
                self._press(["ArrowDown"] * downs, purpose)
                break
        self._press(["Enter"], purpose)

    def _right_frames(self, word, edge):
        """Those that may be the span's first, or its last."""
        edges = self.timeline.edges[1:] if edge == "end" else self.timeline.edges[:-1]
        low, high = getattr(word, f"{edge}s")
        return range(*edges.searchsorted([low + 0.001, high - 0.001]))

    def _watch_until(self, time):
        self.page.mouse.click(*on_timeline(self.page, min(time / self.timeline.edges[-1], 0.999), "whole"))
        press(self.page, " ".join(_steps_to([self.timeline.frame_at(time)], self._frame())))

    def _drag(self, start, end, purpose):
        drag(self._settled(), at(self.page, start, self._lane), at(self.page, end, self._lane))
        self.counts[purpose] += 1

    def _press(self, keys, purpose):
        press(self._settled(), " ".join(keys))
        self.counts[purpose] += len(keys)

    def _times(self):
        clocks = re.findall(r"(\d+):([\d.]+)", self._settled().inner_text("#range"))
        return [60 * int(minutes) + float(seconds) for minutes, seconds in clocks]

    def _ends(self):
        return [int(self._settled().inner_text(f"{end} span")) for end in ("#first", "#last")]

    def _frame(self):
        return int(self._settled().inner_text("#frame").split()[1])

    def _settled(self):
        self.page.evaluate(STILL)
        return self.page


def _steps_to(frames, now):
    """The fewest arrow keys that reach one of the frames."""
    ways = []
    for frame in frames:
        for tens in ((frame - now) // 10, (frame - now) // 10 + 1):
            ones = frame - now - 10 * tens
            ways.append(
                ["Shift+ArrowRight"] * tens
                + ["Shift+ArrowLeft"] * -tens
                + ["ArrowRight"] * ones
                + ["ArrowLeft"] * -ones
            )
    return min(ways, key=len)
