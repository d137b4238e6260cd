"""Changes values inside JSON text. All that keeps its value keeps its spelling."""

import json
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import NamedTuple

from parseval_tui.jsonio import Json, canonical, dumps, loads

_SCANNER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_BETWEEN = re.compile(r"[\s,:\ufeff]*")
_FENCE = re.compile(r"\s*```[\w-]*")
_WIDE = re.compile(r"[^\x00-\x7e]")


class Span(NamedTuple):
    """Where a value stands in a text."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class JsonStyle:
    """How a file spells what is new to it."""

    colon: str
    comma: str
    is_ascii: bool

    @classmethod
    def of(cls, text: str, *, is_ascii: bool = False) -> "JsonStyle":
        is_tight = '":' in text and '": ' not in text
        is_ascii = is_ascii or (text.isascii() and "\\u" in text)
        return cls(":", ",", is_ascii) if is_tight else cls(": ", ", ", is_ascii)

    def spelled(self, value: Json) -> str:
        if isinstance(value, dict):
            return "{" + self.comma.join(self.member(*pair) for pair in value.items()) + "}"
        if isinstance(value, list):
            return "[" + self.comma.join(map(self.spelled, value)) + "]"
        text = dumps(value)
        return _WIDE.sub(lambda wide: json.dumps(wide[0])[1:-1], text) if self.is_ascii else text

    def member(self, key: str, value: Json) -> str:
        return f"{self.spelled(key)}{self.colon}{self.spelled(value)}"


def values_in(text: str) -> list[Span]:
    """Those that stand one after another, perhaps in a code fence."""
    fence = _FENCE.match(text)
    return _values_from(text, fence.end() if fence else 0)


def inside(text: str, span: Span) -> list[Span]:
    """The entries of a list; of an object, its keys and values in turn."""
    return _values_from(text, span.start + 1)


def _values_from(text: str, position: int) -> list[Span]:
    spans: list[Span] = []
    while True:
        gap = _BETWEEN.match(text, position)
        start = gap.end() if gap else position
        if start == len(text) or text[start] in "]}`":
            return spans
        position = _SCANNER.raw_decode(text, start)[1]
        spans.append(Span(start, position))


def with_value(text: str, new: Json, style: JsonStyle) -> str:
    """Of a text that holds one value, with padding or a fence around it or not."""
    span = values_in(text)[0]
    return text[: span.start] + respelled(span.of(text), new, style) + text[span.end :]


def respelled(text: str, new: Json, style: JsonStyle) -> str:
    """The text of one value, changed as little as it takes to be `new`."""
    old = loads(text)
    if canonical(old) == canonical(new):
        return text
    if type(old) is not type(new) or not isinstance(old, dict | list) or not (old and new):
        return style.spelled(new)
    spans = inside(text, Span(0, len(text)))
    if isinstance(old, list):
        return _joined(text, spans, _entries(text, spans, new, style), style)
    members, pieces = [], []
    for key, value in zip(spans[::2], spans[1::2], strict=True):
        members.append(Span(key.start, value.end))
        if (name := loads(key.of(text))) in new:
            changed = respelled(value.of(text), new[name], style)
            pieces.append(text[key.start : value.start] + changed)
    pieces += [style.member(name, value) for name, value in new.items() if name not in old]
    return _joined(text, members, pieces, style)


def _entries(text: str, spans: list[Span], new: list[Json], style: JsonStyle) -> list[str]:
    old = [span.of(text) for span in spans]
    if len(old) == len(new):
        return [respelled(entry, value, style) for entry, value in zip(old, new, strict=True)]
    contents = [canonical(loads(entry)) for entry in old], list(map(canonical, new))
    pieces = []
    for _, start, end, first, last in SequenceMatcher(None, *contents, False).get_opcodes():
        for entry, value in zip_longest(old[start:end][: last - first], new[first:last]):
            pieces.append(respelled(entry, value, style) if entry else style.spelled(value))
    return pieces


def _joined(text: str, spans: list[Span], pieces: list[str], style: JsonStyle) -> str:
    """With the brackets and separators that the old entries had."""
    opening, closing = text[: spans[0].start], text[spans[-1].end :]
    gaps = [text[one.end : other.start] for one, other in pairwise(spans)]
    padding = opening[1:]
    first_gap = f",{padding}" if padding else style.comma
    usual = gaps[-1] if gaps else first_gap
    gaps = ["", *gaps, *[usual] * len(pieces)]
    body = "".join(gap + piece for gap, piece in zip(gaps, pieces, strict=False))
    return opening + body + closing
