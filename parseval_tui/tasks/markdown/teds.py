"""TEDS, PubTabNet's tree edit distance similarity of two tables: exact, and vectorised.

The recurrence is Zhang and Shasha's, written as a gain: deleting every node of one tree and
inserting every node of the other costs n + m, and each pair of nodes kept saves 2 less the cost
of renaming. Inserting and deleting then gain nothing, so one row of the recurrence is a running
maximum, which numpy takes for all the inner nodes of the second tree at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from parseval_tui.tasks.markdown.limits import MAX_NODE_PAIRS, check_pairs

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    _Floats = NDArray[np.float64]
    _Indices = NDArray[np.intp]

_BATCH_FLOATS = 100_000


class Node(NamedTuple):
    tag: str
    first: int
    """The place of its first descendant in post-order; its own place if it has none."""
    content: Sequence[str] = ""
    """A cell's characters, where a tag inside the cell is one entry."""
    colspan: int = 1
    rowspan: int = 1


@dataclass(frozen=True, slots=True)
class TableTree:
    nodes: tuple[Node, ...]
    """In post-order, so the table itself is last."""
    elements: int
    """TEDS's denominator: the elements below the table, those inside cells too."""


class _Columns(NamedTuple):
    """The descendants of some inner nodes side by side, each run after an empty column."""

    inner: Sequence[int]
    nodes: "_Indices"
    before: "_Indices"
    """For each column, the one before its node's subtree."""
    floors: "_Floats"
    """A run's floor is above any gain of earlier runs, so a running maximum does not leak."""
    ends: "_Indices"


def teds(gold: TableTree, output: TableTree) -> float:
    """1 for equal tables. It can fall below 0, as PubTabNet's does."""
    if gold.nodes == output.nodes:
        return 1.0
    return 1 - tree_distance(gold.nodes, output.nodes) / max(gold.elements, output.elements, 1)


def tree_distance(gold: Sequence[Node], output: Sequence[Node]) -> float:
    check_pairs(len(gold), len(output), MAX_NODE_PAIRS, "table cells and rows")
    # Each node is visited once for each of its ancestors: two in a plain table.
    check_pairs(_visits(gold), _visits(output), 9 * MAX_NODE_PAIRS, "nested table elements")
    # Python loops over the first tree and numpy over the second.
    one, other = sorted((gold, output), key=len)
    gains = _rename_gains(one, other)
    rows: list[int] = []
    nested: list[int] = []
    for place in _inner(one):
        is_flat = all(one[i].first == i for i in range(one[place].first, place))
        (rows if is_flat else nested).append(place)
    if inner := _inner(other):
        columns = _columns(other, inner)
        _add_flat_forests(gains, one, rows, columns)
        for place in nested:
            gains[place, inner] += _forest(gains, one, place, columns)
    # The roots are both tables, so they are always worth pairing.
    below = _forest(gains, one, len(one) - 1, _columns(other, [len(other) - 1]))
    return len(one) + len(other) - 2 - float(below[0])


def _inner(tree: Sequence[Node]) -> list[int]:
    """The nodes below the root that have children."""
    return [place for place, node in enumerate(tree[:-1]) if node.first < place]


def _add_flat_forests(
    gains: "_Floats", tree: Sequence[Node], places: Sequence[int], columns: _Columns
) -> None:
    """The recurrence for nodes whose children are all leaves, many of them in one array."""
    import numpy as np

    by_width: dict[int, list[int]] = {}
    for place in places:
        by_width.setdefault(place - tree[place].first, []).append(place)
    size = _BATCH_FLOATS // len(columns.nodes) + 1
    for width, alike in by_width.items():
        for start in range(0, len(alike), size):
            batch = np.array(alike[start : start + size])
            rows = np.tile(columns.floors, (len(batch), 1))
            for back in range(width, 0, -1):
                paired = rows.take(columns.before, axis=1)
                paired += gains[batch - back].take(columns.nodes, axis=1)
                rows = np.maximum.accumulate(np.maximum(paired, rows, out=paired), axis=1)
            gains[batch[:, None], columns.inner] += (rows - columns.floors)[:, columns.ends]


def _forest(gains: "_Floats", tree: Sequence[Node], place: int, columns: _Columns) -> "_Floats":
    """What pairing one node's descendants with those of each of the columns' nodes gains."""
    import numpy as np

    descendants = range(tree[place].first, place)
    needed = {tree[i].first for i in descendants if tree[i].first < i}
    saved = {}
    row = columns.floors
    for i in descendants:
        if i in needed:
            saved[i] = row
        first = tree[i].first
        paired = (row if first == i else saved[first]).take(columns.before)
        paired += gains[i].take(columns.nodes)
        row = np.maximum.accumulate(np.maximum(paired, row, out=paired), out=paired)
    return (row - columns.floors)[columns.ends]


def _visits(nodes: Sequence[Node]) -> int:
    return sum(place - node.first for place, node in enumerate(nodes))


def _rename_gains(one: Sequence[Node], other: Sequence[Node]) -> "_Floats":
    """2 less the rename cost of each pair of nodes, and a last column of zeros."""
    import numpy as np

    gains: _Floats = cdist(
        [node.content for node in one],
        [*(node.content for node in other), ""],
        scorer=Levenshtein.normalized_distance,
        dtype=np.float64,
    )
    labels: dict[tuple[str, int, int], int] = {}
    left, right = (
        np.array([labels.setdefault((n.tag, n.colspan, n.rowspan), len(labels)) for n in tree])
        for tree in (one, other)
    )
    gains[:, :-1][left[:, None] != right] = 1
    np.subtract(2, gains, out=gains)
    gains[:, -1] = 0
    return gains


def _columns(tree: Sequence[Node], inner: Sequence[int]) -> _Columns:
    import numpy as np

    nodes: list[int] = []
    before: list[int] = []
    floors: list[int] = []
    ends = []
    for place in inner:
        start, first = len(nodes), tree[place].first
        nodes += [len(tree), *range(first, place)]
        before += [start, *(start + node.first - first for node in tree[first:place])]
        floors += [2 * start] * (place - first + 1)
        ends.append(len(nodes) - 1)
    return _Columns(
        inner,
        np.array(nodes, np.intp),
        np.array(before, np.intp),
        np.array(floors, np.float64),
        np.array(ends, np.intp),
    )
