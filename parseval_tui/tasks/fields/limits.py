"""The sizes beyond which an output is not compared, and its item fails."""

from parseval_tui.jsonio import Json, canonical
from parseval_tui.tasks.fields.fields import Table
from parseval_tui.tasks.fields.records import Flat, flatten, is_row

MAX_CANDIDATES = 10_000_000
"""Possible pairs in one table or list. Past this, solving it would take gigabytes."""
MAX_TEXT = 1_000_000
"""Characters in one value. Comparing a text takes about 80 times its size in memory."""


class OutputTooLarge(Exception):
    """`field` is the table or list that is too long. It is None for a single text."""

    def __init__(self, excess: str, field: str | None = None) -> None:
        super().__init__(f"too large to score: {excess}")
        self.field = field


def are_too_many(candidates: int) -> bool:
    return candidates > MAX_CANDIDATES


def check_pairs(name: str, candidates: int) -> None:
    if are_too_many(candidates):
        raise OutputTooLarge(
            f'"{name}" can be paired with its gold in over {MAX_CANDIDATES:,} ways. '
            'Give a table a `key`, or a list order = "sequence".',
            name,
        )


def check_loop(name: str, golds: int, outputs: int) -> None:
    """For a table or list with too many possible pairs."""
    if outputs > 2 * golds:
        excess = f'"{name}" has {outputs:,} entries where the gold has {golds:,}, as if it looped'
        raise OutputTooLarge(excess, name)


def check_texts(record: Table, gold: Flat, output: Flat) -> None:
    """Keys that are not scored, such as an embedded image, may be of any length."""
    if len(canonical(output)) <= MAX_TEXT:
        return
    length, name = _longest_scored(record, output)
    if length > max(MAX_TEXT, 2 * _longest(gold)):
        excess = f'"{name}" has a text of {length:,} characters, where the limit is {MAX_TEXT:,}'
        raise OutputTooLarge(excess)


def _longest_scored(table: Table, record: Flat) -> tuple[int, str]:
    longest = 0, ""
    for name, value in flatten(record, table.leaves).items():
        column = table.columns.get(name)
        if column and column.table and type(value) is list:
            for row in value:
                if is_row(row):
                    longest = max(longest, _longest_scored(column.table, row))
                else:
                    longest = max(longest, (_longest(row), column.name))
        elif column or name in table.groups:
            longest = max(longest, (_longest(value), table.prefix + name))
    return longest


def _longest(value: Json) -> int:
    if type(value) is dict:
        return _longest(list(value.values()))
    if type(value) is list:
        return max(map(_longest, value), default=0)
    return len(value) if type(value) is str else 0
