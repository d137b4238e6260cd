"""The bag of a page's numbers, each as it is written: sign, separators and percent sign too."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from parseval_tui.tasks.markdown.strict.blocks import Block
from parseval_tui.tasks.markdown.strict.numbering import with_numbering
from parseval_tui.tasks.page_detail import Numbers

# After one of these a hyphen joins a range or a name, as in 3-5 and COVID-19.
_JOINED = r"[\dA-Za-zÀ-ÖØ-öø-\u06ff%°)\]}-]"
_CURRENCY = "[$€£¥₹]"
_DIGIT = re.compile(r"\d")
_LONGEST_PREFIX = len("( $ - $ .")
_NUMBER = re.compile(
    rf"(?P<open>\( ?(?:{_CURRENCY} ?)?)?"
    rf"(?P<minus>(?:(?:(?<=[=(])|(?<== ))- |(?<!{_JOINED})-)(?:{_CURRENCY} ?)?)?"
    r"(?P<digits>(?:(?<![\w.)\]])\.)?\d++(?:[.,]\d++)*+(?:[eE][-+]?\d++)?)"
    r"(?: ?(?P<unit>[%‰]))?(?P<close> ?\))?"
)


def numbers_in(blocks: Iterable[Block]) -> Counter[str]:
    return Counter(
        _spelling(number)
        for block in blocks
        for text in (block.text, *(_closed_up(cell.text) for row in block.rows for cell in row))
        for number in _find(text.replace("\n", " "))
    )


def number_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each from its minus sign to its last digit."""
    for number in _find(text):
        yield number.start("minus" if number["minus"] else "digits"), number.end("digits")


def compare_numbers(
    gold: Sequence[Block], output: Sequence[Block], optional: Sequence[Block] = ()
) -> Numbers:
    """The numbers of `optional` blocks are neither owed nor invented.

    Nor is a list's numbering, which only one side may have written as a list.
    """
    gold, output = with_numbering(gold, output)
    owed, given = numbers_in(gold), numbers_in(output)
    missed = owed - given - _list_numbers(output, but=gold)
    invented = given - owed - numbers_in(optional) - _list_numbers([*gold, *optional], but=output)
    return Numbers((owed & given).total(), tuple(missed.elements()), tuple(invented.elements()))


def _find(text: str) -> Iterator[re.Match[str]]:
    """As `finditer`, but skipping the prose between digits at the speed of a simple pattern."""
    position = 0
    while digit := _DIGIT.search(text, position):
        number = _NUMBER.search(text, max(position, digit.start() - _LONGEST_PREFIX))
        if number is None:
            return
        position = number.end()
        yield number


def _closed_up(cell: str) -> str:
    """Tables set a minus sign apart from its digits, to line it up with those above."""
    return f"-{cell[2:]}" if cell.startswith("- ") else cell


def _list_numbers(blocks: Sequence[Block], but: Sequence[Block]) -> Counter[str]:
    own, other = (
        Counter(number for block in side for number in re.findall(r"\d+", block.mark))
        for side in (blocks, but)
    )
    return own - other


def _spelling(number: re.Match[str]) -> str:
    digits = number["digits"].lower()
    if not digits.isascii():
        digits = "".join(str(unicodedata.decimal(character, character)) for character in digits)
    zero = "0" if digits.startswith(".") else ""
    text = f"{'-' if number['minus'] else ''}{zero}{digits}{number['unit'] or ''}"
    # Accounts write a negative amount in brackets.
    return f"({text})" if number["open"] and number["close"] else text
