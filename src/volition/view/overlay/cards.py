"""Flat pictures of boxes and text. A card is cheap to describe, and is painted only when it has changed."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from volition.view.theme import TEXT, TRACK
from volition.world.definition.map import Area

_SUPERSAMPLE = 4
"""Letters are drawn this much larger and shrunk, so that they are spaced evenly."""
_BEYOND_ROBOTO = re.compile("[^\0-\u052f\u1e00-\u20bf\u2212]")
_SYSTEM_FONTS = ("NotoSansCJK-Regular.ttc", "msyh.ttc", "Arial Unicode.ttf", "DejaVuSans.ttf")


class BoxMark(NamedTuple):
    area: Area
    colour: str
    radius: float
    """Of its corners. Below 0, it is a triangle that points down."""


class TextMark(NamedTuple):
    x: float
    y: float
    """The middle of the line."""
    text: str
    size: int
    bold: bool
    colour: str


class Card:
    """Lengths are pixels of a 1280 by 720 window, from the top left."""

    def __init__(self, width: float, height: float, colour: str = "", radius: float = 10) -> None:
        self.width, self.height = round(width), round(height)
        self.marks: list[BoxMark | TextMark] = []
        if colour:
            self.box(0, 0, self.width, self.height, colour, radius)

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        if round(width) > 0:
            self.marks.append(BoxMark((round(x), round(y), round(width), round(height)), colour, radius))

    def bar(self, x: float, y: float, width: float, height: float, share: float, colour: str) -> None:
        self.box(x, y, width, height, TRACK, height / 2)
        self.box(x, y, width * min(max(share, 0), 1), height, colour, height / 2)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: int = 13,
        colour: str = TEXT,
        *,
        bold: bool = False,
        align: float = 0.0,
        room: float = 2000,
    ) -> float:
        """Add one line, cut to the width `room`, and return its width. `align=1` ends it at `x`."""
        text = _truncated(text, size, bold, int(room))
        width = measure(text, size, bold)
        self.marks.append(TextMark(round(x - width * align), round(y), text, size, bold, colour))
        return width

    def paint(self, scale: float) -> Image.Image:
        image = Image.new("RGBA", (round(self.width * scale), round(self.height * scale)))
        for mark in self.marks:
            if isinstance(mark, BoxMark):
                x, y, width, height = (round(each * scale) for each in mark.area)
                width = max(width, 1)
                height = max(height, 1)
                radius = mark.radius * scale
                ends = round(radius) + 1
                if 0 < 4 * ends < height:  # Masks are slow, so a tall box uses one only at its ends.
                    mask = _box_mask(width, 2 * ends, radius)
                    image.paste(mark.colour, (x, y), mask)
                    image.paste(mark.colour, (x, y + height - 2 * ends), mask)
                    image.paste(mark.colour, (x, y + ends, x + width, y + height - ends))
                else:
                    image.paste(mark.colour, (x, y), _box_mask(width, height, radius))
            else:
                mask = _text_mask(mark.text, mark.size * scale, mark.bold)
                corner = round(mark.x * scale) - 2, round(mark.y * scale) - mask.height // 2
                image.paste(mark.colour, corner, mask)
        return image


class PlacedCard(NamedTuple):
    """A card at its place in the window. `agent` is whom a click on it selects."""

    key: object
    card: Card
    x: float
    y: float
    opacity: float = 1.0
    agent: str | None = None

    @property
    def area(self) -> Area:
        return self.x, self.y, self.card.width, self.card.height


@lru_cache(maxsize=4096)
def measure(text: str, size: int, bold: bool = False) -> float:
    return _font_for(text, size * _SUPERSAMPLE, bold).getlength(text) / _SUPERSAMPLE


@lru_cache(maxsize=256)
def wrapped(text: str, size: int, room: float) -> list[str]:
    lines = [""]
    for word in text.split():
        if lines[-1] and measure(f"{lines[-1]} {word}", size) > room:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


@lru_cache(maxsize=4096)
def _truncated(text: str, size: int, bold: bool, room: int) -> str:
    text = "".join(each if each.isprintable() else " " for each in unicodedata.normalize("NFC", text[:300]))
    if measure(text, size, bold) <= room:
        return text
    while text and measure(text + "…", size, bold) > room:
        text = text[: -1 - len(text) // 30]
    return text.rstrip() + "…"


def _font_for(text: str, size: float, bold: bool) -> ImageFont.FreeTypeFont:
    return _font(size, bold, bool(_BEYOND_ROBOTO.search(text)))


@cache
def _font(size: float, bold: bool, from_system: bool) -> ImageFont.FreeTypeFont:
    for name in _SYSTEM_FONTS if from_system else ():
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    file = files("font_roboto") / "files" / ("Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf")
    return ImageFont.truetype(str(file), size)


@lru_cache(maxsize=2048)
def _text_mask(text: str, size: float, bold: bool) -> Image.Image:
    font, half = _font_for(text, size * _SUPERSAMPLE, bold), round(size * 0.8)
    mask = Image.new(
        "L", ((round(font.getlength(text) / _SUPERSAMPLE) + 5) * _SUPERSAMPLE, 2 * half * _SUPERSAMPLE)
    )
    baseline = (half + round(size * 0.36)) * _SUPERSAMPLE
    ImageDraw.Draw(mask).text((2 * _SUPERSAMPLE, baseline), text, 255, font, anchor="ls")
    return mask.reduce(_SUPERSAMPLE)


@lru_cache(maxsize=1024)
def _box_mask(width: int, height: int, radius: float) -> Image.Image:
    """Return the mask of a rounded box or a triangle. It is drawn large and scaled down, for smooth edges."""
    mask = Image.new("L", (width * 3, height * 3))
    if radius < 0:
        ImageDraw.Draw(mask).polygon([(0, 0), (width * 3, 0), (width * 1.5, height * 3)], 255)
    else:
        radius = min(radius, width / 2, height / 2) * 3
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, width * 3 - 1, height * 3 - 1), radius, 255)
    return mask.reduce(3)
