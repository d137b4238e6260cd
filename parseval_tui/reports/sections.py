"""A part of a report as plain text, for a terminal, Markdown or HTML to lay out."""

from collections.abc import Sequence
from dataclasses import dataclass

from parseval_tui.wording import aligned

ALL = 10**9


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()
    """With none it is a list: a row is one line, which is indented to go under the one before."""
    sides: str = "<"
    """`<` or `>` for each column."""
    most: int = 10
    """Of its rows that are shown."""
    notes: Sequence[str] = ()
    folded: bool = False

    def left_out(self, shown: int) -> list[str]:
        more = len(self.rows) - shown
        return [f"… and {more:,} more."] if more > 0 else []


def listing(title: str, lines: Sequence[str], most: int = 10) -> Section:
    return Section(title, [[line] for line in lines], most=most)


def items_text(items: int, is_thin: bool) -> str:
    return f"(thin) {items:,}" if is_thin else f"{items:,}"


def section_lines(section: Section) -> list[str]:
    """For a terminal, where a table's header is title enough."""
    rows = section.rows[: section.most]
    if not rows:
        return list(section.notes)
    if section.header:
        lines = aligned([section.header, *rows], section.sides)
    else:
        lines = [f"{section.title}:", *(f"  {line}" for (line,) in rows)]
    return [*lines, *section.left_out(len(rows)), *section.notes]
