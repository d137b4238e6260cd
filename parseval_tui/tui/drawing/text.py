"""The small pieces that every pane is drawn from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from parseval_tui.jsonio import Json, dumps
from parseval_tui.pages.target import Target
from parseval_tui.tasks.cells import Part
from parseval_tui.textio import visible
from parseval_tui.wording import score_text

LOOKS = (
    *("good", "bad", "doubt", "muted", "faint", "strong", "accent", "heading", "gold", "output"),
    *("lost", "added", "figure", "ship", "no-ship", "undecided", "chosen"),
    *("cursor", "resting-cursor"),
)
"""console.tcss gives each its colours."""

HOLDS_LOOKS = {True: "good", False: "bad", None: "doubt"}

TIER_LOOKS = {"gate": "strong", "noise": "muted"}
_WRAPPER = Console()
_CHUNK = 2000
Hints = tuple[tuple[str, str], ...]


def plain(text: str, look: str = "") -> Text:
    """Any text as one line, with nothing in it taken for markup or a control sequence."""
    return Text(visible(text), look)


def joined(*pieces: Text | str | tuple[str, str], gap: str = "") -> Text:
    """A pair is a text and its look. Empty pieces are left out."""
    line = Text()
    for piece in pieces:
        text, look = piece if isinstance(piece, tuple) else (piece, "")
        if text:
            line.append(gap if line else "")
            if isinstance(text, Text):
                line.append_text(text)
            else:
                line.append(visible(text), look or None)
    return line


def value_text(value: Json) -> str:
    return value if isinstance(value, str) else "" if value is None else dumps(value)


def fitted(text: Text | str, width: int, *, right: bool = False) -> Text:
    """Exactly this wide."""
    text = plain(text) if isinstance(text, str) else text.copy()
    if width <= 0:
        return Text()
    text.truncate(width, overflow="ellipsis")
    gap = " " * (width - text.cell_len)
    return Text.assemble(gap, text) if right else Text.assemble(text, gap)


def shortened(name: str, width: int) -> str:
    """Cut in the middle, as ids and dotted names differ at either end."""
    name = visible(name)
    if cell_len(name) <= width or width < 8:
        return name
    head = (width - 1) // 3
    return f"{name[:head]}…{name[head + 1 - width :]}"


def spread(left: Text, right: Text, width: int) -> Text:
    """At the two ends of a line. The left one gives way."""
    if not right or right.cell_len + 8 > width:
        return fitted(left, width)
    return Text.assemble(fitted(left, width - right.cell_len - 1), " ", right)


def wrapped(text: Text | str, width: int, lead: Text | str = "") -> list[Text]:
    """With `lead` before the first line, and the others indented as far."""
    text = Text(visible(text, keep_newlines=True)) if isinstance(text, str) else text
    lead = plain(lead) if isinstance(lead, str) else lead
    room = max(width - lead.cell_len, 4 if lead else 1)
    fits = text.cell_len <= room and "\n" not in text.plain
    lines = [text] if fits else list(text.wrap(_WRAPPER, room, overflow="fold"))
    indent = " " * lead.cell_len
    return [Text.assemble(indent if n else lead, line) for n, line in enumerate(lines)]


def indented(lines: Iterable[Text]) -> list[Text]:
    return [Text.assemble(" ", line) for line in lines]


def in_view(cursor: int, at_once: int, count: int) -> range:
    """The columns to show: the first ones, or else those that end at the cursor."""
    first = max(cursor + 1 - at_once, 0)
    return range(first, min(first + at_once, count))


def side_by_side(left: Sequence[Text], right: Sequence[Text], half: int) -> list[Text]:
    def line(lines: Sequence[Text], n: int) -> Text:
        return fitted(lines[n] if n < len(lines) else Text(), half)

    height = max(len(left), len(right))
    return [Text.assemble(line(left, n), (" │ ", "faint"), line(right, n)) for n in range(height)]


def rule(title: Text | str, width: int, note: Text | str = "") -> Text:
    """A pane's heading."""
    title = plain(title, "heading") if isinstance(title, str) else title
    tail = joined(" ", (note, "muted") if isinstance(note, str) else note, " ") if note else Text()
    if title.cell_len + tail.cell_len + 4 > width and tail.cell_len > width // 2:
        tail = Text()
    title = fitted(title, min(title.cell_len, width - tail.cell_len - 3))
    line = "─" * max(width - title.cell_len - tail.cell_len - 3, 0)
    return Text.assemble(("─ ", "faint"), title, " ", (line, "faint"), tail)


def score_look(score: float | None) -> str:
    if score is None:
        return "muted"
    return "good" if score >= 0.98 else "doubt" if score >= 0.8 else "bad"


def score(value: float | None) -> Text:
    return Text(score_text(value).rjust(5), score_look(value))


def bar(share: float | None, width: int, look: str = "") -> Text:
    """Full only at 1, so that a single wrong cell shows."""
    if share is None:
        return Text(" " * width)
    halves = 2 * width if share > 1 - 1e-12 else int(max(share, 0) * 2 * width)
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    return Text.assemble(
        (filled, look or score_look(share)), ("┈" * (width - len(filled)), "faint")
    )


def widest(texts: Iterable[str], least: int = 0) -> int:
    return max(least, max((cell_len(visible(text)) for text in texts), default=0))


def shared_out(needs: Sequence[int], room: int) -> list[int]:
    """Widths for columns: narrow ones get what they need, and wide ones share the rest."""
    widths = list(needs)
    for done, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        widths[index] = max(min(needs[index], room // (len(needs) - done)), 1)
        room -= widths[index]
    return widths


@dataclass(frozen=True, slots=True)
class TextBlock:
    lines: Sequence[Text]
    target: Target | None = None
    """Its place on the page. The cursor stops only on blocks that have one."""
    part: Part | None = None
    """What a verdict is about while the cursor is here."""
    heading: Sequence[Text] = ()
    """Lines from further up that stay in view while this block is at the top."""
    is_opening: bool = False
    """The first such block is scrolled to when the pane opens."""


Drawing: TypeAlias = Callable[[int], Iterable[TextBlock]]
"""Given the width."""


def paragraphs(text: str, width: int) -> Iterator[TextBlock]:
    for line in text.splitlines() if "\r\n" in text else text.split("\n"):
        for start in range(0, len(line) or 1, _CHUNK):
            yield TextBlock(wrapped(line[start : start + _CHUNK], width))


@lru_cache(maxsize=32)
def hints_line(hints: Hints, always: Hints, width: int) -> Text:
    """Those of `hints` that fit beside `always`, which ends the line."""
    last, line = joined(*(_hint(*each) for each in always)), Text()
    for hint in (_hint(*each) for each in hints):
        if line.cell_len + hint.cell_len + last.cell_len < width:
            line.append(hint)
    return spread(line, last, width)


def _hint(key: str, word: str) -> Text:
    return joined(" ", (key, "accent"), f" {word} ") if key else Text()
