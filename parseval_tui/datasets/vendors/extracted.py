"""What the vendors' readers give: records whose values know their confidence and place."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypeAlias

from parseval_tui.jsonio import Json, canonical

Tree: TypeAlias = Any
"""JSON in which any value may be an `Extracted`."""


class FailedReplyError(Exception):
    """The reply says that the call failed, or holds only part of the result."""

    def __init__(self, error: Json) -> None:
        """Takes a text, or the reply's own error object."""
        super().__init__(message_of(error))


@dataclass(frozen=True, slots=True)
class Extracted:
    value: Json
    confidence: Decimal | None = None
    """From 0 to 1."""
    page: int | None = None
    box: list[Decimal] | None = None
    """In shares of the page."""


@dataclass(frozen=True, slots=True, kw_only=True)
class VendorFormat:
    fits: Callable[[dict[str, Json]], bool]
    """Whether `init` should take a reply for one of these."""
    record: Callable[[Json], Tree]
    text: Callable[[Json], str] | None = None
    """For the tasks on pages. Left out, the record must have one value, which is the text."""
    id_key: str | None = None
    """The key that holds the id, in a format whose replies have one."""
    id_of: Callable[[Json], Json] | None = None
    """Finds the id, where it does not simply stand under a key."""
    labels: Callable[[Json], Tree] | None = None
    """What people entered, where a reply has that beside a model's output."""
    has_output: Callable[[Json], bool] = lambda _: True


def box_around(xs: Sequence[Json], ys: Sequence[Json], width: Json, height: Json) -> Json:
    """As shares of a page of this size, in whichever unit. None unless all of it is known."""
    if not (xs and ys and width and height):
        return None
    edges = zip((min(xs), min(ys), max(xs), max(ys)), (width, height) * 2, strict=True)
    return [round(min(max(Decimal(at) / size, Decimal(0)), Decimal(1)), 5) for at, size in edges]


def box_at(left: Json, top: Json, width: Json, height: Json, page_size: int = 1) -> Json:
    return box_around((left, left + width), (top, top + height), page_size, page_size)


def gathered(pairs: Iterable[tuple[str, Tree]]) -> dict[str, Tree]:
    """A record from names that may repeat, as they do in a reply with several documents.

    Rows are joined, and values that differ all stay, as a list: nothing here chooses among them.
    """
    by_name: defaultdict[str, list[Tree]] = defaultdict(list)
    for name, value in pairs:
        if not isinstance(name, str):
            raise TypeError("a field has no name")
        by_name[name].append(value)
    return {name: _joined(values) for name, values in by_name.items()}


def merged(records: Iterable[dict[str, Tree]]) -> dict[str, Tree]:
    return gathered(pair for record in records for pair in record.items())


def _joined(values: list[Tree]) -> Tree:
    values = [value for value in values if plain(value) not in (None, "")] or values[:1]
    if len(values) == 1:
        return values[0]
    if all(isinstance(value, dict) for value in values):
        return merged(values)
    is_single = not any(isinstance(plain(value), list) for value in values)
    if is_single and len({canonical(plain(value)) for value in values}) == 1:
        if isinstance(values[0], Extracted):
            return replace(values[0], confidence=_least(values))
        return values[0]
    return [each for value in values for each in (value if isinstance(value, list) else [value])]


def _least(values: Iterable[Tree]) -> Decimal | None:
    known = (value.confidence for value in values if isinstance(value, Extracted))
    return min((confidence for confidence in known if confidence is not None), default=None)


def plain(tree: Tree) -> Json:
    if isinstance(tree, Extracted):
        return plain(tree.value)
    if isinstance(tree, dict):
        return {key: plain(value) for key, value in tree.items()}
    return [plain(value) for value in tree] if isinstance(tree, list) else tree


def notes_of(tree: Tree) -> dict[str, Json]:
    """A line's `confidence` and `evidence`. A column has its least confidence, and no one place."""
    found: defaultdict[str, list[Extracted]] = defaultdict(list)
    repeated = set()

    def walk(value: Tree, name: str, in_list: bool) -> None:
        if isinstance(value, Extracted):
            found[name].append(value)
            repeated.update([name] if in_list else [])
            walk(value.value, name, in_list)
        elif isinstance(value, dict):
            for key, inner in value.items():
                walk(inner, f"{name}.{key}" if name else key, in_list)
        elif isinstance(value, list):
            for entry in value:
                walk(entry, name, True)

    walk(tree, "", False)
    least = {name: _least(values) for name, values in found.items()}
    return {
        "confidence": {name: value for name, value in least.items() if value is not None},
        "evidence": {
            name: {"page": first.page, "box": first.box}
            for name, (first, *_) in found.items()
            if name not in repeated and (first.page or first.box)
        },
    }


def confidence_of(raw: Json, scale: int = 1) -> Decimal | None:
    return None if raw is None else Decimal(raw) / scale


def message_of(error: Json) -> str:
    """The innermost message of an error object. A text is its own message."""
    while isinstance(error, dict) and (inner := error.get("error") or error.get("message")):
        error = inner
    return str(error)
