"""What a person would call the rows of a table. An address is for verdicts, and may be a hash."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from parseval_tui.jsonio import Json
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields.records import is_row

_HASH = re.compile(r"(?:^|/)[0-9a-f]{8}(?:#\d+)?(?:/|$)")
_MOST_COLUMNS = 3


def row_names(cell: Cell) -> dict[str, str]:
    """By address: the row's key, or else the few values that best tell it from the others."""
    names: dict[str, str] = {}
    shown = cell.field.rpartition(".")[2] if cell.type == "column" else ""
    siblings: defaultdict[int, dict[str, dict[str, str]]] = defaultdict(dict)
    for part in _walk(cell.parts):
        if not _HASH.search(part.address):
            names[part.address] = part.address
        elif part.address not in names:
            names[part.address] = "(empty row)"
            if values := row_values(part):
                siblings[part.address.count("/")][part.address] = values
    for rows in siblings.values():
        columns = _telling(list(rows.values()), shown)
        for address, row in rows.items():
            texts = [row[column] for column in columns if column in row] or [*row.values()][:1]
            names[address] = " · ".join(texts)
    return names


def row_values(part: Part) -> dict[str, str]:
    """By column, the plain values of the row that this part is or lies in, then of those around."""
    rows = [(part.gold, part.output), *reversed(part.rows)]
    values: dict[str, str] = {}
    for depth, row in enumerate(gold or output for gold, output in rows if is_row(gold or output)):
        values |= _plain(row, "^" * depth)
    return values


def _walk(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        yield from _walk(part.parts)


def _plain(row: Json, prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in row.items():
        if is_row(value):
            yield from _plain(value, f"{prefix}{name}.")
        elif isinstance(value, list | dict | bool) or value is None:
            continue
        elif text := " ".join(str(value).split()):
            yield f"{prefix}{name}", text


def _telling(rows: Sequence[dict[str, str]], shown: str) -> list[str]:
    """Words before figures. The column `shown` stands beside the name, so it comes last."""

    def groups(columns: Sequence[str]) -> int:
        return len({tuple(row.get(column) for column in columns) for row in rows})

    def merit(column: str) -> tuple[bool, float]:
        texts = [row[column] for row in rows if column in row]
        worded = sum(any(map(str.isalpha, text)) for text in texts)
        gain = groups([*chosen, column]) - (groups(chosen) if chosen else 0)
        return column.rpartition(".")[2] != shown, gain * (len(texts) + 3 * worded)

    chosen: list[str] = []
    columns = list(dict.fromkeys(column for row in rows for column in row))
    # Rows that are alike but for a few need no longer name.
    while len(chosen) < _MOST_COLUMNS and (not chosen or groups(chosen) < 0.8 * len(rows)):
        best = max(columns, key=merit)
        if not merit(best)[1]:
            break
        chosen.append(best)
    return chosen
