"""Drawing a PDF, while noting where each named value stands."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, TypeAlias

import pymupdf

from parseval_tui.model import Box

Colour: TypeAlias = tuple[float, float, float]
Align: TypeAlias = Literal["left", "centre", "right"]

A4 = (595.0, 842.0)
LETTER = (612.0, 792.0)
INK: Colour = (0.1, 0.1, 0.12)
GREY: Colour = (0.4, 0.41, 0.44)
WHITE: Colour = (1.0, 1.0, 1.0)

_BOLD = {"helv": "hebo", "tiro": "tibo", "cour": "cobo"}
_ITALIC = {"helv": "heit", "tiro": "tiit", "cour": "coit"}
_SHIFT = {"left": 0.0, "centre": 0.5, "right": 1.0}
_CJK_FONTS = ("china-s", "japan")


@dataclass(frozen=True, slots=True)
class Pen:
    """Its fonts are those that every reader has, so none is embedded and the files stay small."""

    font: str = "helv"
    size: float = 9.5
    colour: Colour = INK

    @property
    def bold(self) -> "Pen":
        return replace(self, font=_BOLD.get(self.font, self.font))

    @property
    def italic(self) -> "Pen":
        return replace(self, font=_ITALIC.get(self.font, self.font))

    @property
    def cjk(self) -> bool:
        return self.font in _CJK_FONTS

    def sized(self, size: float) -> "Pen":
        return replace(self, size=size)

    def coloured(self, colour: Colour) -> "Pen":
        return replace(self, colour=colour)

    def width(self, text: str) -> float:
        if self.cjk:
            return len(text) * self.size
        return float(_font(self.font).text_length(text, self.size))


@dataclass(frozen=True, slots=True)
class Place:
    page: int
    box: Box


class Canvas:
    """Coordinates are points from the top left; a text's `y` is its baseline."""

    def __init__(self, size: tuple[float, float]) -> None:
        self.width, self.height = size
        self.places: dict[str, Place] = {}
        self._document = pymupdf.open()
        self._shapes: list[pymupdf.Shape] = []
        self.page = 0
        self.new_page()

    def new_page(self) -> None:
        if self._shapes:
            self._shapes[-1].commit()
        page = self._document.new_page(width=self.width, height=self.height)
        self._shapes.append(page.new_shape())
        self.page += 1

    def text(
        self, x: float, y: float, text: str, pen: Pen, align: Align = "left", name: str = ""
    ) -> None:
        width = pen.width(text)
        left = x - width * _SHIFT[align]
        # The standard fonts are addressed by their cp1252 byte, which matters for the euro sign.
        coded = text if pen.cjk else text.encode("cp1252").decode("latin-1")
        self._shapes[-1].insert_text(
            (left, y), coded, fontname=pen.font, fontsize=pen.size, color=pen.colour
        )
        if name:
            self.note(name, (left, y - pen.size * 0.85, left + width, y + pen.size * 0.25))

    def lines(
        self, x: float, y: float, lines: tuple[str, ...], pen: Pen, align: Align = "left"
    ) -> None:
        for row, line in enumerate(lines):
            self.text(x, y + row * pen.size * 1.35, line, pen, align)

    def note(self, name: str, box: Box) -> None:
        """Remember the first place of a value."""
        self.places.setdefault(name, Place(self.page, box))

    def rule(self, ends: Box, colour: Colour = INK, width: float = 0.5, dashes: str = "") -> None:
        self._shapes[-1].draw_line(ends[:2], ends[2:])
        self._shapes[-1].finish(color=colour, width=width, dashes=dashes or None, closePath=False)

    def fill(self, box: Box, colour: Colour) -> None:
        self._shapes[-1].draw_rect(box)
        self._shapes[-1].finish(color=None, fill=colour, width=0)

    def frame(self, box: Box, colour: Colour = INK, width: float = 0.5) -> None:
        self._shapes[-1].draw_rect(box)
        self._shapes[-1].finish(color=colour, width=width)

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self._shapes[-1].draw_circle((x, y), radius)
        self._shapes[-1].finish(color=None, fill=colour, width=0)

    def finish(self) -> bytes:
        self._shapes[-1].commit()
        return pdf_bytes(self._document)


def pdf_bytes(document: pymupdf.Document) -> bytes:
    """With no random file id and no date, so that the bytes repeat."""
    return bytes(document.tobytes(garbage=3, deflate=True, no_new_id=True))


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)
