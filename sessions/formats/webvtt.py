"""WebVTT: one cue for each fingerspelled span."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from signcam.core.errors import SigncamError
from signcam.segmenters.values import FINGERSPELLING
from signcam.sessions.annotations import Annotation
from signcam.sessions.formats.text import CLOCK, clock_seconds, on_line, read_text
from signcam.sessions.formats.tiers import FileTier, Interval, LabelFile, checked, meaning_of

OWN_CUE = re.compile(rf"({FINGERSPELLING}|suggested)-\d+(@\d+)?")
NO_WORD = f"[{FINGERSPELLING}]"
ASIDE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
TAG = re.compile(r"</?(?:[cibuv]|ruby|rt|lang|font)(?:[. \t][^<>]{0,200})?>|<[\d:.]{1,20}>")
# A blank line would end the cue, and readers trim lines.
FRAGILE = re.compile(r"\r|^[ \t\n]|[ \t\n]\Z|(?<=\n)[ \t\n]|[ \t](?=\n)")

Lines = list[tuple[int, str]]


def to_webvtt(annotations: Iterable[Annotation], names: Mapping[int, str], main: int) -> str:
    """Captions show what was spelled, and by whom if several people spell. A suggested word ends in a question mark."""
    cues = [each for each in annotations if each.tier == FINGERSPELLING and each.status != "rejected"]
    voiced = any(cue.person != main for cue in cues)
    blocks = ["WEBVTT\n"]
    for number, cue in enumerate(cues, 1):
        text = _escaped(cue.value if cue.value.strip() else NO_WORD) + "?" * (cue.status == "suggested")
        voice = f"<v {html.escape(names.get(cue.person) or f'Person {cue.person}')}>" * voiced
        name = f"{cue.kind}-{number}" + f"@{cue.person}" * (cue.person != main)
        blocks.append(f"{name}\n{_clock(cue.start)} --> {_clock(cue.end)}\n{voice}{text}\n")
    return "\n".join(blocks)


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _escaped(text: str) -> str:
    return FRAGILE.sub(lambda match: f"&#{ord(match[0])};", html.escape(text, quote=False))


def read_webvtt(path: Path) -> LabelFile:
    """SubRip files read the same way. Only signcam's own cues say what they are."""
    tiers: dict[str, list[Interval]] = {}
    for name, cue in read_cues(read_text(path), path):
        if own := OWN_CUE.fullmatch(name):
            text = cue.text.removesuffix("?") if own[1] == "suggested" else cue.text
            cue = cue._replace(text="" if text in (NO_WORD, "[suggested]") else text)
        tiers.setdefault(own[1] + (own[2] or "") if own else "captions", []).append(cue)
    return LabelFile(
        path.name,
        [FileTier(name, cues, meaning=meaning_of(name), bare=name == "captions") for name, cues in tiers.items()],
    )


def read_cues(text: str, path: Path) -> Iterator[tuple[str, Interval]]:
    """Each cue's name, and the cue."""
    blocks, started = _blocks(text), False
    for block in blocks:
        timings = [index for index, (_, line) in enumerate(block) if "-->" in line]
        if ASIDE.match(block[0][1]) and timings[:1] != [1]:
            continue
        if not timings and (started or any(CLOCK.match(line) for _, line in block)):
            raise SigncamError(f"Line {block[0][0]} of {path.name} is not in a cue, which needs `start --> end`.")
        for first, following in zip(timings, [*timings[1:], len(block)], strict=False):
            started = True
            with on_line(path, block[first][0]):
                cue = _cue(block[first][1], [line for _, line in block[first + 1 : following]])
            yield block[first - 1][1] if first else "", cue
    if not started and not (blocks and blocks[0][0][1].upper().startswith("WEBVTT")):
        raise SigncamError(f"{path.name} is not a WebVTT file.")


def _blocks(text: str) -> list[Lines]:
    blocks: list[Lines] = [[]]
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if line := line.strip(" \t"):
            blocks[-1].append((number, line))
        elif blocks[-1]:
            blocks.append([])
    return [block for block in blocks if block]


def _cue(timing: str, lines: list[str]) -> Interval:
    before, _, after = timing.partition("-->")
    start, end = clock_seconds(before.strip()), clock_seconds(next(iter(after.split()), ""))
    if start is None or end is None:
        raise SigncamError(f"{timing[:60]!r} should look like `00:01.500 --> 00:02.250`.")
    return checked(start, end, html.unescape(TAG.sub("", "\n".join(lines))))
