"""WebVTT: one cue for each fingerspelled span."""

import html
import re
from collections.abc import Iterable
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.segmenters.values import Span
from signcam.sessions.formats.glosses import CLOCK, SPELLING, SUGGESTED, Reading, clock_seconds, on_line, read_text
from signcam.sessions.labels import Label

SUGGESTION_ID = re.compile(rf"{SUGGESTED}-\d+")
ASIDE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
TAG = re.compile(r"</?(?:[cibuv]|ruby|rt|lang|font)(?:[. \t][^<>]{0,200})?>|<[\d:.]{1,20}>")
# A blank line would end the cue, and readers trim lines.
FRAGILE = re.compile(r"\r|^[ \t\n]|[ \t\n]\Z|(?<=\n)[ \t\n]|[ \t](?=\n)")

Lines = list[tuple[int, str]]


def to_webvtt(labels: Iterable[Label], suggestions: Iterable[Span] = ()) -> str:
    """Captions show what was spelled, so spans confirmed as not fingerspelling are left out."""
    cues = [(label.start, label.end, SPELLING, label.text) for label in labels if label.spelling]
    cues += [(span.start, span.end, SUGGESTED, f"[{SUGGESTED}]") for span in suggestions]
    blocks = (
        f"\n{kind}-{number}\n{_clock(start)} --> {_clock(end)}\n{_escaped(text)}".removesuffix("\n") + "\n"
        for number, (start, end, kind, text) in enumerate(sorted(cues), 1)
    )
    return "WEBVTT\n" + "".join(blocks)


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _escaped(text: str) -> str:
    return FRAGILE.sub(lambda match: f"&#{ord(match[0])};", html.escape(text, quote=False))


def read_webvtt(path: Path) -> Reading:
    """Every cue is fingerspelling, except signcam's own suggestions. SubRip files read the same way."""
    blocks = _blocks(read_text(path))
    labels, started = [], False
    for block in blocks:
        timings = [index for index, (_, line) in enumerate(block) if "-->" in line]
        if ASIDE.match(block[0][1]) and timings[:1] != [1]:
            continue
        if not timings and (started or any(CLOCK.match(line) for _, line in block)):
            raise SigncamError(f"Line {block[0][0]} of {path.name} is not in a cue, which needs `start --> end`.")
        for first, following in zip(timings, [*timings[1:], len(block)], strict=False):
            started = True
            if not (first and SUGGESTION_ID.fullmatch(block[first - 1][1])):
                with on_line(path, block[first][0]):
                    labels.append(_cue(block[first][1], [line for _, line in block[first + 1 : following]]))
    if not started and not (blocks and blocks[0][0][1].upper().startswith("WEBVTT")):
        raise SigncamError(f"{path.name} is not a WebVTT file.")
    return Reading(labels, "Took every cue as fingerspelling.")


def _blocks(text: str) -> list[Lines]:
    blocks: list[Lines] = [[]]
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if line := line.strip(" \t"):
            blocks[-1].append((number, line))
        elif blocks[-1]:
            blocks.append([])
    return [block for block in blocks if block]


def _cue(timing: str, lines: list[str]) -> Label:
    before, _, after = timing.partition("-->")
    start, end = clock_seconds(before.strip()), clock_seconds(next(iter(after.split()), ""))
    if start is None or end is None:
        raise SigncamError(f"{timing[:60]!r} should look like `00:01.500 --> 00:02.250`.")
    return Label(start, end, True, html.unescape(TAG.sub("", "\n".join(lines))))
