"""Cells that have no gold yet, and those of which only some wrong values are known."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import structs

from parseval_tui.model import Item
from parseval_tui.tasks.fields import grades
from parseval_tui.tasks.fields.compare import RecordComparer
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.grades import common_cell_tally
from parseval_tui.tasks.fields.likeness import likeness
from parseval_tui.tasks.fields.pairs import Pair, walk
from parseval_tui.tasks.fields.records import Flat, raw
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.tally import ANY, ITEM, Counts, ItemScore, Tally, tally


def unlabelled_fields(form: Form, item: Item) -> list[Field]:
    """Those that the item's gold does not mention. A table stands for its columns."""
    if not form.has_unlabelled:
        return []
    known = form.record.opened(item.gold)
    return [field for name, field in form.record.columns.items() if name not in known]


def unlabelled_pairs(
    comparison: RecordComparer, form: Form, item: Item, record: Flat, pairs: Sequence[Pair]
) -> list[Pair]:
    """A pair for each unlabelled field. Those among `pairs` were marked as invented till now."""
    given = {pair.field: pair for pair in pairs}
    said = form.record.opened(record)
    found = []
    for field in unlabelled_fields(form, item):
        # Compared again, since a pair with no fault, such as an abstention, is not among them.
        pair = given.get(field) or comparison.pair(field, None, said.get(field.name))
        for part in walk([pair]):
            has_value = part.mark.output or part.mark is grades.DUPLICATE_ROW
            part.mark = grades.UNLABELLED_VALUE if has_value else grades.UNLABELLED
        if item.ruled_out and field.name in item.ruled_out:
            locale = comparison.locale
            key = likeness(field, raw(pair.output), locale)
            if key is None:
                pair.mark = comparison.missed(field, pair.output)
            elif key in (likeness(field, each, locale) for each in item.ruled_out[field.name]):
                pair.mark = grades.RULED_OUT
        found.append(pair)
    return found


def with_unlabelled(score: ItemScore, pairs: Sequence[Pair]) -> ItemScore:
    """`score` is that of the item's other cells, and `pairs` are its `unlabelled_pairs`."""
    failed = score.error is not None
    shown = [cell for pair in pairs for cell in _tallies(pair, failed, at_worst=False)]
    counted = [pair.mark for pair in pairs if pair.field.rule.tier != "noise"]
    is_wrong = any(mark.outcome == "wrong" for mark in counted)
    is_open = any(mark.outcome == "unlabelled" for mark in counted)
    has_gold = any(cell.counts.with_gold for cell in shown)

    def joined(known: tuple[Tally, ...], added: list[Tally]) -> tuple[Tally, ...]:
        *cells, whole = known
        names, counts = {cell.field for cell in added}, whole.counts
        counts = counts._replace(with_gold=int(counts.with_gold or has_gold))
        if is_wrong or not counts.exact:
            whole = tally(ITEM, "wrong", None, counts._replace(exact=0))
        elif is_open:
            whole = tally(ITEM, "unlabelled", None, counts._replace(exact=0, unlabelled=1))
        else:
            whole = tally(ITEM, "right", None, counts)
        return (*(cell for cell in cells if cell.field not in names), *added, whole)

    worst = [cell for pair in pairs for cell in _tallies(pair, True, True)] if failed else []
    return structs.replace(
        score,
        shown=joined(score.shown, shown),
        best=score.best and joined(score.best, shown),
        worst=score.worst and joined(score.worst, worst),
    )


def _tallies(pair: Pair, failed: bool, at_worst: bool) -> Iterator[Tally]:
    """`at_worst`, a failed item gave a value everywhere, and in a list any number of them."""
    given = (grades.UNLABELLED_VALUE, grades.RULED_OUT)
    parts = walk(pair.parts) if pair.parts else [pair]
    values = Counter(part.field.name for part in parts if part.mark in given)
    for field in pair.field.with_columns():
        is_single = field.shape == "value" and field.parent is None
        most = 1 if is_single else ANY
        count = most if at_worst else values[field.name]
        if field is not pair.field or pair.mark.outcome == "unlabelled":
            counts = Counts(unlabelled=1, offered=int(count > 0), offered_values=count)
            yield tally(field.name, "unlabelled", None, counts)
        else:
            yield _ruled_out(pair, is_single, count, failed)


def _ruled_out(pair: Pair, is_single: bool, values: int, failed: bool) -> Tally:
    """It is wrong for sure, but how near it comes to the gold is not known."""
    field = pair.field
    if is_single:
        mark = grades.WRONG if values else pair.mark
        plain = common_cell_tally(field.name, False, failed, (mark,))
        if failed or not values or not (field.own or TYPES[field.type].is_prose):
            return plain
        counts = plain.counts._replace(unmeasured=1)
        if field.rule.match == "partial":
            counts = counts._replace(fp=0, fn=0, offered_values=1)
    else:
        counts = Counts(n=1, unmeasured=1, offered_values=values, failed=int(failed))
        counts = counts._replace(with_gold=int(not failed))
    return tally(field.name, "wrong", 0.0, counts)
