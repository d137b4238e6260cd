"""The figures behind a broken rule, for whoever reviews it."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from parseval_tui.checks.rules.record import Lacking, Record
from parseval_tui.checks.rules.terms import Term
from parseval_tui.tasks.fields.types.numbers import show_number

_MOST_ENTRIES = 6
_MOST_ROWS = 3
_MOST_CHARACTERS = 60


def figures(term: Term, record: Record) -> str:
    """Such as `sum(line_items.amount) = 90, subtotal = 100`."""
    return ", ".join(dict.fromkeys(_figures(term, record)))


def _figures(term: Term, record: Record) -> Iterator[str]:
    over_list = [part for part in term.parts if part.rows and not term.rows and part.rows != "[]"]
    if term.field or (over_list and term.text.startswith(("sum", "min", "max", "len"))):
        yield f"{term.text} = {_shown(term.value(record))}"
    elif over_list and term.text.startswith("all"):
        yield from _broken_rows(over_list[0], record)
    elif over_list and term.text.startswith("unique") and term.value(record) is False:
        twice = [value for value, n in Counter(over_list[0].value(record)).items() if n > 1]
        yield f"{over_list[0].text} repeats {_shown(twice)}"
    else:
        for part in term.parts:
            yield from _figures(part, record)


def _broken_rows(answers: Term, record: Record) -> Iterator[str]:
    found = answers.value(record)
    broken = [n for n, holds in enumerate(found) if not holds] if isinstance(found, list) else []
    leaves = {leaf.text: (leaf.rows, leaf.value(record)) for leaf in _leaves(answers)}
    for row in broken[:_MOST_ROWS]:
        cells = (
            f"{text.removeprefix(f'{rows}.')} = {_shown(value[row] if rows else value)}"
            for text, (rows, value) in leaves.items()
        )
        yield f"row {row + 1} has {', '.join(cells)}"
    if len(broken) > _MOST_ROWS:
        yield f"and {len(broken) - _MOST_ROWS:,} more rows"


def _leaves(term: Term) -> Iterator[Term]:
    """The columns, and the single values beside them."""
    if term.field or (not term.rows and term.parts and term.kind == "number"):
        yield term
    elif term.rows:
        for part in term.parts:
            yield from _leaves(part)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        more = ", …" if len(value) > _MOST_ENTRIES else ""
        return f"[{', '.join(map(_shown, value[:_MOST_ENTRIES]))}{more}]"
    if value is None or isinstance(value, Lacking):
        return "null" if value is None or value.is_null else "?"
    if isinstance(value, str):
        return f'"{value[:_MOST_CHARACTERS]}"'
    text = show_number(value) if isinstance(value, Decimal) else str(value).lower()
    return text[:_MOST_CHARACTERS]
