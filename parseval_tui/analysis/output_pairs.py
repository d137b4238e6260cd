"""What two sides gave for one item, to be read side by side whatever the scores say."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.arguments import check_choice
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.jsonio import Json, canonical, dumps
from parseval_tui.model import Output


@dataclass(frozen=True, slots=True)
class OutputPair:
    id: str
    a: tuple[str, ...]
    b: tuple[str, ...]
    """The lines of a page, or a line for each value of a record."""
    file: Path | None
    page: int | None


def differing_ids(a: Evaluation, b: Evaluation) -> Iterator[str]:
    """The order of keys is no difference."""
    for id, case in a.cases.items():
        if id in b.cases and _content(case.output) != _content(b.cases[id].output):
            yield id


def output_pair(a: Evaluation, b: Evaluation, id: str) -> OutputPair:
    check_choice("item", id, a.workspace.items)
    for side in (a, b):
        if id not in side.cases:
            cause = f'"{side.pipeline}" has no output for item "{id}"'
            raise InputError(cause, "Name an item that both sides have.")
    item = a.workspace.items[id]
    first, second = (tuple(_lines(side.cases[id].output)) for side in (a, b))
    return OutputPair(id, first, second, item.file, item.page)


def _content(output: Output) -> object:
    return canonical(output.value), output.error, output.abstained


def _lines(output: Output) -> Iterator[str]:
    if output.error is not None or output.abstained:
        yield "(abstained)" if output.abstained else f"(failed: {output.error})"
    if isinstance(output.value, str):
        yield from output.value.split("\n")
    elif output.value is not None:
        yield from _values("", output.value)


def _values(name: str, value: Json) -> Iterator[str]:
    """Entries have no numbers, as one more of them would then change all that follow."""
    if isinstance(value, dict) and value:
        for key in sorted(value):
            yield from _values(f"{name}.{key}" if name else key, value[key])
    elif isinstance(value, list) and value:
        for entry in value:
            yield from _values(f"{name}[]", entry)
    else:
        yield f"{name}: {dumps(value)}"
