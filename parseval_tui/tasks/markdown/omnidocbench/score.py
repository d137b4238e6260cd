"""A page's scores under the `omnidocbench` rules."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from parseval_tui.jsonio import Json
from parseval_tui.model import enclosing
from parseval_tui.tasks.markdown.annotations import (
    ASIDES,
    FORMULA,
    TABLE,
    Annotation,
    read_annotations,
)
from parseval_tui.tasks.markdown.distance import (
    mean,
    order_similarity,
    pooled_similarity,
    similarity,
)
from parseval_tui.tasks.markdown.html_tree import table_tree
from parseval_tui.tasks.markdown.latex_text import latex_to_text
from parseval_tui.tasks.markdown.limits import WorkLimit
from parseval_tui.tasks.markdown.omnidocbench.normalise import (
    cell_texts,
    normalise_formula,
    normalise_table,
    normalise_text,
    word_characters,
)
from parseval_tui.tasks.markdown.omnidocbench.quick_match import distances, quick_match
from parseval_tui.tasks.markdown.omnidocbench.split import Piece, array_rows, split_page
from parseval_tui.tasks.markdown.pairing import cheapest_pairs
from parseval_tui.tasks.markdown.strict.blocks import annotated_blocks, read_blocks
from parseval_tui.tasks.markdown.strict.numbers import compare_numbers
from parseval_tui.tasks.markdown.tables import as_grid, tree_rows
from parseval_tui.tasks.markdown.teds import teds
from parseval_tui.tasks.page_detail import (
    BlockPair,
    Numbers,
    OrderEntry,
    PageDetail,
    ReadingOrder,
    TablePair,
    Text,
)

_MAY_HOLD_NUMBERS = re.compile(r"[0-9]|[^\x00-\x7f]")


class _Tables(NamedTuple):
    pairs: list[TablePair]
    scores: dict[str, float]
    spare_cells: list[Piece]


class _Blocks(NamedTuple):
    text: list[BlockPair]
    formulas: list[BlockPair]
    order: ReadingOrder


def page_detail(gold: Json, output: str) -> PageDetail:
    annotated = not isinstance(gold, str)
    annotations = read_annotations(gold, as_reference=True) if annotated else _annotate(gold)
    pieces = split_page(output, "output")
    budget = WorkLimit(sum(len(block.content) for block in annotations))
    tables = _compare_tables(
        [block for block in annotations if block.category == TABLE and block.content],
        [piece for piece in pieces if piece.kind == "table"],
        budget,
    )
    blocks = _compare_blocks(
        _gold_rows([block for block in annotations if block.category != TABLE]),
        _output_rows([piece for piece in pieces if piece.kind != "table"] + tables.spare_cells),
        annotated,
        budget,
    )
    numbers = _compare_numbers(gold, output)

    scores = dict(tables.scores)
    for field, pairs in (("text_block", blocks.text), ("display_formula", blocks.formulas)):
        if pairs:
            scores[field] = pooled_similarity(
                (_compared(p.gold), _compared(p.output)) for p in pairs
            )
    if blocks.order.gold:
        scores["reading_order"] = order_similarity(blocks.order)
    if numbers.matched or numbers.missed:
        scores["numbers"] = numbers.f1 or 0.0
    return PageDetail(
        scores,
        tuple(blocks.text),
        tuple(blocks.formulas),
        tuple(tables.pairs),
        blocks.order,
        numbers,
    )


def _compared(text: Text | None) -> str:
    return text.normalised if text else ""


def _annotate(markdown: str) -> list[Annotation]:
    """Gold in markdown is split as an output is."""
    categories = {"text": "text_block", "formula": FORMULA, "table": TABLE}
    pieces = [piece for piece in split_page(markdown, "gold") if piece.kind != "inline"]
    return [Annotation(categories[p.kind], p.content, order) for order, p in enumerate(pieces, 1)]


def _gold_rows(blocks: Sequence[Annotation]) -> list[Annotation]:
    split = []
    for block in blocks:
        rows = array_rows(block.content) if block.category == FORMULA else None
        if rows is None:
            split.append(block)
        for number, (_, row) in enumerate(rows or (), 1):
            split.append(replace(block, content=row, order=round(block.order + number / 10, 1)))
    return split


def _output_rows(pieces: Sequence[Piece]) -> list[Piece]:
    def rank(piece: Piece) -> tuple[bool, int, bool]:
        # At one position, the kind that the page starts with comes first.
        unlike_first = (piece.kind == "text") != (pieces[0].kind == "text")
        return piece.kind == "inline", piece.position, unlike_first

    split = []
    for piece in sorted(pieces, key=rank):
        rows = None if piece.kind == "text" else array_rows(piece.content)
        if rows is None:
            split.append(piece)
        split += [Piece(piece.kind, row, piece.position + offset) for offset, row in rows or ()]
    return split


def _compare_tables(
    gold: Sequence[Annotation], output: Sequence[Piece], budget: WorkLimit
) -> _Tables:
    if not gold:
        return _Tables([], {}, [])
    costs = distances([t.content for t in gold], [t.content for t in output], budget)
    partners = dict(cheapest_pairs(costs, budget))
    pairs, compared = [], []
    for place, table in enumerate(gold):
        raw = output[partners[place]].content if place in partners else ""
        left, right = normalise_table(table.content) or table.content, normalise_table(raw)
        one, other = table_tree(left), table_tree(right)
        pairs.append(
            TablePair(
                as_grid(table.content, tree_rows(one) if one else ()),
                as_grid(raw, tree_rows(other)) if other else None,
                similarity(left, right),
                max(teds(one, other), 0.0) if one and other else 0.0,
                table.box,
            )
        )
        compared.append((left, right))
    scores = {"table": pooled_similarity(compared), "table_teds": mean(p.teds for p in pairs)}
    spare_cells = [
        Piece("text", text, table.position)
        for place, table in enumerate(output)
        if place not in partners.values()
        for text in cell_texts(table.content)
    ]
    return _Tables(pairs, scores, spare_cells)


def _compare_blocks(
    all_gold: Sequence[Annotation], all_output: Sequence[Piece], annotated: bool, budget: WorkLimit
) -> _Blocks:
    def normalised(content: str, is_formula: bool) -> Text:
        compared = normalise_formula(content) if is_formula else normalise_text(content, budget)
        return Text(content, compared)

    gold = [
        (b, t) for b in all_gold if _compared(t := normalised(b.content, b.category == FORMULA))
    ]
    output = [(p, t) for p in all_output if _compared(t := normalised(p.content, p.kind != "text"))]
    # Having dropped the empty blocks, the reference looks up order, position and kind in the lists
    # that still hold them. The leaderboard's numbers include that slip.
    orders = [block.order for block in (all_gold if annotated else [b for b, _ in gold])]
    places = all_output if annotated else [piece for piece, _ in output]
    matches = quick_match(
        [text.normalised for _, text in gold],
        [text.normalised for _, text in output],
        {i for i, (block, _) in enumerate(gold) if block.category in ASIDES},
        budget,
    )

    text: list[BlockPair] = []
    formulas: list[BlockPair] = []
    positions: list[tuple[int | None, int]] = []
    for match in matches:
        blocks = [gold[i][0] for i in match.gold]
        left = _joined([gold[i][1] for i in match.gold])
        right = _joined([output[j][1] for j in match.output]) if match.output else None
        place = places[match.output[0]] if match.output else None
        is_formula = Counter(block.category for block in blocks).most_common(1)[0][0] == FORMULA
        if not is_formula:
            positions += [(place.position if place else None, i) for i in match.gold if orders[i]]
        elif place and place.kind == "text":
            left, is_formula = Text(left.raw, _formulas_as_text(blocks)), False
        score = similarity(left.normalised, _compared(right))
        boxes = [block.box for block in blocks if block.box]
        pair = BlockPair(left, right, score, enclosing(boxes) if boxes else None)
        (formulas if is_formula else text).append(pair)
    return _Blocks(text, formulas, _order(positions, orders, [block for block, _ in gold]))


def _order(
    positions: Sequence[tuple[int | None, int]], orders: Sequence[float], gold: Sequence[Annotation]
) -> ReadingOrder:
    """`positions` has each ordered gold block's position in the output, and its index."""
    blocks = sorted((i for _, i in positions), key=lambda i: orders[i])
    ranks = {order: n for n, order in enumerate(sorted({orders[i] for i in blocks}), 1)}
    entries = {i: OrderEntry(ranks[orders[i]], gold[i].content, gold[i].box) for i in blocks}
    found = sorted(((at, i) for at, i in positions if at is not None), key=lambda pair: pair[0])
    return ReadingOrder(tuple(entries.values()), tuple(entries[i] for _, i in found))


def _joined(texts: Sequence[Text]) -> Text:
    return Text("\n".join(t.raw for t in texts), "".join(t.normalised for t in texts))


def _formulas_as_text(blocks: Sequence[Annotation]) -> str:
    latex = blocks[0].content
    if len(blocks) > 1:
        rows = " \\\\ ".join("{" + block.content.strip("$").strip("\n") + "}" for block in blocks)
        latex = f"\\begin{{array}}{{l}} {rows} \\end{{array}}"
    plain = latex_to_text(latex) or latex
    return word_characters(plain) or plain


def _compare_numbers(gold: Json, output: str) -> Numbers:
    given = read_blocks(output, "output")
    if isinstance(gold, str):
        return compare_numbers(read_blocks(gold, "gold"), given)
    annotations = [b for b in read_annotations(gold) if _MAY_HOLD_NUMBERS.search(b.content)]
    owed = annotated_blocks(block for block in annotations if block.category not in ASIDES)
    optional = annotated_blocks(block for block in annotations if block.category in ASIDES)
    return compare_numbers(owed, given, optional)
