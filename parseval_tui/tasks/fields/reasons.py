"""Says in a few words why a value, an entry or a row is wrong."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, lru_cache

from parseval_tui.jsonio import Json
from parseval_tui.model import UNRESOLVED
from parseval_tui.tasks.fields import grades
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.grades import Grade
from parseval_tui.tasks.fields.pairs import Pair, walk
from parseval_tui.tasks.fields.records import NotARecord, is_unresolved
from parseval_tui.tasks.fields.types import TYPES, texts
from parseval_tui.tasks.fields.types.locales import conventions
from parseval_tui.tasks.fields.values import Comparer, as_text
from parseval_tui.tasks.tally import ONE

OUT_OF_ORDER = "out of order"

_FIXED = {
    grades.MISSING: "missing",
    grades.ABSTAINED: "abstained",
    grades.LOST: "the item failed",
    grades.DUPLICATE_ROW: "duplicate",
    grades.RULED_OUT: "the document has another value",
    grades.AMBIGUOUS: "reads two ways: set `locale`",
}
_SHAPES: dict[type, str] = {list: "a list", dict: "a record"}


class Reasons:
    """For the machine's marks on one compared item."""

    def __init__(self, pairs: Sequence[Pair], locale: str | None) -> None:
        self._pairs, self._locale = pairs, locale

    @cached_property
    def _owners(self) -> dict[str, list[Pair]]:
        """The pairs by their gold value."""
        owners: dict[str, list[Pair]] = {}
        for pair in walk(self._pairs):
            if pair.kind in ("value", "entry") and machine_mark(pair).gold:
                owners.setdefault(self._key(pair, pair.gold), []).append(pair)
        return owners

    def of(self, pair: Pair) -> str:
        mark = machine_mark(pair)
        if pair.kind in ("list", "table"):
            return self.summary(pair.parts)
        if mark is grades.UNRESOLVED:
            why = pair.gold[UNRESOLVED] if is_unresolved(pair.gold) else None
            return why if isinstance(why, str) and why.strip() else "unresolved"
        if mark in _FIXED:
            return "missed" if pair.kind == "row" and mark is grades.MISSING else _FIXED[mark]
        if mark.outcome != "wrong":
            return ""
        if pair.kind == "row":
            return self._of_row(pair) if mark.gold else "invented"
        if misplaced := self._misplaced(pair):
            return misplaced
        return self._difference(pair) if mark.gold else "invented"

    def summary(self, parts: Iterable[Pair]) -> str:
        """The commonest faults among entries, rows or a column's cells, counted."""
        reasons = (self.of(part) for part in parts if machine_mark(part) is not grades.UNRESOLVED)
        counted = Counter(filter(None, reasons)).most_common()
        shown = [reason if times == 1 else f"{reason} ×{times}" for reason, times in counted[:3]]
        return "; ".join([*shown, "…"] if len(counted) > 3 else shown)

    def _of_row(self, row: Pair) -> str:
        assert row.field.table is not None
        wrong = [
            cell.field.name.removeprefix(row.field.table.prefix)
            for cell in row.parts
            if cell.field.rule.tier != "noise"
            and any(machine_mark(part).outcome in grades.FAULTS for part in walk([cell]))
        ]
        return f"wrong {', '.join(wrong)}"

    def _key(self, pair: Pair, value: Json) -> str:
        comparer = pair.field.comparer(self._locale)
        reading = comparer.read(value, comparer.type_of(value))
        return as_text(reading.first) if reading else comparer.text(value, "text")

    def _misplaced(self, pair: Pair) -> str | None:
        key = self._key(pair, pair.output)
        owners = self._owners.get(key)
        if not owners or isinstance(pair.output, bool) or key == self._key(pair, pair.gold):
            return None
        siblings = [owner for owner in owners if owner.field is pair.field]
        unclaimed = any(machine_mark(owner) is not grades.RIGHT for owner in siblings)
        if siblings and pair.kind == "entry":
            return OUT_OF_ORDER if unclaimed else "repeats another entry"
        # A small count equals some other count by chance, unless the two were swapped.
        if len(key) < 3 and not unclaimed:
            return None
        return "belongs to another row" if siblings else f"belongs to {owners[0].field.name}"

    def _difference(self, pair: Pair) -> str:
        gold, output = pair.gold, pair.output
        if isinstance(output, NotARecord):
            return "wrong shape: the gold has a record here"
        if own := pair.field.own:
            similarity = machine_mark(pair).similarity / ONE
            return f"similar ({similarity:.2f})" if similarity else f"different by {own.name}"
        if type(gold) in _SHAPES or type(output) in _SHAPES:
            if type(gold) is type(output):
                return "different value"
            return f"wrong shape: {_SHAPES.get(type(output), 'a single value')}"
        comparer = pair.field.comparer(self._locale)
        kind = comparer.type_of(gold)
        if not TYPES[kind].read:
            return self._text_difference(pair, kind)
        return _typed_difference(comparer, kind, gold, output)

    def _text_difference(self, pair: Pair, kind: str) -> str:
        for reason, comparer in _looser(pair.field, self._locale).items():
            if comparer.equal(pair.gold, pair.output):
                return reason
        if similarity := machine_mark(pair).similarity:
            return f"similar ({similarity / ONE:.2f})"
        conflict = texts.conflict(as_text(pair.gold), as_text(pair.output))
        return conflict if conflict and TYPES[kind].is_prose else TYPES[kind].difference


@lru_cache(maxsize=256)
def _looser(field: Field, locale: str | None) -> dict[str, Comparer]:
    """The field's comparer with one rule eased, by what to say if that one finds a match."""
    rule, locale = field.rule, field.rule.locale or locale
    looser = {
        "matches only if case is ignored": replace(rule, ignore_case=True),
        "matches only if punctuation is ignored": replace(rule, ignore_punctuation=True),
        "matches only if case and punctuation are ignored": replace(
            rule, ignore_case=True, ignore_punctuation=True
        ),
        "matches only if spacing is ignored": replace(rule, ignore_spacing=True),
    }
    if rule.type is None and rule.entries is None:
        parsed = (name for name, each in TYPES.items() if each.read and each.is_printed)
        looser |= {f"matches only as {name}": replace(rule, type=name) for name in parsed}
    local = conventions(locale) if locale else None
    return {reason: Comparer(other, local) for reason, other in looser.items()}


def machine_mark(pair: Pair) -> Grade:
    return pair.machine or pair.mark


def _typed_difference(comparer: Comparer, kind: str, gold: Json, output: Json) -> str:
    left, right = comparer.read(gold, kind), comparer.read(output, kind)
    if left is None or right is None:
        return f"the {'output' if right is None else 'gold'} is not {TYPES[kind].noun}"
    if left.currencies and right.currencies and set(left.currencies).isdisjoint(right.currencies):
        return "different currency"
    if left.side != right.side:
        return "credit against debit" if left.side and right.side else "CR or DR on one side only"
    if left.first == right.first:
        return "a currency on one side only"
    if isinstance(left.first, Decimal) and isinstance(right.first, Decimal):
        if left.first == right.first.copy_negate():
            return "different sign"
        if _digits(left.first) == _digits(right.first):
            return "off by a power of ten"
    return TYPES[kind].difference


def _digits(number: Decimal) -> str:
    return "".join(map(str, number.as_tuple().digits)).strip("0")
