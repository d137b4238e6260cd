"""The veto test: would the headline alone notice if a gate field were always wrong?"""

from collections.abc import Sequence
from dataclasses import replace

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import SLACK, Veto
from parseval_tui.scoreboard.metrics import Totals, headline
from parseval_tui.tasks.task import FieldSpec, Rubric

_HEAVIEST = 1e9


def headline_line(rubric: Rubric, clauses: Sequence[Clause]) -> float | None:
    """The highest `min` that a clause gives the headline of the whole dataset."""
    names = (rubric.stand_in,) if rubric.stand_in else ("score", rubric.headline)
    lines = [
        clause.min
        for clause in clauses
        if clause.field is None and clause.metric in names
        if clause.min is not None and not clause.where
    ]
    return max(lines, default=None)


def veto_test(rubric: Rubric, totals: Totals, clauses: Sequence[Clause]) -> tuple[Veto, ...]:
    line = headline_line(rubric, clauses)
    vetoes = []
    for spec in rubric.fields.values():
        if spec.tier == "gate":
            zeroed = _with_columns(rubric, spec.name)
            value = headline(rubric, totals, zeroed)
            clears = None if line is None or value is None else value >= line - SLACK
            weight = _weight_needed(rubric, totals, spec, zeroed, line) if line and clears else None
            vetoes.append(Veto(spec.name, spec.feared, value, clears, weight))
    return tuple(vetoes)


def _with_columns(rubric: Rubric, name: str) -> set[str]:
    columns = (spec.name for spec in rubric.fields.values() if spec.table == name)
    return {name}.union(*(_with_columns(rubric, column) for column in columns))


def _weight_needed(
    rubric: Rubric, totals: Totals, spec: FieldSpec, zeroed: set[str], line: float
) -> float | None:
    """By bisection. None where no weight would do: pages have none, and a column's is capped."""

    def clears(weight: float) -> bool:
        fields = {**rubric.fields, spec.name: replace(spec, weight=weight)}
        return (headline(replace(rubric, fields=fields), totals, zeroed) or 0.0) >= line

    if rubric.task.headline_field is not None or spec.type == "check" or clears(_HEAVIEST):
        return None
    low, high = spec.weight, max(spec.weight, 1.0)
    while clears(high):
        low, high = high, high * 4
    while high - low > 1e-6 * max(high, 1e-3):
        middle = (low + high) / 2
        low, high = (middle, high) if clears(middle) else (low, middle)
    return float(f"{high:.5g}")
