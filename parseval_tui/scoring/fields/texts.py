"""Text: its normal form, and how similar two unequal texts are."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

MOST_SIMILAR = 0.9

# NFKC would turn 10² into 102 and 1½ into 11⁄2, so these characters are kept as they are.
_RAISED_OR_FRACTION = re.compile("([²³¹⁰⁴-⁻₀-₋¼-¾⅐-⅟])")
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002fa1f"
# `\w` leaves out the vowel signs and points of Indic scripts, Thai, Hebrew and Arabic.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0e4e"
_WORD = re.compile(rf"[{_CJK}]|(?:[^\W_{_CJK}]|[{_MARKS}])+(?:'[^\W_{_CJK}]+)*")
_NUMBER = re.compile(r"(?:(?<![\w.,])-[$€£¥₹]?)?(?:(?<!\w)\.)?\d+(?:[.,]\d+)*[²³¹⁰⁴-⁻₀-₋¼-¾⅐-⅟]*")
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nor|neither|nothing|nobody|nowhere|cannot|without|dont)\b(?!\.? ?\d)"
    r"|\b(?:not|never|without)\b|n't\b"
)
_PUNCTUATION_OR_NUMBER = re.compile(rf"({_NUMBER.pattern}(?:[-/:]\d+)* ?%?)|[^\w\s]|_")
_PLAIN_MARKS = str.maketrans("’‘−–", "''--")


def normalise(text: str, ignore_case: bool = False, ignore_punctuation: bool = False) -> str:
    if not text.isascii():
        pieces = _RAISED_OR_FRACTION.split(text)
        pieces[::2] = [unicodedata.normalize("NFKC", piece) for piece in pieces[::2]]
        text = "".join(pieces)
    if ignore_case:
        text = text.casefold()
    if ignore_punctuation:
        # A text that is nothing but punctuation keeps it, or it would equal any other such text.
        bare = _PUNCTUATION_OR_NUMBER.sub(_unless_punctuation, text.translate(_PLAIN_MARKS))
        text = bare if bare.strip() else text
    return " ".join(text.split())


def _unless_punctuation(match: re.Match[str]) -> str:
    """Signs and decimal points are part of a number, and symbols such as € are no punctuation."""
    if match[1] or not unicodedata.category(match[0]).startswith("P"):
        return match[0]
    return "" if match[0] in ".'" else " "


class _Words(NamedTuple):
    bag: frozenset[tuple[str, int]]
    """Each word with the number of its occurrence, so that a set holds repeats."""
    numbers: list[str]
    negated: bool


@lru_cache(maxsize=1 << 13)
def _words(text: str) -> _Words:
    text = normalise(text, ignore_case=True).translate(_PLAIN_MARKS)
    counts = Counter(_WORD.findall(text))
    bag = frozenset((word, nth) for word, times in counts.items() for nth in range(times))
    return _Words(bag, sorted(_NUMBER.findall(text)), _NEGATION.search(text) is not None)


def similarity(gold: str, output: str, threshold: float) -> float:
    """The F1 of two unequal texts' words, or 0 where they cannot mean the same."""
    left, right = _words(gold), _words(output)
    shared = len(left.bag & right.bag)
    if not shared or left.numbers != right.numbers or left.negated != right.negated:
        return 0.0
    f1 = min(2 * shared / (len(left.bag) + len(right.bag)), MOST_SIMILAR)
    return f1 if f1 >= threshold else 0.0


def conflict(gold: str, output: str) -> str | None:
    """Why two texts earn nothing however many words they share."""
    left, right = _words(gold), _words(output)
    if not left.bag & right.bag:
        return None
    if left.negated != right.negated:
        return "only one side is negated"
    return "the numbers differ" if left.numbers != right.numbers else None
