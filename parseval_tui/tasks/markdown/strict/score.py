"""A page's scores under the `strict` rules."""

from collections.abc import Sequence
from typing import TypeAlias

from rapidfuzz.distance import Levenshtein

from parseval_tui.jsonio import Json
from parseval_tui.tasks.markdown.annotations import read_annotations
from parseval_tui.tasks.markdown.distance import (
    mean,
    order_similarity,
    pooled_similarity,
    similarity,
)
from parseval_tui.tasks.markdown.limits import MAX_BLOCK_PAIRS, WorkLimit, check_pairs
from parseval_tui.tasks.markdown.pairing import cheapest_pairs
from parseval_tui.tasks.markdown.strict.blocks import Block, annotated_blocks, read_blocks
from parseval_tui.tasks.markdown.strict.characters import squeeze
from parseval_tui.tasks.markdown.strict.numbers import compare_numbers
from parseval_tui.tasks.markdown.strict.reconcile import reconcile
from parseval_tui.tasks.markdown.strict.text import match_text
from parseval_tui.tasks.markdown.tables import Rows, TableCell, as_grid, as_tree
from parseval_tui.tasks.markdown.teds import teds
from parseval_tui.tasks.page_detail import (
    BlockPair,
    OrderEntry,
    PageDetail,
    ReadingOrder,
    TablePair,
    Text,
)

_Partners: TypeAlias = list[tuple[Block | None, Block | None]]

_SAME_BLOCK = 0.6


def page_detail(gold: Json, output: str) -> PageDetail:
    owed, furniture, ignored = read_gold(gold)
    budget = WorkLimit(sum(len(block.text) for block in owed))
    blocks = read_blocks(output, "output")
    given = without_ignored(blocks, owed, ignored, budget)
    if len(blocks) - len(given) < len(ignored):  # It may be a line inside another block.
        furniture += ignored
    owed, given = reconcile(owed, given, furniture, budget)
    text = match_text(_of_kind(owed, "text"), _of_kind(given, "text"), budget)
    partners = {kind: _pair_up(owed, given, kind, budget) for kind in ("formula", "table")}
    formulas = _both_sides(owed, given, "formula", partners["formula"])
    tables = [_table_pair(*pair) for pair in _both_sides(owed, given, "table", partners["table"])]
    order = _reading_order(owed, given, text.positions, partners["formula"] | partners["table"])
    numbers = compare_numbers(owed, given)

    scores = {}
    if text.pairs:
        scores["text_block"] = text.score
    if formulas:
        scores["display_formula"] = pooled_similarity((_key(a), _key(b)) for a, b in formulas)
    if tables:
        scores["table"] = mean(pair.score for pair in tables)
        scores["table_teds"] = mean(pair.teds for pair in tables)
    if text.pairs or len(order.gold) > 1:
        scores["reading_order"] = order_similarity(order) if order.gold else 0.0
    if numbers.f1 is not None:
        scores["numbers"] = numbers.f1
    formula_pairs = tuple(_formula_pair(*pair) for pair in formulas)
    return PageDetail(scores, tuple(text.pairs), formula_pairs, tuple(tables), order, numbers)


def read_gold(gold: Json) -> tuple[list[Block], list[Block], list[Block]]:
    """The blocks that the output owes. Then two kinds that it may give or leave out: the page's
    furniture, and those that are marked to be ignored."""
    if isinstance(gold, str):
        return read_blocks(gold, "gold"), [], []
    annotations = read_annotations(gold)
    body = [block for block in annotations if not block.is_furniture]
    return (
        annotated_blocks(block for block in body if not block.is_ignored),
        annotated_blocks(block for block in annotations if block.is_furniture),
        annotated_blocks(block for block in body if block.is_ignored),
    )


def without_ignored(
    output: list[Block], owed: Sequence[Block], ignored: Sequence[Block], budget: WorkLimit
) -> list[Block]:
    """Less the block most like each ignored one, unless the output needs it for an owed one."""

    def alike(block: Block, blocks: Sequence[Block]) -> dict[int, float]:
        keys = {i: _key(blocks[i]) for i in _indices(blocks, block.kind)}
        own = _key(block)
        budget.compare(len(own), sum(map(len, keys.values())))
        found = {i: similarity(own, key) for i, key in keys.items()}
        return {i: share for i, share in found.items() if share >= _SAME_BLOCK}

    kept = list(output)
    for block in ignored:
        given = alike(block, kept)
        if len(given) > len(alike(block, owed)):
            del kept[max(given, key=given.__getitem__)]
    return kept


def _of_kind(blocks: Sequence[Block], kind: str) -> list[Block]:
    return [block for block in blocks if block.kind == kind]


def _indices(blocks: Sequence[Block], kind: str) -> list[int]:
    return [index for index, block in enumerate(blocks) if block.kind == kind]


def _squeezed(rows: Rows) -> Rows:
    return [[cell._replace(text=squeeze(cell.text)) for cell in row] for row in rows]


def _key(block: Block | None) -> Sequence[str]:
    """What is compared of a block. No cell holds the control characters used here."""
    if block and block.kind == "text":
        return squeeze(block.text)
    if block is None or block.kind == "formula":
        return block.tokens if block else ()

    def written(cell: TableCell) -> str:
        wide = f"\x03{cell.colspan}" if cell.colspan > 1 else ""
        tall = f"\x04{cell.rowspan}" if cell.rowspan > 1 else ""
        return f"{squeeze(cell.text)}{wide}{tall}\x01"

    return "".join("".join(map(written, row)) + "\x02" for row in block.rows)


def _pair_up(
    gold: Sequence[Block], output: Sequence[Block], kind: str, budget: WorkLimit
) -> dict[int, int]:
    """For the gold's blocks of one kind, the index of each one's partner in the output."""
    left, right = _indices(gold, kind), _indices(output, kind)
    if not left or not right:
        return {}
    owed, given = [_key(gold[i]) for i in left], [_key(output[j]) for j in right]
    if owed == given:
        return dict(zip(left, right, strict=True))
    check_pairs(len(left), len(right), MAX_BLOCK_PAIRS, f"{kind}s")
    budget.compare(sum(map(len, owed)), sum(map(len, given)))
    # Of equally good pairings, the one that keeps the order.
    nudge = 1e-6 / max(len(left), len(right)) ** 2
    distance = Levenshtein.normalized_distance
    costs = [
        [distance(a, b) + nudge * (i - j) ** 2 for j, b in enumerate(given)]
        for i, a in enumerate(owed)
    ]
    return {left[i]: right[j] for i, j in cheapest_pairs(costs, budget)}


def _both_sides(
    gold: Sequence[Block], output: Sequence[Block], kind: str, partners: dict[int, int]
) -> _Partners:
    taken = set(partners.values())
    pairs: _Partners = [
        (gold[i], output[partners[i]] if i in partners else None) for i in _indices(gold, kind)
    ]
    return pairs + [(None, output[j]) for j in _indices(output, kind) if j not in taken]


def _formula_pair(gold: Block | None, output: Block | None) -> BlockPair:
    left, right = (Text(block.raw, block.text) if block else None for block in (gold, output))
    return BlockPair(left, right, similarity(_key(gold), _key(output)), gold.box if gold else None)


def _table_pair(gold: Block | None, output: Block | None) -> TablePair:
    left, right = (as_grid(block.raw, block.rows) if block else None for block in (gold, output))
    if gold is None or output is None:
        return TablePair(left, right, 0.0, 0.0, gold.box if gold else None)
    owed, given = _squeezed(gold.rows), _squeezed(output.rows)
    if _outline(owed) == _outline(given):
        return TablePair(left, right, 1.0, 1.0, gold.box)
    tree_score = max(teds(as_tree(owed), as_tree(given)), 0.0)
    return TablePair(left, right, similarity(_key(gold), _key(output)), tree_score, gold.box)


def _outline(rows: Rows) -> tuple[int, Rows]:
    """The width, and the rows without the blank cells that may or may not fill them up to it."""
    trimmed = [list(row) for row in rows]
    for row in trimmed:
        while row and row[-1] == TableCell(""):
            row.pop()
    return max(sum(cell.colspan for cell in row) for row in rows), trimmed


def _reading_order(
    gold: Sequence[Block],
    output: Sequence[Block],
    text_positions: dict[int, float],
    partners: dict[int, int],
) -> ReadingOrder:
    """Over all of the gold's text, and those of its formulas and tables that the output has."""
    gold_text, output_text = _indices(gold, "text"), _indices(output, "text")
    positions: dict[int, float] = dict(partners)
    for rank, position in text_positions.items():
        positions[gold_text[rank]] = output_text[int(position)] + position % 1
    entries = {
        index: OrderEntry(number, gold[index].raw, gold[index].box)
        for number, index in enumerate(sorted({*gold_text, *partners}), 1)
    }
    found = sorted(positions, key=lambda index: (positions[index], index))
    return ReadingOrder(tuple(entries.values()), tuple(entries[index] for index in found))
