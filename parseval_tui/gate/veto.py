"""The veto test: would the headline alone notice if a gate field were always wrong?"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import SLACK, Veto
from parseval_tui.scoreboard.metrics import HeadlineSums, Totals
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
    gated = [spec for spec in rubric.fields.values() if spec.tier == "gate"]
    if not gated:
        return ()
    columns: defaultdict[str | None, list[FieldSpec]] = defaultdict(list)
    for spec in rubric.fields.values():
        columns[spec.table].append(spec)

    def with_columns(spec: FieldSpec) -> dict[str, FieldSpec]:
        inside = (with_columns(column).items() for column in columns[spec.name])
        return {spec.name: spec, **dict(chain.from_iterable(inside))}

    vetoes, sums = [], HeadlineSums(rubric, totals)
    for spec in gated:
        outermost = rubric.fields[rubric.outermost(spec.name)]
        if_zero = sums.varying(with_columns(outermost), with_columns(spec))
        value = if_zero(spec)
        clears = None if line is None or value is None else value >= line - SLACK
        weight = _weight_needed(rubric, spec, if_zero, line) if line and clears else None
        vetoes.append(Veto(spec.name, spec.feared, value, clears, weight))
    return tuple(vetoes)


def _weight_needed(
    rubric: Rubric, spec: FieldSpec, if_zero: Callable[[FieldSpec], float | None], line: float
) -> float | None:
    """By bisection. None where no weight would do: pages have none, and a column's is capped."""

    def clears(weight: float) -> bool:
        return (if_zero(replace(spec, weight=weight)) or 0.0) >= line

    if rubric.task.headline_field is not None or spec.type == "check" or clears(_HEAVIEST):
        return None
    low, high = spec.weight, max(spec.weight, 1.0)
    while clears(high):
        low, high = high, high * 4
    while high - low > 1e-6 * max(high, 1e-3):
        middle = (low + high) / 2
        low, high = (middle, high) if clears(middle) else (low, middle)
    return float(f"{high:.5g}")
