"""A pipeline's `rename`: its own dotted keys mapped onto the gold's."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from parseval_tui.jsonio import Json
from parseval_tui.model import Output


class _RenameError(ValueError):
    pass


def rename_keys(output: Output, rename: Mapping[str, str]) -> Output:
    """The output under the gold's names. All names on the left are the pipeline's own.

    A key below a renamed one moves with it. Two values that would get one name fail the item.
    """
    if not rename or not isinstance(output.value, dict):
        return output
    moved: dict[str, str] = {}
    try:
        value = _renamed(output.value, "", "", rename, moved)
    except _RenameError as error:
        return replace(output, value=None, error=f"cannot rename: {error}")
    return replace(
        output,
        value=value,
        abstained_fields=frozenset(_new_name(name, rename) for name in output.abstained_fields),
        evidence={_new_name(name, rename): place for name, place in output.evidence.items()},
        confidences=least_by_name(
            (moved.get(name) or _new_name(name, rename), confidence)
            for name, confidence in output.confidences.items()
        ),
    )


def least_by_name(confidences: Iterable[tuple[str, float]]) -> dict[str, float]:
    least: dict[str, float] = {}
    for name, confidence in confidences:
        least[name] = min(confidence, least.get(name, confidence))
    return least


def _new_name(name: str, rename: Mapping[str, str]) -> str:
    """The longest renamed start of a dotted name decides."""
    if name in rename:
        return rename[name]
    head, dot, last = name.rpartition(".")
    if not dot:
        return name
    parent = _new_name(head, rename)
    return f"{parent}.{last}" if parent else last  # renamed to "", a record's keys move to the top


def _renamed(
    record: dict[str, Json], old: str, new: str, rename: Mapping[str, str], moved: dict[str, str]
) -> Json:
    """One record or row, whose keys stand below the prefix `old` and end up below `new`.

    `moved` gains the new name of each.
    """
    result: dict[str, Json] = {}
    for name, value in _leaves(record, old):
        target = _new_name(name, rename)
        if new and not target.startswith(new):
            # A column stays in its row, whether it is named bare or by the table's old name.
            if "." in target and not target.startswith(old):
                raise _RenameError(f'"{name}" cannot leave its row to become "{target}"')
            target = new + target.removeprefix(old)
        moved[name] = target
        if isinstance(value, list):
            value = [
                _renamed(row, f"{name}.", f"{target}.", rename, moved)
                if isinstance(row, dict)
                else row
                for row in value
            ]
        _put(result, target.removeprefix(new), value, target)
    return result


def _leaves(record: dict[str, Json], prefix: str) -> list[tuple[str, Json]]:
    leaves = []
    for key, value in record.items():
        name = prefix + key
        if isinstance(value, dict) and value and not any(key.startswith("$") for key in value):
            leaves += _leaves(value, f"{name}.")
        else:
            leaves.append((name, value))
    return leaves


def _put(record: dict[str, Json], dotted: str, value: Json, name: str) -> None:
    """A value takes the place of an absent one, and never of another value."""
    head, dot, rest = dotted.partition(".")
    present: Json = record.get(head)
    if _is_absent(present):
        record[head] = present = {} if dot else value
    elif _is_absent(value) and not (dot and isinstance(present, dict)):
        return
    elif (dot and not isinstance(present, dict)) or (not dot and present != value):
        raise _RenameError(f'two different values would be named "{name}"')
    if dot:
        _put(present, rest, value, name)


def _is_absent(value: Json) -> bool:
    return value is None or value in ("", [], {})
