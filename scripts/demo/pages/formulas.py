"""Setting the little LaTeX that the pages use: scripts, fractions and a few Greek letters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scripts.demo.canvas import Canvas, Pen

_TOKEN = re.compile(r"\\[A-Za-z]+|\S")
# The Symbol font has its Greek letters at the places of Latin ones.
_GREEK = {r"\alpha": "a", r"\Delta": "D", r"\lambda": "l", r"\rho": "r", r"\tau": "t"}


@dataclass(frozen=True, slots=True)
class _Mark:
    x: float
    y: float
    width: float
    pen: Pen
    text: str = ""
    """Empty for a fraction's bar."""


def draw_formula(canvas: Canvas, latex: str, centre: float, y: float) -> None:
    marks = _group(iter(_TOKEN.findall(latex)), Pen("tiro", 12.5))
    for mark in _moved(marks, centre - _width(marks) / 2, y):
        if mark.text:
            canvas.text(mark.x, mark.y, mark.text, mark.pen)
        else:
            canvas.rule((mark.x, mark.y, mark.x + mark.width, mark.y))


def _group(tokens: Iterator[str], pen: Pen) -> list[_Mark]:
    """The marks up to the closing brace."""
    marks: list[_Mark] = []
    for token in tokens:
        if token == "}":
            break
        marks += _moved(_atom(token, tokens, pen), _width(marks), 0)
    return marks


def _atom(token: str, tokens: Iterator[str], pen: Pen) -> list[_Mark]:
    if token == "{":
        return _group(tokens, pen)
    if token in ("^", "_"):
        script = _atom(next(tokens), tokens, pen.sized(pen.size * 0.7))
        return _moved(script, 0.5, -5 if token == "^" else 3)
    if token == r"\frac":
        over, under = _atom(next(tokens), tokens, pen), _atom(next(tokens), tokens, pen)
        width = max(_width(over), _width(under)) + 4
        return [
            *_moved(over, (width - _width(over)) / 2, -9),
            _Mark(0, -3.5, width, pen),
            *_moved(under, (width - _width(under)) / 2, 9),
        ]
    if token in _GREEK:
        return [_Mark(0, 0, pen.size * 0.63, replace(pen, font="symb"), _GREEK[token])]
    text = f" {token} ".replace("-", "–") if token in "=+-" else token
    pen = pen.italic if token.isalpha() else pen
    return [_Mark(0, 0, pen.width(text) + 0.5, pen, text)]


def _width(marks: list[_Mark]) -> float:
    return max((mark.x + mark.width for mark in marks), default=0)


def _moved(marks: list[_Mark], x: float, y: float) -> list[_Mark]:
    return [replace(mark, x=mark.x + x, y=mark.y + y) for mark in marks]
