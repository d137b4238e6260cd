"""The changes of a what-if, in the order in which they were made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from parseval_tui.analysis.what_if import FieldSettings, WhatIf
from parseval_tui.config.edit import ClauseEdit, Edit, FieldEdit, NewClause
from parseval_tui.config.schema import Clause
from parseval_tui.gate.clauses import places_of
from parseval_tui.gate.decision import ClauseResult, Decision

_LINES: tuple[Literal["min", "max", "max_drop"], ...] = ("min", "max", "max_drop")
_CHOICES = {
    "tier": ("credit", "gate", "noise"),
    "match": ("exact", "partial"),
    "order": ("sequence", "set"),
}


@dataclass(frozen=True, slots=True)
class Line:
    """One of a clause's lines."""

    clause: Clause
    key: Literal["min", "max", "max_drop"]
    number: int | None
    """None for a clause that gates.toml does not hold."""
    result: ClauseResult | None

    def moved_to(self, value: float) -> Edit:
        if self.number is None:
            return NewClause(self.clause.field or "", self.clause.metric, value)
        return ClauseEdit(self.number, self.key, value)


class UnsavedEdits:
    def __init__(self) -> None:
        self.steps: list[Edit] = []
        self.base: WhatIf | None = None
        """With no edit."""

    def standing(self) -> tuple[Edit, ...]:
        """The last edit of each key, unless it only restores what gates.toml means already."""
        last = {place_of(edit): edit for edit in self.steps}
        moved = [edit for edit in last.values() if value_of(edit) != self.original(edit)]
        return tuple(e for e in last.values() if e in moved or any(_sways(m, e) for m in moved))

    def value(self, like: Edit) -> str | float | None:
        """What the key of this edit was last set to, or else the edit's own value."""
        same = (edit for edit in reversed(self.steps) if place_of(edit) == place_of(like))
        return value_of(next(same, like))

    def original(self, edit: Edit) -> str | float | None:
        if isinstance(edit, NewClause) or self.base is None:
            return 1
        holder: Clause | FieldSettings | None
        if isinstance(edit, ClauseEdit):
            holder = next(iter(self.base.clauses[edit.number :]), None)
        else:
            holder = next((f for f in self.base.fields if f.name == edit.field), None)
        return getattr(holder, edit.key, None)

    def nudged(self, edit: Edit, step: int) -> float:
        """A weight moves by quarters up to 1, a share by hundredths, and all else by ones."""
        now = float(self.value(edit) or 0)
        if isinstance(edit, FieldEdit):
            return max(now + step * (0.25 if now + step * 1e-9 < 1 else 1), 0)
        is_share = float(self.original(edit) or 0) <= 1
        return min(max(now + step / 100, 0), 1) if is_share else max(now + step, 0)

    def rebase(self, base: WhatIf) -> bool:
        """Says whether edits were dropped, as their numbers may now mean other clauses."""
        before, self.base = self.base, base
        count = len(self.steps)
        if before and before.clauses != base.clauses:
            self.steps = [edit for edit in self.steps if isinstance(edit, FieldEdit)]
        return len(self.steps) < count

    def lines(self, tried: WhatIf, decision: Decision | None) -> Iterator[Line]:
        results = decision.clauses if decision else ()
        clauses = [*tried.clauses, *(result.clause for result in results if result.implied)]
        held = len(self.base.clauses) if self.base else 0
        # Of the clauses that a pattern means, one that does not hold speaks for them all.
        placed = zip(places_of(result.clause for result in results), results, strict=True)
        worst = dict(sorted(placed, key=lambda pair: (True, None, False).index(pair[1].holds)))
        for number, written in enumerate(clauses):
            result = worst[number] if len(worst) == len(clauses) else None
            # The gate fills in defaults.
            clause = replace(result.clause, field=written.field) if result else written
            for key in _LINES:
                if getattr(clause, key) is not None:
                    yield Line(clause, key, number if number < held else None, result)


def choices_of(field: FieldSettings, key: str) -> Sequence[str]:
    """Empty if the field has no such key."""
    if key == "lens":
        return field.lenses
    return _CHOICES[key] if getattr(field, key) else ()


def place_of(edit: Edit) -> tuple[object, ...]:
    if isinstance(edit, NewClause):
        return "clause", edit.field, edit.metric
    return edit.field if isinstance(edit, FieldEdit) else edit.number, edit.key


def value_of(edit: Edit) -> str | float | None:
    return edit.min if isinstance(edit, NewClause) else edit.value


def _sways(one: Edit, other: Edit) -> bool:
    """Whether the first may change the default of the second's key."""
    if not (isinstance(one, FieldEdit) and isinstance(other, FieldEdit)):
        return False
    is_above = other.field.startswith(f"{one.field}.")
    if (one.key, other.key) == ("tier", "weight"):
        return is_above or one.field == other.field
    return is_above and one.key == other.key
