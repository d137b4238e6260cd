"""Scores one item of the `fields` task."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from parseval_tui.errors import InputError
from parseval_tui.model import Item, Output
from parseval_tui.scoring.fields import marks
from parseval_tui.scoring.fields.compare import Comparison
from parseval_tui.scoring.fields.fields import Form
from parseval_tui.scoring.fields.form import gold_error
from parseval_tui.scoring.fields.marks import EMPTY, Mark, cell_tally, common_cell_tally
from parseval_tui.scoring.fields.pairing import Unpairable
from parseval_tui.scoring.fields.pairs import Pair, walk
from parseval_tui.scoring.fields.records import NameClash
from parseval_tui.scoring.fields.rulings import apply_rulings
from parseval_tui.scoring.tally import (
    Ambiguity,
    Human,
    ItemScore,
    Rulings,
    Tally,
    failed_item_tally,
    item_tally,
    tally,
)

VERSION = 3
"""Raised whenever the same gold and output could score differently."""

_COMMON = 16


class AmbiguousKeys(InputError):
    """An output has two keys that flatten to one name."""


@dataclass(slots=True)
class Compared:
    pairs: list[Pair]
    ambiguities: Iterable[Ambiguity]
    unscored: set[str]


def compare_item(
    form: Form,
    item: Item,
    output: Output,
    locale: str | None,
    rulings: Rulings | None = None,
    lenient: bool = False,
    also: Iterable[str] | None = None,
) -> Compared:
    """With `rulings`, even none, every part gets its address.

    A field that is ruled on or named in `also` gets a pair though neither side mentions it.
    """
    failed = output.error is not None or output.abstained
    comparison = Comparison(locale, _abstained(form, output), lenient)
    try:
        pairs = comparison.record(form.record, item.gold, {} if failed else output.value)
    except Unpairable as error:
        raise gold_error(item, *error.args) from None
    except NameClash as clash:
        cause = f'the output for "{item.id}" has two keys that are both named "{clash}"'
        raise AmbiguousKeys(cause, "Rename one of them.") from None
    if rulings is not None or (failed and form.missing_is_null):
        present = {pair.field for pair in pairs}
        named = {name for name, _, _ in rulings or () if not failed}.union(also or ())
        pairs += [
            comparison.pair(column, None, None)
            for column in form.record.columns.values()
            if column not in present and (form.missing_is_null or column.name in named)
        ]
    if rulings is not None:
        apply_rulings(pairs, {} if failed else rulings)
    if failed:
        for pair in walk(pairs):
            if pair.mark is marks.MISSING:
                pair.mark = pair.machine = marks.ABSTAINED if output.abstained else marks.LOST
    return Compared(pairs, comparison.ambiguities, comparison.unscored)


def score_item(
    form: Form, item: Item, output: Output, locale: str | None, rulings: Rulings | None = None
) -> ItemScore:
    compared = compare_item(form, item, output, locale, rulings)
    if output.error is not None or output.abstained:
        return _failed_score(form, compared.pairs, output)
    shown = _tallies(form, compared.pairs)
    best = None
    ambiguities: tuple[Ambiguity, ...] = ()
    if compared.ambiguities:
        lenient = _tallies(form, compare_item(form, item, output, locale, rulings, True).pairs)
        shown, ambiguities = _with_open_cells(shown, lenient, compared.ambiguities)
        best = lenient if any(cell.counts.open for cell in shown) else None
    return ItemScore(
        shown,
        best,
        unscored_keys=tuple(sorted(compared.unscored)),
        ambiguities=ambiguities,
        reviewed=_reviewed(compared.pairs) if rulings else (),
    )


def _abstained(form: Form, output: Output) -> set[str]:
    """The fields that the output names, and all inside them."""
    prefixes = tuple(f"{name}." for name in output.abstained_fields)
    return {name for name in form.fields if f"{name}.".startswith(prefixes)} if prefixes else set()


def _gather(pairs: Sequence[Pair], cells: defaultdict[str, list[Mark]]) -> None:
    for pair in pairs:
        cells[pair.field.name].append(pair.mark)
        if pair.parts:
            _gather(pair.parts, cells)


def _cell_tallies(form: Form, cells: Mapping[str, Sequence[Mark]], failed: bool) -> list[Tally]:
    fields = form.fields
    return [
        (common_cell_tally if len(cell) <= _COMMON else cell_tally)(
            name, fields[name].shape == "rows", failed, tuple(cell)
        )
        for name, cell in cells.items()
    ]


def _tallies(form: Form, pairs: Sequence[Pair]) -> tuple[Tally, ...]:
    cells: defaultdict[str, list[Mark]] = defaultdict(list)
    _gather(pairs, cells)
    tallies = _cell_tallies(form, cells, False)
    wrong = (form.fields[cell.field] for cell in tallies if cell.outcome == "wrong")
    complete = all(field.rule.tier == "noise" for field in wrong)
    return (*tallies, item_tally(complete, any(cell.counts.with_gold for cell in tallies)))


def _failed_score(form: Form, pairs: Sequence[Pair], output: Output) -> ItemScore:
    cells: defaultdict[str, list[Mark]] = defaultdict(list)
    _gather(pairs, cells)
    wrong: defaultdict[str, list[Mark]] = defaultdict(list)
    for pair in walk(pairs):
        wrong[pair.field.name].append(_wrong_mark(pair))
    for name, column in form.fields.items():
        # A table that is empty in the gold would get one wrong row, with a cell in each column.
        in_wrong_row = column.parent is not None and marks.INVENTED in wrong.get(column.parent, ())
        if name not in wrong and (column.declared or in_wrong_row):
            wrong[name] = [marks.INVENTED]
    whole = failed_item_tally(output.abstained)
    return ItemScore(
        (*_cell_tallies(form, cells, True), whole),
        worst=(*_cell_tallies(form, wrong, True), whole),
        error=output.error or "abstained",
        abstained=output.abstained,
    )


def _wrong_mark(pair: Pair) -> Mark:
    """Had the output given a wrong value here: for an empty list or table, one wrong entry."""
    if pair.mark.gold:
        return marks.WRONG
    is_blank = pair.mark is EMPTY and pair.kind != "entry" and not pair.parts
    return marks.INVENTED if is_blank else pair.mark


def _with_open_cells(
    shown: tuple[Tally, ...], best: tuple[Tally, ...], ambiguities: Iterable[Ambiguity]
) -> tuple[tuple[Tally, ...], tuple[Ambiguity, ...]]:
    """Mark the cells whose counts depend on the locale, and keep the ambiguities that matter."""
    better = {cell.field: cell for cell in best}
    open_fields = set()
    tallies = []
    for cell in shown[:-1]:
        other = better.get(cell.field)
        if other is None or other.counts != cell.counts:
            open_fields.add(cell.field)
            outcome = "wrong" if other and other.outcome == "wrong" else "ambiguous"
            cell = tally(cell.field, outcome, cell.score, cell.counts._replace(open=1))
        tallies.append(cell)
    return (*tallies, shown[-1]), tuple(each for each in ambiguities if each.field in open_fields)


def _reviewed(pairs: Sequence[Pair]) -> tuple[tuple[str, Human], ...]:
    reviewed: dict[str, Human] = {}
    for pair in walk(pairs):
        if pair.human and reviewed.get(pair.field.name) != "reject":
            reviewed[pair.field.name] = pair.human
    return tuple(reviewed.items())
