"""Draws an overlay's shapes into a picture."""

from contextlib import suppress
from functools import cache, lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from signcam.analysis.overlay import Layers
from signcam.core.values import Array

# No one font has every script. Pillow looks for these in the system's font folders.
FONTS = (
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "DroidSansFallbackFull.ttf"),  # Linux
    *("Arial Unicode.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),  # macOS
    *("segoeui.ttf", "YuGothR.ttc", "msyh.ttc", "malgun.ttf", "Nirmala.ttc", "Nirmala.ttf", "LeelawUI.ttf"),  # Windows
)
Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def paint(image: Array, layers: Layers) -> Array:
    """A copy of the picture with the shapes drawn in."""
    image = image.copy()
    unit = max(image.shape[:2]) / 1000
    for shape in (shape for layer in layers.values() for shape in layer):
        points = [(round(x), round(y)) for x, y in zip(shape["points"][::2], shape["points"][1::2], strict=True)]
        colours = [tuple(bytes.fromhex(colour[1:])[::-1]) for colour in shape["colours"]]
        width = max(1, round(shape["width"] * unit))
        if shape["kind"] == "text":
            _paste(image, _tag(shape["text"], max(round(1.3 * width), 10), colours[0]), points[0], shape["row"])
        elif shape["kind"] == "dots":
            for point in points:
                cv2.circle(image, point, (width + 1) // 2, colours[0], cv2.FILLED, cv2.LINE_AA)
        else:
            for index in range(len(points) - 1):
                cv2.line(image, points[index], points[index + 1], colours[index % len(colours)], width, cv2.LINE_AA)
    return image


def can_draw(text: str) -> bool:
    return not _missing(_font_for(text, 16), text)


def _paste(image: Array, tag: Array, at: tuple[int, int], row: int) -> None:
    tag = tag[: image.shape[0], : image.shape[1]]
    height, width = tag.shape[:2]
    x, pitch = min(max(at[0] - width // 2, 0), image.shape[1] - width), height + height // 5
    y = max(min(at[1] + height // 10 + row * pitch, image.shape[0] - height - max(row, 0) * pitch), 0)
    image[y : y + height, x : x + width] = tag


@lru_cache(64)
def _tag(text: str, pixels: int, colour: tuple[int, ...]) -> Array:
    font = _font_for(text, pixels)
    tag = Image.new("RGB", (round(font.getlength(text)) + pixels // 2, round(1.4 * pixels)), colour)
    ImageDraw.Draw(tag).text((tag.width / 2, tag.height / 2), text, "black", font, anchor="mm")
    return np.asarray(tag)


def _font_for(text: str, pixels: int) -> Font:
    best = ImageFont.load_default(pixels)
    for name in FONTS:
        if not _missing(best, text):
            break
        if (font := _font(name, pixels)) and _missing(font, text) < _missing(best, text):
            best = font
    return best


@cache
def _font(name: str, pixels: int) -> Font | None:
    with suppress(OSError):
        return ImageFont.truetype(name, pixels)
    return None


def _missing(font: Font, text: str) -> int:
    """How many of the letters the font draws as it would one that does not exist."""
    blank = bytes(font.getmask("\U0010ffff"))
    return sum(bytes(font.getmask(letter)) == blank for letter in set(text) - {" "})
