"""A `-` or `+` that stands apart before a figure at the start of a line: a sign, or a bullet."""

import re
from collections.abc import Sequence
from dataclasses import replace

from parseval_tui.tasks.markdown.strict.blocks import Block

_FIGURE = r"(?:[$€£¥₹] ?|[A-Z]{3} )?\.?\d(?:[\d.,']| (?=\d))*+"
_UNIT = r"[%‰$€£¥₹]|°[CF]?|[A-Z]{3}|[kKmMB]|bn|mn|pp|bps?|pts?|kg|million|billion"
_STARTS_WITH_FIGURE = re.compile(_FIGURE)
_AMOUNT = re.compile(rf"{_FIGURE} ?[%‰]|{_FIGURE}(?: ?(?:{_UNIT})){{0,2}}$", re.M)
"""A percentage, or a figure that has the line to itself but for its unit."""
_SET_APART = re.compile(rf"^([-+]) (?={_AMOUNT.pattern})", re.M)
_OPPOSITE = {"-": "+", "+": "-"}


def with_signs(blocks: Sequence[Block], other: Sequence[Block]) -> list[Block]:
    """Each sign joined to its figure, also where markdown would take it for a bullet.

    Before an amount it is a sign, unless the other side has that line under a bullet like `*`.
    Before any other figure it is one only where the other side has the opposite.
    """
    marks: dict[str, set[str]] = {}
    for block in other:
        if block.mark and _STARTS_WITH_FIGURE.match(block.text):
            marks.setdefault(_first_line(block), set()).add(block.mark.strip())
    signed = []
    for block in blocks:
        if _has_sign(block, marks.get(_first_line(block), set())):
            mark = block.mark.rstrip()
            block = replace(block, text=mark[-1] + block.text, mark=mark[:-1])
        if block.kind == "text" and _SET_APART.search(block.text):
            block = replace(block, text=_SET_APART.sub(r"\1", block.text))
        signed.append(block)
    return signed


def _has_sign(block: Block, other_marks: set[str]) -> bool:
    mark = block.mark.strip()
    if mark[-1:] not in _OPPOSITE:
        return False
    if _AMOUNT.match(block.text):
        is_listed = any(len(each) == 1 and each not in "-+#>" for each in other_marks)
        return len(mark) > 1 or not is_listed
    return _OPPOSITE[mark[-1]] in other_marks and mark not in other_marks


def _first_line(block: Block) -> str:
    return block.text.partition("\n")[0].replace(" ", "")
