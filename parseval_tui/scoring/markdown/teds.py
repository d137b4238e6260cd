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

from parseval_tui.scoring.markdown.limits import MAX_NODE_PAIRS, check_pairs

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Node(NamedTuple):
    tag: str
    first: int
    """The place of its first descendant in post-order; its own place if it has none."""
    content: Sequence[str] = ""
    """A cell's characters, where a tag inside the cell is one entry."""
    colspan: int = 1
    rowspan: int = 1


@dataclass(frozen=True, slots=True)
class Tree:
    nodes: tuple[Node, ...]
    """In post-order, so the table itself is last."""
    elements: int
    """TEDS's denominator: the elements below the table, those inside cells too."""


def teds(gold: Tree, output: Tree) -> float:
    """1 for equal tables. It can fall below 0, as PubTabNet's does."""
    if gold.nodes == output.nodes:
        return 1.0
    return 1 - tree_distance(gold.nodes, output.nodes) / max(gold.elements, output.elements, 1)


def tree_distance(gold: Sequence[Node], output: Sequence[Node]) -> float:
    import numpy as np

    check_pairs(len(gold), len(output), MAX_NODE_PAIRS, "table cells and rows")
    # Each node is visited once for each of its ancestors: two in a plain table.
    check_pairs(_visits(gold), _visits(output), 9 * MAX_NODE_PAIRS, "nested table elements")
    # Python loops over the first tree and numpy over the second.
    one, other = sorted((gold, output), key=len)
    gains = _rename_gains(one, other)
    inner = [place for place, node in enumerate(other) if node.first < place]
    nodes, before, floors, ends = _columns(other, inner)
    base = floors[ends]
    for place, node in enumerate(one):
        if node.first == place or not inner:
            continue
        needed = {one[i].first for i in range(node.first, place) if one[i].first < i}
        saved = {}
        row = floors
        for i in range(node.first, place):
            if i in needed:
                saved[i] = row
            first = one[i].first
            paired = (row if first == i else saved[first]).take(before)
            paired += gains[i].take(nodes)
            row = np.maximum.accumulate(np.maximum(paired, row, out=paired), out=paired)
        gains[place, inner] += row[ends] - base
    return len(one) + len(other) - float(gains[len(one) - 1, len(other) - 1])


def _visits(nodes: Sequence[Node]) -> int:
    return sum(place - node.first for place, node in enumerate(nodes))


def _rename_gains(one: Sequence[Node], other: Sequence[Node]) -> "NDArray[np.float64]":
    """2 less the rename cost of each pair of nodes, and a last column of zeros."""
    import numpy as np

    gains: NDArray[np.float64] = cdist(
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


def _columns(
    tree: Sequence[Node], inner: Sequence[int]
) -> "tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64], NDArray[np.intp]]":
    """Lay the descendants of each inner node side by side, each run after an empty column.

    Gives each column's node, the column before that node's subtree, the floor of its run, and
    each run's last column. A run's floor is above any gain of the runs before it, so a running
    maximum does not leak from one to the next.
    """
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
    return (
        np.array(nodes, np.intp),
        np.array(before, np.intp),
        np.array(floors, np.float64),
        np.array(ends, np.intp),
    )
