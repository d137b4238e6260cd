"""An item's fields, a line each."""

from rich.text import Text

from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields.records import is_marker, is_row
from parseval_tui.tui.drawing.text import fitted, joined, plain, shortened, spread, value_text
from parseval_tui.wording import NOTHING

_LONGEST = 300


def field_line(
    mark: Text, name: str, names: int, value: Text, width: int, note: Text | None = None
) -> Text:
    """`names` is the width of the item's longest field name."""
    room = min(names, max(width * 4 // 9, 8))
    left = joined(mark, fitted(plain(shortened(name, room), "muted"), room), value, gap=" ")
    return spread(left, note or Text(), width)


def summary(value: Json) -> Text:
    """Any value in a few words."""
    if is_marker(value):
        return plain("(no answer)", "muted")
    if isinstance(value, list) and any(map(is_row, value)):
        return plain(size_of(value))
    text = "; ".join(map(value_text, value)) if isinstance(value, list) else value_text(value)
    return plain(" ".join(text[:_LONGEST].split())) if text.strip() else plain(NOTHING, "muted")


def size_of(entries: list[Json]) -> str:
    one, many = ("row", "rows") if any(map(is_row, entries)) else ("entry", "entries")
    return f"{len(entries):,} {one if len(entries) == 1 else many}"
