"""The sums that hold in nearly all of the gold, which `init` suggests as rules."""

import keyword
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import combinations

import tomli_w

from parseval_tui.checks.rules.record import Lacking, Record
from parseval_tui.config.schema import Config
from parseval_tui.model import Dataset
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.form import build_form
from parseval_tui.tasks.fields.rules import item_locale

_NEARLY_ALL = 0.9
_FEWEST_ITEMS = 3
_MOST_ITEMS = 200
_MOST_FIELDS = 16
_MOST_PARTS = 3
_CENT = Decimal("0.01")

_Amounts = list[Decimal | None]
"""One for each item."""


def suggested_rules(config: Config, dataset: Dataset) -> list[str]:
    """Each as lines of gates.toml that are commented out."""
    form = build_form(config, dataset)
    items = dataset.items[:: len(dataset.items) // _MOST_ITEMS + 1]
    records = [Record(form, item.gold, item_locale(config, item)) for item in items]
    figures = [
        field
        for field in form.fields.values()
        if field.shape == "value" and field.type in ("money", "number")
        if field.parent is None or form.fields[field.parent].parent is None
    ]
    figures.sort(key=lambda field: field.type != "money")
    amounts = {f: [_amount(record, f) for record in records] for f in figures[:_MOST_FIELDS]}
    rules = (_rule_for(total, amounts) for total in amounts if not total.parent)
    return list(filter(None, rules))


def _amount(record: Record, field: Field) -> Decimal | None:
    """The field's value as a number; for a column, its sum. None if a value is lacking."""
    raw = record.raw(field)
    values = [
        record.parsed(field, v, field.type) for v in (raw if isinstance(raw, list) else [raw])
    ]
    if not values or any(isinstance(value, Lacking) for value in values):
        return None
    return sum(values, Decimal()) if all(abs(value.adjusted()) < 30 for value in values) else None


def _rule_for(total: Field, amounts: Mapping[Field, _Amounts]) -> str | None:
    """The shortest. A copy of one field is no sum, and neither is a part that is all 0."""
    others = [field for field, each in amounts.items() if field is not total and any(each)]
    for size in range(1, _MOST_PARTS + 1):
        for parts in combinations(others, size):
            if size == 1 and not parts[0].parent:
                continue
            if counts := _holds(amounts[total], [amounts[part] for part in parts]):
                gaps = [f for f in (*parts, total) if None in amounts[f] and not f.parent]
                heading = "This holds on {:,} of {:,} items of the gold:".format(*counts)
                lines = f"{heading}\n{_table(total, parts, gaps)}".split("\n")
                return "\n".join(f"# {line}" for line in lines)
    return None


def _table(total: Field, parts: Sequence[Field], gaps: Sequence[Field]) -> str:
    """`gaps` are the fields that some items lack."""
    added = " + ".join(f"sum({_name(part)})" if part.parent else _name(part) for part in parts)
    check = {"rule": f"abs({added} - {_name(total)}) <= {_CENT}"}
    if gaps:
        check["when"] = " and ".join(f"{_name(field)} != null" for field in gaps)
    return tomli_w.dumps({"checks": {f"{total.name}_adds_up": check}}).strip()


def _holds(total: _Amounts, parts: list[_Amounts]) -> tuple[int, int] | None:
    """On how many items it does, and how many have all of its values."""
    right = wrong = 0
    for whole, *values in zip(total, *parts, strict=True):
        if whole and None not in values:
            if abs(sum(filter(None, values)) - whole) <= _CENT:
                right += 1
            elif (wrong := wrong + 1) > (1 - _NEARLY_ALL) * len(total):
                return None
    is_enough = right >= max(_FEWEST_ITEMS, _NEARLY_ALL * (right + wrong), len(total) / 4)
    return (right, right + wrong) if is_enough else None


def _name(field: Field) -> str:
    words = field.name.split(".")
    is_plain = all(w.isascii() and w.isidentifier() and not keyword.iskeyword(w) for w in words)
    return field.name if is_plain and field.name != "null" else f"field({field.name!r})"
