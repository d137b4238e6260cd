"""A `12.` or `12)` at the start of a line: a list's count, or a day, a rank or a clause."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from parseval_tui.tasks.markdown.strict.blocks import Block

_NUMBER = re.compile(r"(\d+)[.)]\s*$")
_FIRST_WORD = re.compile(r"\w{1,12}")
# The months of the languages that write a day with a full stop, and dates such as 1. 3. 2024.
_REST_OF_DATE = re.compile(
    r"(?:j[aä]n(?:uar|uár|ner|vār)\w*|febru\w+|m[aä]r[zts]s?|mar(?:ca|ec|ta)|apr[iíī]l\w?|m[aá][ij][as]?"
    r"|j[uúū][nl](?:a|i|ij[as]?|í)|a[uv]gust\w?|(?:sep|nov|de[cszt]+)\w{0,2}emb\w+|okt[oó]b\w+"
    r"|\w+kuuta|ledna|února|března|dubna|května|červ\w+|srpna|září|října|listopadu|prosince)\b"
    r"|(?:jan|feb|mär|mrz|apr|jun|jul|aug|sept?|okt|nov|de[cz])\.|\d{1,2}\.(?: ?\d{4}|(?!\d))",
    re.I,
)


class _Entry(NamedTuple):
    number: int
    word: str


def with_numbering(
    gold: Sequence[Block], output: Sequence[Block]
) -> tuple[list[Block], list[Block]]:
    """Each number that says something is put back into its text, on both sides.

    It stays a mark where both sides have it, or it counts a list and the other side gives the
    entry no other.
    """
    left, right = _entries(gold), _entries(output)
    own, others = _written(left), _written(right)
    lost, added = own - others, others - own
    disputed = {entry.word for entry in lost} & {entry.word for entry in added}
    telling = {entry for entry in lost + added if entry.word in disputed}
    ours, theirs = Counter(left.values()), Counter(right.values())
    telling |= _not_counting(gold, left, output) & (ours - theirs).keys()
    telling |= _not_counting(output, right, gold) & (theirs - ours).keys()
    return _restored(gold, left, telling), _restored(output, right, telling)


def _entries(blocks: Sequence[Block]) -> dict[int, _Entry]:
    entries = {}
    for place, block in enumerate(blocks):
        if block.mark and (number := _NUMBER.search(block.mark)):
            entries[place] = _Entry(int(number[1]), _first_word(block))
    return entries


def _first_word(block: Block) -> str:
    word = _FIRST_WORD.search(block.text)
    return word[0] if word else ""


def _written(entries: dict[int, _Entry]) -> Counter[_Entry]:
    """Without those of `1. 1. 1.`, which markdown counts by itself."""
    listed = list(entries.values())
    before = [None, *(entry.number for entry in listed)]
    return Counter(e for e, last in zip(listed, before, strict=False) if not e.number == last == 1)


def _not_counting(
    blocks: Sequence[Block], entries: dict[int, _Entry], other: Sequence[Block]
) -> set[_Entry]:
    """Days, and lone numbers whose line the other side has. A lost line is charged anyway."""
    numbers = {entry.number for entry in entries.values()}
    words = set(map(_first_word, other)) if entries else set()

    def is_lone(number: int) -> bool:
        return number != 1 and numbers.isdisjoint((number - 1, number + 1))

    return {
        entry
        for place, entry in entries.items()
        if _REST_OF_DATE.match(blocks[place].text)
        or (is_lone(entry.number) and entry.word in words)
    }


def _restored(
    blocks: Sequence[Block], entries: dict[int, _Entry], telling: set[_Entry]
) -> list[Block]:
    result = list(blocks)
    for place, entry in entries.items():
        block = blocks[place]
        if entry in telling and (number := _NUMBER.search(block.mark)):
            text = f"{entry.number}{number[0].strip()[-1]} {block.text}"
            result[place] = replace(block, text=text, mark=block.mark[: number.start()])
    return result
