"""Scores one item of the `fields` task. A failed one is also scored at its worst."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from parseval_tui.errors import InputError
from parseval_tui.model import Item, Output
from parseval_tui.tasks.fields import grades
from parseval_tui.tasks.fields.compare import RecordComparer
from parseval_tui.tasks.fields.fields import Form
from parseval_tui.tasks.fields.form import gold_error
from parseval_tui.tasks.fields.grades import (
    EMPTY,
    INVENTED,
    WRONG,
    Grade,
    cell_tally,
    common_cell_tally,
)
from parseval_tui.tasks.fields.limits import OutputTooLarge, check_texts
from parseval_tui.tasks.fields.own_comparison import ComparisonError
from parseval_tui.tasks.fields.pairing import Unpairable
from parseval_tui.tasks.fields.pairs import Pair, walk
from parseval_tui.tasks.fields.reasons import Reasons
from parseval_tui.tasks.fields.records import NameClash
from parseval_tui.tasks.fields.unlabelled import unlabelled_pairs, with_unlabelled
from parseval_tui.tasks.fields.verdicts import set_addresses, with_rulings
from parseval_tui.tasks.tally import (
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
"""Part of a score's signature: raise it when a score that was right moves. See `REVISION`."""

_COMMON = 16


class AmbiguousKeys(InputError):
    """An output has two keys that flatten to one name."""


@dataclass
class Compared:
    """One item's gold against its output."""

    form: Form
    item: Item
    output: Output
    comparison: RecordComparer
    pairs: list[Pair]
    error: str | None
    """Why the item failed: its output says so, or is too large to score."""
    unlabelled: Sequence[Pair] = ()
    """The fields that have no gold, which are not among `pairs`."""
    _has_addresses: bool = False

    @cached_property
    def unlabelled_names(self) -> frozenset[str]:
        return frozenset(pair.field.name for pair in self.unlabelled)

    @cached_property
    def reasons(self) -> Reasons:
        return Reasons(self.pairs, self.comparison.locale)

    def ruled(self, rulings: Rulings, also: Iterable[str] = ()) -> list[Pair]:
        """The pairs with their addresses, and with people's verdicts laid over them.

        A field that is ruled on or named in `also` gets a pair though neither side mentions it.
        """
        if not self._has_addresses:
            for pair in self.pairs:
                set_addresses(pair)
            self._has_addresses = True
        rulings = rulings if self.error is None else {}
        named = {name for name, _, _ in rulings}.union(also)
        return with_rulings([*self.pairs, *self.blanks(named)], rulings)

    def blanks(self, named: Collection[str] = ()) -> list[Pair]:
        present = {pair.field for pair in (*self.pairs, *self.unlabelled)}
        return [
            self.comparison.pair(column, None, None)
            for column in self.form.record.columns.values()
            if column not in present and (self.form.missing_is_null or column.name in named)
        ]


def compare_item(
    form: Form, item: Item, output: Output, locale: str | None, lenient: bool = False
) -> Compared:
    comparison = RecordComparer(locale, _abstained(form, output), lenient)
    try:
        pairs, failure = _pairs(comparison, form, item, output)
    except Unpairable as error:
        raise gold_error(item, *error.args) from None
    except ComparisonError as error:
        cause = f'item "{item.id}", {error.cause}'
        raise InputError(cause, error.remedy, error.file, error.line) from error
    except NameClash as clash:
        cause = f'the output for "{item.id}" has two keys that are both named "{clash}"'
        raise AmbiguousKeys(cause, "Rename one of them.") from None
    failed = failure is not None
    unlabelled: list[Pair] = []
    if form.has_unlabelled:
        unlabelled = unlabelled_pairs(comparison, form, item, {} if failed else output.value, pairs)
        open_fields = {pair.field for pair in unlabelled}
        pairs = [pair for pair in pairs if pair.field not in open_fields]
    compared = Compared(form, item, output, comparison, pairs, failure, unlabelled)
    if failed:
        pairs += compared.blanks()
        for pair in walk((*pairs, *unlabelled)):
            if pair.mark is grades.MISSING:
                pair.mark = grades.ABSTAINED if output.abstained else grades.LOST
    return compared


def _pairs(
    comparison: RecordComparer, form: Form, item: Item, output: Output
) -> tuple[list[Pair], str | None]:
    """The pairs, and the reason if the item failed."""
    if output.error is not None or output.abstained:
        return comparison.record(form.record, item.gold, {}), output.error or "abstained"
    try:
        check_texts(form.record, item.gold, output.value)
        return comparison.record(form.record, item.gold, output.value), None
    except OutputTooLarge as excess:
        lost = {pair.field: pair for pair in comparison.record(form.record, item.gold, {})}
        if not excess.field:
            return list(lost.values()), str(excess)
        # The rows of a loop are still invented, or a long loop would cost less than a short one.
        for given in comparison.record(form.record, {}, output.value):
            if f"{excess.field}.".startswith(f"{given.field.name}."):
                pair = lost.setdefault(given.field, given)
                if pair is not given:
                    pair.output, pair.parts = given.output, [*pair.parts, *given.parts]
        return list(lost.values()), str(excess)


def score_item(
    compared: Compared, rulings: Rulings | None = None, might_invent: Collection[str] = ()
) -> ItemScore:
    """`might_invent` are the top-level keys that an output which is lost is held against."""
    if compared.error is not None:
        score = _failed_score(compared, might_invent)
    else:
        score = _score(compared, rulings)
    return with_unlabelled(score, compared.unlabelled) if compared.unlabelled else score


def _score(compared: Compared, rulings: Rulings | None) -> ItemScore:
    form, comparison = compared.form, compared.comparison
    pairs = compared.pairs if rulings is None else compared.ruled(rulings)
    shown = _tallies(form, pairs)
    best = None
    ambiguities: tuple[Ambiguity, ...] = ()
    if comparison.ambiguities:
        kinder = compare_item(form, compared.item, compared.output, comparison.locale, lenient=True)
        lenient = _tallies(form, kinder.pairs if rulings is None else kinder.ruled(rulings))
        shown, ambiguities = _with_open_cells(shown, lenient, comparison.ambiguities)
        best = lenient if any(cell.counts.open for cell in shown) else None
    return ItemScore(
        shown,
        best,
        unscored_keys=tuple(sorted(comparison.unscored)),
        ambiguities=ambiguities,
        reviewed=_reviewed(pairs) if rulings else (),
    )


def _abstained(form: Form, output: Output) -> set[str]:
    """The fields that the output names, and all inside them."""
    prefixes = tuple(f"{name}." for name in output.abstained_fields)
    return {name for name in form.fields if f"{name}.".startswith(prefixes)} if prefixes else set()


def _gather(pairs: Sequence[Pair], cells: defaultdict[str, list[Grade]]) -> None:
    for pair in pairs:
        cells[pair.field.name].append(pair.mark)
        if pair.parts:
            _gather(pair.parts, cells)


def _cell_tallies(form: Form, cells: Mapping[str, Sequence[Grade]], failed: bool) -> list[Tally]:
    fields = form.fields
    return [
        (common_cell_tally if len(cell) <= _COMMON else cell_tally)(
            name, fields[name].shape == "rows", failed, tuple(cell)
        )
        for name, cell in cells.items()
    ]


def _tallies(form: Form, pairs: Sequence[Pair]) -> tuple[Tally, ...]:
    cells: defaultdict[str, list[Grade]] = defaultdict(list)
    _gather(pairs, cells)
    tallies = _cell_tallies(form, cells, False)
    wrong = (form.fields[cell.field] for cell in tallies if cell.outcome == "wrong")
    complete = all(field.rule.tier == "noise" for field in wrong)
    return (*tallies, item_tally(complete, any(cell.counts.with_gold for cell in tallies)))


def _failed_score(compared: Compared, might_invent: Collection[str]) -> ItemScore:
    form, output = compared.form, compared.output
    cells: defaultdict[str, list[Grade]] = defaultdict(list)
    _gather(compared.pairs, cells)
    if output.error is None and not output.abstained:  # too large, so its keys are known
        might_invent = top_keys(output.value)
    wrong = worst_marks(form, compared.pairs, might_invent)
    whole = failed_item_tally(output.abstained)
    return ItemScore(
        (*_cell_tallies(form, cells, True), whole),
        worst=(*_cell_tallies(form, wrong, True), whole),
        error=compared.error,
        abstained=output.abstained,
    )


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


def top_keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.partition(".")[0] for name in names)


class AlikeKeys:
    """The keys that an item's output might hold: those of the golds that are like its own.

    In a set of mixed documents, a lost invoice would hardly have invented a lab report's fields.
    """

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._found: dict[frozenset[str], frozenset[str]] = {}

    def of(self, item: Item) -> frozenset[str]:
        own = top_keys(item.gold)
        if own not in self._found:
            keys = set(own)
            for other in self._key_sets:
                if 2 * len(own & other) >= min(len(own), len(other)):
                    keys |= other
                    if len(keys) == self._all_keys:
                        break
            self._found[own] = frozenset(keys)
        return self._found[own]

    @cached_property
    def _key_sets(self) -> set[frozenset[str]]:
        return set(map(top_keys, {tuple(item.gold) for item in self._items}))

    @cached_property
    def _all_keys(self) -> int:
        return len(frozenset[str]().union(*self._key_sets))


def worst_marks(form: Form, pairs: Sequence[Pair], keys: Collection[str]) -> dict[str, list[Grade]]:
    """By field, had each gold value been wrong, and each other field invented that is declared
    or lies under one of the gold's top-level keys or of `keys`."""
    wrong: defaultdict[str, list[Grade]] = defaultdict(list)
    cells: Counter[str] = Counter()
    for pair in walk(pairs):
        wrong[pair.field.name].append(_wrong_mark(pair))
        if pair.kind not in ("entry", "row"):
            cells[pair.field.name] += 1
    held = top_keys(wrong).union(keys)
    for name, field in form.fields.items():
        if field.declared or name.partition(".")[0] in held:
            # A column can be invented in every row, also in the one wrong row of an empty table.
            rows = sum(mark.output for mark in wrong.get(field.parent, ())) if field.parent else 1
            wrong[name] += [INVENTED] * (max(rows, 1) - cells[name])
    return wrong


def _wrong_mark(pair: Pair) -> Grade:
    """Had the output given a wrong value here: for an empty list or table, one wrong entry."""
    if pair.mark.gold:
        return WRONG
    is_blank = pair.mark is EMPTY and pair.kind != "entry" and not pair.parts
    return INVENTED if is_blank else pair.mark
