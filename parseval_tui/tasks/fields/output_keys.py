"""The keys of outputs, which are fields too where the gold has gaps."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from parseval_tui.config.schema import FieldRule
from parseval_tui.jsonio import Json
from parseval_tui.model import KeyPath, Output
from parseval_tui.tasks.fields.records import NameClash, flatten, holds_rows, is_row, records_around
from parseval_tui.tasks.fields.shapes import Shapes


def output_keys(outputs: Iterable[Output]) -> frozenset[KeyPath]:
    found: set[KeyPath] = set()
    for output in outputs:
        if output.error is None and isinstance(output.value, dict):
            with suppress(NameClash):  # Scoring reports it.
                found.update(_paths(output.value, ()))
    return frozenset(found)


def _paths(record: dict[str, Json], tables: KeyPath) -> Iterator[KeyPath]:
    for name, value in flatten(record).items():
        yield (*tables, name)
        if type(value) is list and holds_rows(value):
            for row in filter(is_row, value):
                yield from _paths(row, (*tables, name))


def add_output_keys(
    shapes: Shapes, paths: Iterable[KeyPath], declared: Mapping[str, FieldRule]
) -> None:
    """What the gold, or a declared type, says of a name stands against what an output says."""
    types = {name: rule.type for name, rule in declared.items() if rule.type}
    # Tables first, as one output may have a lone row where another has a table.
    for *tables, name in sorted(paths, key=lambda path: (-len(path), path)):
        inner = shapes
        for table in tables:
            is_table = table in inner.tables or types.get(inner.prefix + table) == "rows"
            if not (is_table or _are_free(inner, [*records_around(table), table], types)):
                break
            inner.kinds.setdefault(table, {})
            inner = inner.table(table)
        else:
            if _are_free(inner, records_around(name), types):
                inner.kinds.setdefault(name, {})


def _are_free(shapes: Shapes, names: Iterable[str], types: Mapping[str, str]) -> bool:
    """Whether nothing has given any of them a shape yet."""
    return not any(
        set(shapes.kinds.get(name, ())) - {"empty list"}
        or name in shapes.tables
        or shapes.prefix + name in types
        for name in names
    )
