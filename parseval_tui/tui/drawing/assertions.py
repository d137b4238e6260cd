"""A cell of assertions: each with its verdict, and what the output has in its place."""

import re
from collections.abc import Iterator

from parseval_tui.tasks.cells import Cell
from parseval_tui.tui.drawing.targets import block_target
from parseval_tui.tui.drawing.text import TextBlock, joined, plain, value_text, wrapped
from parseval_tui.tui.drawing.verdicts import given, is_fault, symbol

_QUOTED = re.compile(r'"(.+?)"(?= |,|$)')


def assertion_blocks(cell: Cell, width: int) -> Iterator[TextBlock]:
    for part in cell.parts:
        claim, found = value_text(part.gold), value_text(part.output)
        lines = wrapped(plain(claim), width, joined(symbol(part.verdict), " "))
        look = "bad" if is_fault(part.verdict) else "muted"
        reason = "" if cell.failed else part.reason + (": " if found else "")
        note = joined(given(part), joined((reason, look), (found, "output")), gap=" ")
        if note.plain.strip():
            lines += wrapped(note, width, "  ")
        sought = _QUOTED.search(claim)
        yield TextBlock(lines, block_target(cell, sought[1] if sought else "", None, found), part)
