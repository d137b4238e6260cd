"""The formulas: summed counts in, metrics out. An empty denominator gives None, never 0 or 1."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import fsum
from typing import NamedTuple

from parseval_tui.tasks.tally import ASSERTED, FIDELITY, ITEM, NOTHING, ONE, REWARD, Counts, total
from parseval_tui.tasks.task import FieldSpec, Rubric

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


class Term(NamedTuple):
    """One metric of some fields' summed counts, with its weight in a mean."""

    weight: float
    fields: tuple[str, ...]
    metric: Metric


Composition = list[tuple[float, list[Term]]]
"""A weighted mean of weighted means, each over what is not n/a. Most have one term."""
Target = tuple[str | None, str]
"""A field, or None for the whole, and the name of a metric."""


def _amount(units: int) -> float:
    return units / ONE if units % ONE else units // ONE


_EXACT = Metric(lambda c: c.exact, lambda c: c.n)
_MEAN = Metric(lambda c: c.similarity, lambda c: c.n * ONE)
_PASSED = Metric(lambda c: c.tp, lambda c: c.tp + c.fn)
ASSERTIONS = "assertions"
"""The mean, over the groups of assertions, of the share that pass."""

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
    "assertions": {
        "score": _PASSED,
        "passed": Metric(lambda c: c.tp // ONE),
        "assertions": Metric(lambda c: (c.tp + c.fn) // ONE),
        "exact": _EXACT,
        "unresolved": _VALUES["unresolved"],
    },
}

_PARTS = ("exact", "partial", "f1")
_OF_ITEMS = {
    "complete": Metric(lambda c: c.exact, lambda c: c.n - c.unlabelled),
    "failed": Metric(lambda c: c.failed - c.abstained),
    "abstained": Metric(lambda c: c.abstained),
    "unjudged": Metric(lambda c: c.open),
    "failed_share": Metric(lambda c: c.failed - c.abstained, lambda c: c.n),
}
GROUNDING = ("grounded", "source_valid")
"""The metrics that need the documents read."""
_SUMMED = (*GROUNDING, "duplicates", "unresolved")


def metric_name(rubric: Rubric, field: str | None, name: str) -> str:
    """`score` stands for the field's lens, or with no field for the headline."""
    if name != "score":
        return name
    return rubric.fields[field].lens if field else rubric.headline


def field_metric(spec: FieldSpec, name: str) -> Metric:
    return FIELD_METRICS[spec.family][spec.lens if name == "score" else name]


def field_metrics(spec: FieldSpec, counts: Counts) -> dict[str, float | None]:
    return {name: metric.of(counts) for name, metric in FIELD_METRICS[spec.family].items()}


def dataset_metric_names(rubric: Rubric) -> list[str]:
    """What `measure` takes with no field."""
    of_items = (name for name in _OF_ITEMS if name != "unjudged")
    return ["score", rubric.headline, *of_items, *rubric.task.metrics, *_of_checks(rubric)]


def _of_checks(rubric: Rubric) -> list[str]:
    names = ["fidelity"] if rubric.task.is_judged else []
    if any(spec.family == "assertions" for spec in rubric.fields.values()):
        names.append(ASSERTIONS)
    return names


def is_count(rubric: Rubric, field: str | None, name: str) -> bool:
    if field is not None:
        return field_metric(rubric.fields[field], name).denominator is None
    metric = _OF_ITEMS.get(name) or (FIELD_METRICS["rows"][name] if name in _SUMMED else _MEAN)
    return metric.denominator is None


def is_share_of_items(rubric: Rubric, field: str | None, name: str) -> bool:
    """Whether each item counts as simply right or wrong in it, as Wilson's interval assumes."""
    if field is None:
        return name in _OF_ITEMS or (rubric.task.is_judged and name not in (ASSERTIONS, "fidelity"))
    spec = rubric.fields[field]
    metric = field_metric(spec, name)
    is_single = spec.type not in ("list", "rows", "page") and spec.table is None
    counts_values = metric in (_VALUES["precision"], _VALUES["recall"])
    return metric is _EXACT or spec.type == "judge" or (is_single and counts_values)


def support(rubric: Rubric, totals: Totals, field: str | None, name: str) -> int:
    """The items that bear a value out: not failed, and with something to be right about."""
    counts = totals.get(field or ITEM, NOTHING)
    if name in ("failed", "failed_share") and field is None:
        return counts.n
    if name == ASSERTIONS and field is None:
        return totals.get(ASSERTED, NOTHING).with_gold
    if name == "fidelity":
        return totals.get(FIDELITY, NOTHING).with_gold
    if name in GROUNDING:
        read = [totals.get(each, NOTHING) for each in ([field] if field else rubric.fields)]
        return min(counts.with_gold, max(c.sought if name == "grounded" else c.cited for c in read))
    is_precision = field and field_metric(rubric.fields[field], name) is _VALUES["precision"]
    return counts.with_both if is_precision else counts.with_gold


def terms(
    rubric: Rubric, totals: Totals, field: str | None, name: str, zeroed: Collection[str] = ()
) -> Composition:
    """How a metric is made from the totals, for one value of it and for resampling alike."""
    if field is not None:
        return [(1, [Term(1, (field,), field_metric(rubric.fields[field], name))])]
    if name in _OF_ITEMS:
        return [(1, [Term(1, (ITEM,), _OF_ITEMS[name])])]
    if name == "fidelity":
        return [(1, [Term(1, (FIDELITY,), _MEAN)])]
    if name == ASSERTIONS:
        groups = sorted(each for each in totals if each.startswith(ASSERTED) and each != ASSERTED)
        return [(1, [Term(1, (group,), _PASSED) for group in groups or [ASSERTED]])]
    if name in _SUMMED:
        counted = tuple(field for field, spec in rubric.fields.items() if spec.tier != "noise")
        return [(1, [Term(1, counted, FIELD_METRICS["rows"][name])])]
    if rubric.task.headline_field is not None:
        return [(1, [Term(1, (rubric.task.headline_field,), _MEAN)])]
    scored = {field for field, counts in totals.items() if counts.n and field in rubric.fields}
    weights = sorted(field_weights(rubric, scored.union(zeroed)).items())
    return [
        (
            1 if name == part else getattr(rubric.mix, part),
            [Term(weight, (field,), _part(rubric, field, part)) for field, weight in weights],
        )
        for part in ((name,) if name in _PARTS else _PARTS)
    ]


def measure(
    rubric: Rubric, totals: Totals, field: str | None, name: str, zeroed: Collection[str] = ()
) -> float | None:
    """One metric of one field, or with no field of the whole."""
    parts = _weighed(rubric, totals, field, name, zeroed)
    return _mean([(share, _mean(part)) for share, part in parts])


def _weighed(
    rubric: Rubric, totals: Totals, field: str | None, name: str, zeroed: Collection[str]
) -> list[tuple[float, list[tuple[float, float | None]]]]:
    """The composition, with the value of each term."""

    def value(term: Term) -> float | None:
        if len(term.fields) != 1:
            return term.metric.of(total(totals.get(each, NOTHING) for each in term.fields))
        (only,) = term.fields
        return 0.0 if only in zeroed else term.metric.of(totals.get(only, NOTHING))

    parts = terms(rubric, totals, field, name, zeroed)
    return [(share, [(t.weight, value(t)) for t in part]) for share, part in parts]


def whole_of(rubric: Rubric, totals: Totals, field: str | None, name: str) -> float | None:
    """The 12 of "7 of 12". None for a count, and for a mean of scores."""
    if field is None and rubric.task.has_records and name not in (*_OF_ITEMS, *_SUMMED):
        return None
    found = [term for _, part in terms(rubric, totals, field, name) for term in part]
    if len(found) != 1 or (below := found[0].metric.denominator) is None:
        return None
    metric = found[0].metric
    whole = below(total(totals.get(each, NOTHING) for each in found[0].fields))
    if metric is _MEAN:
        is_check = field is not None and rubric.fields[field].type == "check"
        return whole / ONE if is_check or is_share_of_items(rubric, field, name) else None
    if metric in (_VALUES["f1"], _ROWS["row_f1"]):
        return None
    has_part_credit = (_PASSED, _VALUES["precision"], _VALUES["recall"], _ROWS["exact_row"])
    return whole / ONE if metric in has_part_credit else whole


def highest_count(
    rubric: Rubric, shown: Totals, worst: Totals, field: str | None, name: str
) -> float:
    """The most that a count could be, had the failed items said as much as their gold does.

    The `worst` totals give each a wrong value, which is not the worst for every count.
    """
    count = measure(rubric, worst, field, name) or 0
    counts = worst.get(field or ITEM, NOTHING)
    if not counts.failed:
        return count
    if field is None:
        if name == "duplicates":
            tables = (s for s in rubric.fields.values() if s.family == "rows" and s.tier != "noise")
            return sum(highest_count(rubric, shown, worst, table.name, name) for table in tables)
        if name == "abstained":
            return counts.failed
        return count + counts.failed if name == "unjudged" else count
    spec, seen = rubric.fields[field], shown.get(field, NOTHING)
    lost_values = counts.mismatched - seen.mismatched
    has_entries = spec.type in ("list", "rows") or spec.table is not None
    if name in ("missing", "abstained") or (name == "invented" and has_entries):
        return count + lost_values
    if name == "duplicates":
        return count + max(lost_values, counts.failed)
    return count + counts.failed if name == "ambiguous" else count


def dataset_metrics(rubric: Rubric, totals: Totals) -> dict[str, float | None]:
    score = measure(rubric, totals, None, "score")
    complete = measure(rubric, totals, None, "complete")
    if not complete and totals.get(ITEM, NOTHING).unlabelled:
        complete = None  # One label can show an item wrong, but only all of them show it right.
    checked = {name: measure(rubric, totals, None, name) for name in _of_checks(rubric)}
    return {"score": score, rubric.headline: score, "complete": complete, **checked}


def headline(rubric: Rubric, totals: Totals, zeroed: Collection[str] = ()) -> float | None:
    """As it is shown. With the `zeroed` fields wrong in every cell, for the veto test."""
    mean = FIDELITY if rubric.stand_in else rubric.task.headline_field
    if mean in (REWARD, FIDELITY) and zeroed:
        whole = totals.get(mean, NOTHING)
        lost = sum(totals.get(f"{mean}{name}", NOTHING).similarity for name in zeroed)
        return _MEAN.of(whole._replace(similarity=max(whole.similarity - lost, 0)))
    return measure(rubric, totals, None, rubric.shown_headline, zeroed)


class HeadlineSums:
    """`headline` with one field changed, at a cost that does not grow with the other fields."""

    def __init__(self, rubric: Rubric, totals: Totals) -> None:
        self._rubric, self._totals = rubric, totals
        self._is_composed = rubric.task.headline_field is None and not rubric.stand_in
        self._whole = _exact_sums(rubric, totals, ()) if self._is_composed else []

    def varying(
        self, family: Mapping[str, FieldSpec], zeroed: Collection[str]
    ) -> Callable[[FieldSpec], float | None]:
        """`family` is an outermost field and all its columns. The result takes one's new spec."""
        rubric = self._rubric
        if not self._is_composed:
            return lambda _: headline(rubric, self._totals, zeroed)
        totals = {name: self._totals.get(name, NOTHING) for name in family}
        own = zip(self._whole, _exact_sums(rubric, totals, ()), strict=True)
        others = [(whole[1] - score, whole[2] - weight) for whole, (_, score, weight) in own]

        def with_spec(spec: FieldSpec) -> float | None:
            sums = _exact_sums(replace(rubric, fields={**family, spec.name: spec}), totals, zeroed)
            parts = []
            for (share, score, weight), (rest, rest_weight) in zip(sums, others, strict=True):
                below = float(weight + rest_weight)
                parts.append((share, float(score + rest) / below if below else None))
            return _mean(parts)

        return with_spec


def _exact_sums(
    rubric: Rubric, totals: Totals, zeroed: Collection[str]
) -> list[tuple[float, Fraction, Fraction]]:
    """Of each part of `composed`: its share, weighted sum and weight. Exact, to be subtracted."""
    sums = []
    for share, part in _weighed(rubric, totals, None, "score", zeroed):
        known = [(weight, value) for weight, value in part if value is not None]
        score = sum((Fraction(weight * value) for weight, value in known), Fraction())
        sums.append((share, score, sum((Fraction(weight) for weight, _ in known), Fraction())))
    return sums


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


def _part(rubric: Rubric, field: str, part: str) -> Metric:
    family = rubric.fields[field].family
    return FIELD_METRICS[family]["row_f1" if (family, part) == ("rows", "f1") else part]


def _mean(weighted: list[tuple[float, float | None]]) -> float | None:
    known = [(weight, value) for weight, value in weighted if weight and value is not None]
    if len(known) <= 1:
        return known[0][1] if known else None
    return fsum(weight * value for weight, value in known) / fsum(weight for weight, _ in known)
