"""The formulas: summed counts in, metrics out. An empty denominator gives None, never 0 or 1."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from math import fsum

from parseval_tui.scoreboard.rubric import IS_ACCURATE, FieldSpec, Rubric
from parseval_tui.scoring.tally import ITEM, NOTHING, ONE, REWARD, Counts

Totals = Mapping[str, Counts]
"""By field, summed over some items. A field that none of them has may be left out."""


@dataclass(frozen=True, slots=True)
class Metric:
    """A share where it has a denominator, and otherwise a count."""

    numerator: Callable[[Counts], float]
    denominator: Callable[[Counts], float] | None = None

    def of(self, counts: Counts) -> float | None:
        if self.denominator is None:
            return self.numerator(counts)
        below = self.denominator(counts)
        return self.numerator(counts) / below if below else None


def _amount(units: int) -> float:
    return units / ONE if units % ONE else units // ONE


_EXACT = Metric(lambda c: c.exact, lambda c: c.n)
_MEAN = Metric(lambda c: c.similarity, lambda c: c.n * ONE)

_VALUES = {
    "tp": Metric(lambda c: _amount(c.tp)),
    "fp": Metric(lambda c: _amount(c.fp)),
    "fn": Metric(lambda c: _amount(c.fn)),
    "precision": Metric(lambda c: c.tp, lambda c: c.tp + c.fp),
    "recall": Metric(lambda c: c.tp, lambda c: c.tp + c.fn),
    "f1": Metric(lambda c: 2 * c.tp, lambda c: 2 * c.tp + c.fp + c.fn),
    "exact": _EXACT,
    "partial": _MEAN,
    "unresolved": Metric(lambda c: c.unresolved),
    "ambiguous": Metric(lambda c: c.open),
    "mismatched": Metric(lambda c: c.mismatched),
    "missing": Metric(lambda c: c.missing),
    "invented": Metric(lambda c: c.invented),
    "abstained": Metric(lambda c: c.abstained),
    "grounded": Metric(lambda c: c.found, lambda c: c.sought),
    "source_valid": Metric(lambda c: c.valid, lambda c: c.cited),
}
_ROWS = {
    "duplicates": Metric(lambda c: c.duplicates),
    "exact_row": Metric(lambda c: c.right * ONE, lambda c: c.tp + c.fn),
    "row_f1": Metric(
        lambda c: 2 * c.right * ONE, lambda c: 2 * c.tp + c.fp + c.fn + c.duplicates * ONE
    ),
}
FIELD_METRICS: Mapping[str, Mapping[str, Metric]] = {
    "values": _VALUES,
    "rows": _VALUES | _ROWS,
    "page": {"score": _MEAN, "exact": _EXACT, "unresolved": _VALUES["unresolved"]},
}

_PARTS = ("exact", "partial", "f1")
_OF_ITEMS = {
    "complete": _EXACT,
    "failed": Metric(lambda c: c.failed - c.abstained),
    "abstained": Metric(lambda c: c.abstained),
    "failed_share": Metric(lambda c: c.failed - c.abstained, lambda c: c.n),
}
_SUMMED = ("grounded", "source_valid", "duplicates", "unresolved")


def field_metric(spec: FieldSpec, name: str) -> Metric:
    return FIELD_METRICS[spec.family][spec.lens if name == "score" else name]


def field_metrics(spec: FieldSpec, counts: Counts) -> dict[str, float | None]:
    return {name: metric.of(counts) for name, metric in FIELD_METRICS[spec.family].items()}


def dataset_metric_names(rubric: Rubric) -> list[str]:
    """What a clause with no field may measure."""
    own = {"fields": (*_PARTS, *_SUMMED), "markdown": (), "judge": ("unjudged",)}[rubric.task]
    return ["score", rubric.headline, *_OF_ITEMS, *own]


def is_count(spec: FieldSpec | None, name: str) -> bool:
    if spec is not None:
        return field_metric(spec, name).denominator is None
    return name in ("failed", "abstained", "unjudged", "duplicates", "unresolved")


def measure(rubric: Rubric, totals: Totals, field: str | None, name: str) -> float | None:
    """One metric of one field, or with no field of the whole."""
    if field is not None:
        return field_metric(rubric.fields[field], name).of(totals.get(field, NOTHING))
    if name in _OF_ITEMS:
        return _OF_ITEMS[name].of(totals.get(ITEM, NOTHING))
    if name == "unjudged":
        return totals.get(ITEM, NOTHING).open
    if name in _SUMMED:
        counted = (c for f, c in totals.items() if f in rubric.fields and rubric.fields[f].weight)
        return FIELD_METRICS["rows"][name].of(Counts(*map(sum, zip(*counted, strict=True))))
    return _weighted_parts(rubric, totals)[name] if name in _PARTS else headline(rubric, totals)


def dataset_metrics(rubric: Rubric, totals: Totals) -> dict[str, float | None]:
    score = headline(rubric, totals)
    complete = measure(rubric, totals, None, "complete")
    return {"score": score, rubric.headline: score, "complete": complete}


def headline(rubric: Rubric, totals: Totals, zeroed: Collection[str] = ()) -> float | None:
    """With the `zeroed` fields wrong in every cell, for the veto test."""
    if rubric.task == "judge":
        return 0.0 if IS_ACCURATE in zeroed else _MEAN.of(totals.get(IS_ACCURATE, NOTHING))
    if rubric.task == "markdown":
        reward = totals.get(REWARD, NOTHING)
        lost = sum(totals.get(REWARD + name, NOTHING).similarity for name in zeroed)
        return _MEAN.of(reward._replace(similarity=max(reward.similarity - lost, 0)))
    parts = _weighted_parts(rubric, totals, zeroed)
    return _mean([(getattr(rubric.mix, name), value) for name, value in parts.items()])


def field_weights(rubric: Rubric, scored: Collection[str]) -> dict[str, float]:
    """A table keeps half of its weight, and those of its columns that have cells share the rest."""
    columns: defaultdict[str | None, list[FieldSpec]] = defaultdict(list)
    for name in scored:
        if (spec := rubric.fields[name]).weight:
            columns[spec.table if spec.table in scored else None].append(spec)
    weights: dict[str, float] = {}

    def share(spec: FieldSpec, weight: float) -> None:
        inside = columns.get(spec.name, ())
        weights[spec.name] = weight / 2 if inside else weight
        together = fsum(column.weight for column in inside)
        for column in inside:
            share(column, weight / 2 * column.weight / together)

    for spec in columns[None]:
        share(spec, spec.weight)
    return weights


def _weighted_parts(
    rubric: Rubric, totals: Totals, zeroed: Collection[str] = ()
) -> dict[str, float | None]:
    scored = {name for name, counts in totals.items() if counts.n and name in rubric.fields}
    weighted: dict[str, list[tuple[float, float | None]]] = {part: [] for part in _PARTS}
    for name, weight in field_weights(rubric, scored.union(zeroed)).items():
        family = rubric.fields[name].family
        for part in _PARTS:
            metric = FIELD_METRICS[family]["row_f1" if (family, part) == ("rows", "f1") else part]
            weighted[part].append((weight, 0.0 if name in zeroed else metric.of(totals[name])))
    return {part: _mean(values) for part, values in weighted.items()}


def _mean(weighted: list[tuple[float, float | None]]) -> float | None:
    known = [(weight, value) for weight, value in weighted if value is not None]
    total = fsum(weight for weight, _ in known)
    return fsum(weight * value for weight, value in known) / total if total else None
