"""The causes of a page's wrong cells, from the blocks that scoring has paired."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from parseval_tui.analysis.causes import spelling
from parseval_tui.analysis.causes.kinds import CellCause
from parseval_tui.analysis.causes.spelling import bare, words
from parseval_tui.tasks.page_detail import BlockPair, Grid, Numbers, PageDetail, TablePair

_PAGE_NUMBER = re.compile(
    r"\W*(?:page|p\.|seite)?\s*(?:\d{1,4}|[ivxl]{1,6})(?:\s*(?:/|of)\s*\d+)?\W*", re.I
)
_LATEX_COMMAND = re.compile(r"\\[a-zA-Z]+")
_EDGE_BLOCKS = 2
_LONGEST_FURNITURE = 100
_SHORTEST_PASSAGE = 12
"""Characters. Fewer, lost or added inside a block, are a misreading."""
_MOSTLY = 0.6
_NEARLY_ALL = 0.9


class _Symptom(NamedTuple):
    cause: str
    weight: int
    """Characters."""
    detail: str = ""
    text: str = ""
    """What was lost or added."""
    confusions: tuple[tuple[str, str], ...] = ()


class PageCauses:
    def __init__(self, detail: PageDetail, gold: str, output: str) -> None:
        self._detail, self._gold, self._output = detail, gold, output

    def of(self, field: str) -> tuple[CellCause, ...]:
        """The one that covers the most characters first."""
        if field == "reading_order":
            return tuple(CellCause(field, cause) for cause in self._order())
        symptoms = list(self._symptoms(field))
        weights: Counter[tuple[str, str]] = Counter()
        for symptom in symptoms:
            weights[symptom.cause, symptom.detail] += symptom.weight
        confused = tuple(pair for symptom in symptoms for pair in symptom.confusions)
        return tuple(
            CellCause(field, cause, detail, confusions=confused if cause == "misread" else ())
            for (cause, detail), _ in weights.most_common()
        )

    def _symptoms(self, field: str) -> Iterable[_Symptom]:
        if field == "text_block":
            return self._text
        if field == "display_formula":
            return map(self._formula, _wrong(self._detail.formulas))
        return self._numbers() if field == "numbers" else self._tables

    def _order(self) -> Iterator[str]:
        order = self._detail.order
        numbers = [entry.number for entry in order.output]
        if numbers != sorted(numbers):
            yield "order"
        if len(numbers) < len(order.gold):
            yield "missing"
        if not order.gold:
            yield "invented"

    @cached_property
    def _text(self) -> list[_Symptom]:
        symptoms: list[_Symptom] = []
        for pair in _wrong(self._detail.text):
            if pair.gold and pair.output:
                symptoms += self._changed(pair.gold.normalised, pair.output.normalised)
            elif pair.gold:
                symptoms.append(self._lost(pair.gold.normalised))
            elif pair.output:
                blocks = (block for block in pair.output.raw.split("\n\n") if bare(block))
                symptoms += list(map(self._added, blocks)) or [self._added(pair.output.raw)]
        return symptoms

    def _changed(self, gold: str, output: str) -> Iterator[_Symptom]:
        """A block on both sides. Passages that one side lacks are told from misread characters."""
        edits = Levenshtein.distance(gold, output)
        more = len(output) - len(gold)
        is_passage = abs(more) >= _SHORTEST_PASSAGE or gold in output or output in gold
        if is_passage and abs(more) > 2:
            shorter, longer = sorted((gold, output), key=len)
            passage = _beyond(shorter, longer)
            found = self._added(passage) if more > 0 else self._lost(passage)
            yield found._replace(weight=abs(more))
            edits -= abs(more)
        if edits and words(gold) == words(output) and bare(gold) != bare(output):
            yield _Symptom("order", edits)
        elif edits:
            yield _Symptom("misread", edits, confusions=spelling.confusions(gold, output))

    def _lost(self, text: str) -> _Symptom:
        if _lies_in(text, self._words_of_tables("output")):
            return _Symptom("structure", len(text), "text came as a table", text)
        if _is_furniture(text, self._gold):
            return _Symptom("furniture", len(text), "left out", text)
        return _Symptom("missing", len(text), "", text)

    def _added(self, text: str) -> _Symptom:
        letters = bare(text)
        is_again = self._bare_output.count(letters) > max(self._bare_gold.count(letters), 1)
        if is_again and len(letters) >= _SHORTEST_PASSAGE:
            return _Symptom("repeated", len(text), "", text)
        if _lies_in(text, self._words_of_tables("gold")):
            return _Symptom("flattened", len(text), "a table", text)
        lost = (p.gold.raw for p in self._detail.formulas if p.gold and not p.output)
        if any(_is_formula_as_text(formula, text) for formula in lost):
            return _Symptom("flattened", len(text), "a formula", text)
        if _is_furniture(text, self._output):
            return _Symptom("furniture", len(text), "kept", text)
        return _Symptom("invented", len(text), "", text)

    def _formula(self, pair: BlockPair) -> _Symptom:
        if pair.gold and pair.output:
            return _Symptom("misread", Levenshtein.distance(pair.gold.raw, pair.output.raw))
        if pair.gold:
            texts = (p.output.raw for p in _wrong(self._detail.text) if p.output)
            is_text = any(_is_formula_as_text(pair.gold.raw, text) for text in texts)
            return _Symptom("flattened" if is_text else "missing", len(pair.gold.raw))
        raw = pair.output.raw if pair.output else ""
        given = [p.output.raw for p in self._detail.formulas if p.output]
        return _Symptom("repeated" if given.count(raw) > 1 else "invented", len(raw))

    @cached_property
    def _tables(self) -> list[_Symptom]:
        return [self._table(pair) for pair in self._detail.tables if min(pair.score, pair.teds) < 1]

    def _table(self, pair: TablePair) -> _Symptom:
        gold, output = _cells(pair.gold), _cells(pair.output)
        owed, given = " ".join(gold), " ".join(output)
        if pair.output is None:
            is_text = _lies_in(owed, words(self._output), _MOSTLY)
            is_merged = is_text and _lies_in(owed, self._words_of_tables("output"))
            cause = "structure" if is_merged else "flattened" if is_text else "missing"
            return _Symptom(cause, len(owed), "", owed)
        if pair.gold is None:
            copies = sum(_cells(other.output) == output for other in self._detail.tables)
            if copies == 1 and _lies_in(given, words(self._gold)):
                return _Symptom("structure", len(given), "text came as a table", given)
            return _Symptom("repeated" if copies > 1 else "invented", len(given), "", given)
        lost, added = words(owed) - words(given), words(given) - words(owed)
        weight = max(Levenshtein.distance(owed, given), 1)
        if not lost and not added:
            gold_rows, output_rows = (
                Counter(tuple(c.text for c in row) for row in g.rows)
                for g in (pair.gold, pair.output)
            )
            if gold != output and gold_rows == output_rows:
                return _Symptom("order", weight)
        if _shape(pair.gold) == _shape(pair.output):
            changed = [(a, b) for a, b in zip(gold, output, strict=True) if a != b]
            if all(a and b for a, b in changed) and sorted(gold) != sorted(output):
                confused = tuple(each for a, b in changed for each in spelling.confusions(a, b))
                return _Symptom("misread", weight, confusions=confused)
        if lost.total() > 2 * added.total() + 1:
            return _Symptom("missing", weight, "", " ".join(lost))
        if added.total() > 2 * lost.total() + 1:
            cause = "repeated" if added.keys() <= words(owed).keys() else "invented"
            return _Symptom(cause, weight, "", " ".join(added))
        return _Symptom("structure", weight)

    def _numbers(self) -> Iterator[_Symptom]:
        """A number that was lost or added with a block has that block's cause."""
        blocks = [(each, words(each.text)) for each in (*self._text, *self._tables) if each.text]
        for cause, number, confused in number_causes(self._detail.numbers):
            found = (each for each, bag in blocks if words(number) <= bag)
            block = next(found, None) if cause != "misread" else None
            if block and block.cause in ("furniture", "repeated", "flattened"):
                yield _Symptom(block.cause, 1, block.detail)
            else:
                yield _Symptom(cause, 1, confusions=confused)

    def _words_of_tables(self, side: str) -> Counter[str]:
        """What one side has in its tables and the other has not in its own."""
        gold, output = self._table_words
        return gold - output if side == "gold" else output - gold

    @cached_property
    def _table_words(self) -> tuple[Counter[str], Counter[str]]:
        tables = self._detail.tables
        gold = " ".join(text for pair in tables for text in _cells(pair.gold))
        output = " ".join(text for pair in tables for text in _cells(pair.output))
        return words(gold), words(output)

    @cached_property
    def _bare_gold(self) -> str:
        return bare(self._gold)

    @cached_property
    def _bare_output(self) -> str:
        return bare(self._output)


def number_causes(numbers: Numbers) -> Iterator[tuple[str, str, tuple[tuple[str, str], ...]]]:
    """For each wrong number its cause, the number, and the digits that were confused."""
    spare = list(numbers.invented)
    for number in numbers.missed:
        near = next((other for other in spare[:50] if spelling.is_misread(number, other)), None)
        if near is None:
            yield "missing", number, ()
        else:
            spare.remove(near)
            yield "misread", number, spelling.confusions(number, near)
    yield from (("invented", number, ()) for number in spare)


def _wrong(pairs: Sequence[BlockPair]) -> Iterator[BlockPair]:
    return (pair for pair in pairs if pair.score < 1)


def _beyond(shorter: str, longer: str) -> str:
    """The longer text, less the start and the end that the two share."""
    steps = [step for step in Levenshtein.opcodes(shorter, longer) if step.tag != "equal"]
    if shorter in longer:
        return longer.replace(shorter, " ", 1).strip()
    return longer[steps[0].dest_start : steps[-1].dest_end].strip()


def _lies_in(text: str, bag: Counter[str], share: float = _NEARLY_ALL) -> bool:
    own = words(text)
    return bool(own) and (own & bag).total() >= share * own.total()


def _is_formula_as_text(formula: str, text: str) -> bool:
    letters, given = Counter(bare(_LATEX_COMMAND.sub("", formula))), Counter(bare(text))
    shared = (letters & given).total()
    return shared >= _NEARLY_ALL * letters.total() > 0 and 4 * shared >= given.total()


def _is_furniture(text: str, page: str) -> bool:
    """A short line at the page's top or bottom that is neither a heading nor a sentence."""
    if len(text) > _LONGEST_FURNITURE or not bare(text):
        return False
    lines = [line.strip() for line in page.splitlines() if line.strip()]
    for line in (*lines[:_EDGE_BLOCKS], *lines[-_EDGE_BLOCKS:]):
        if bare(line) == bare(text):
            is_sentence = line.endswith((".", "?", "!", "。")) and "©" not in line
            return bool(_PAGE_NUMBER.fullmatch(line)) or not (is_sentence or line[0] in "#-*|")
    return False


def _cells(grid: Grid | None) -> list[str]:
    return [cell.text for row in grid.rows for cell in row] if grid else []


def _shape(grid: Grid) -> list[list[tuple[int, int]]]:
    return [[(cell.rowspan, cell.colspan) for cell in row] for row in grid.rows]
