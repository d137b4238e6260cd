"""Text: its normal form, and how similar two unequal texts are."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache

from parseval_tui.tasks.fields.types.data_type import DataType

TEXT = DataType(noun="a text", difference="different text", is_prose=True)

MOST_SIMILAR = 0.9

# NFKC would turn 10² into 102 and 1½ into 11⁄2, so beside a digit these stay as they are.
_RAISED = "[²³¹⁰⁴-⁻₀-₋¼-¾⅐-⅟]"
_RAISED_IN_NUMBER = re.compile(rf"((?<=\d){_RAISED}+|(?<!{_RAISED}){_RAISED}+(?=\d))")
_CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002fa1f"
# `\w` leaves out the vowel signs and points of Indic scripts, Thai, Hebrew and Arabic.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0e4e"
_WORD = re.compile(rf"[{_CJK}]|(?:[^\W_{_CJK}]|[{_MARKS}])+(?:'[^\W_{_CJK}]+)*")
_NUMBER = re.compile(rf"(?:(?<!\w)-[$€£¥₹]?)?(?:(?<!\w)\.)?\d+(?:[.,]\d+)*{_RAISED}*")
# In `No. 12`, `No: A-12` and `Co. No. (4585-T)`, the word stands for "number".
_NUMBER_FOLLOWS = r"(?:\s*+[.:#°])++\s*+[^\s\d]{0,6}\d|\s*+\d"
_NEGATION = re.compile(
    rf"\bno\b(?!{_NUMBER_FOLLOWS})"
    r"|\b(?:none|nor|neither|nothing|nobody|nowhere|cannot|dont)\b(?!\.? ?\d)"
    r"|\b(?:not|never|without)\b|n't\b"
)
_PUNCTUATION_OR_NUMBER = re.compile(rf"({_NUMBER.pattern}(?:[-/:]\d+)* ?%?)|[^\w\s]|_")
_GAP_OR_SPACE = re.compile(r"(?<=\d)( ?[.,'’٫٬]? ?)(?=\d)| ")
_PLAIN_MARKS = str.maketrans("’‘−–", "''--")


def normalise(
    text: str,
    ignore_case: bool = False,
    ignore_punctuation: bool = False,
    ignore_spacing: bool = False,
) -> str:
    if not text.isascii():
        pieces = _RAISED_IN_NUMBER.split(text)
        pieces[::2] = [unicodedata.normalize("NFKC", piece) for piece in pieces[::2]]
        text = "".join(pieces)
    if ignore_case:
        text = text.casefold()
    if ignore_punctuation:
        # A text that is nothing but punctuation keeps it, or it would equal any other such text.
        bare = _PUNCTUATION_OR_NUMBER.sub(_unless_punctuation, text.translate(_PLAIN_MARKS))
        text = bare if bare.strip() else text
    return without_spacing(text) if ignore_spacing else " ".join(text.split())


def without_spacing(text: str) -> str:
    """A space stays where two numbers would run into one: `1 2`, `1, 5` and `1. 5`."""
    return _GAP_OR_SPACE.sub(_between_numbers, " ".join(text.split()))


def _between_numbers(match: re.Match[str]) -> str:
    gap = match[1] or ""
    return ", " if "," in gap and " " in gap else gap


def _unless_punctuation(match: re.Match[str]) -> str:
    """Signs and decimal points are part of a number, and symbols such as € are no punctuation."""
    if match[1] or not unicodedata.category(match[0]).startswith("P"):
        return match[0]
    return "" if match[0] in ".'" else " "


def similarity(gold: str, output: str, threshold: float) -> float:
    """The F1 of two unequal texts' words, or 0 where they cannot mean the same."""
    if _numbers(gold) != _numbers(output):
        return 0.0
    left, right = _bag(gold), _bag(output)
    shared = len(left & right)
    f1 = min(2 * shared / (len(left) + len(right)), MOST_SIMILAR) if shared else 0.0
    return f1 if f1 >= threshold and _is_negated(gold) == _is_negated(output) else 0.0


def conflict(gold: str, output: str) -> str | None:
    """Why two texts earn nothing however many words they share."""
    if not _bag(gold) & _bag(output):
        return None
    # Numbers come first, since a `No.` whose number was lost reads as a negation.
    if _numbers(gold) != _numbers(output):
        return "the numbers differ"
    return "only one side is negated" if _is_negated(gold) != _is_negated(output) else None


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return normalise(text, ignore_case=True).translate(_PLAIN_MARKS)


@lru_cache(maxsize=1 << 13)
def _numbers(text: str) -> list[str]:
    return sorted(_NUMBER.findall(_folded(text)))


@lru_cache(maxsize=1 << 13)
def _bag(text: str) -> frozenset[Hashable]:
    """The words, and each repeat of one with its number, so that a set holds repeats."""
    words = _WORD.findall(_folded(text))
    bag = frozenset(words)
    if len(bag) == len(words):
        return bag
    return bag | {(word, nth) for word, times in Counter(words).items() for nth in range(1, times)}


@lru_cache(maxsize=1 << 13)
def _is_negated(text: str) -> bool:
    return _NEGATION.search(_folded(text)) is not None
