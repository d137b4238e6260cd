"""Totals as the fields and strata of a scoreboard, worst first."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from parseval_tui.scoreboard.intervals import intervals
from parseval_tui.scoreboard.ledger import Ledger, Slice
from parseval_tui.scoreboard.metrics import field_metric, field_metrics
from parseval_tui.scoreboard.results import FieldScore, Stratum
from parseval_tui.stats.wilson import Interval
from parseval_tui.tasks.tally import ITEM, NOTHING
from parseval_tui.tasks.task import Rubric

_TIER_ORDER = {"gate": 0, "credit": 1, "noise": 2}
_SPARSE_ABOVE = 200
"""With more fields than this, a stratum lists only those that it has cells in."""


def lowest_first(score: float | None) -> tuple[bool, float]:
    """A sort key that puts n/a last, and under which rounding noise is a tie."""
    return score is None, round(score or 0.0, 12)


def worst_first(fields: Iterable[FieldScore], metric: str = "score") -> tuple[FieldScore, ...]:
    """By a metric, then tier, then the most wrong cells, then name."""

    def rank(field: FieldScore) -> tuple[object, ...]:
        score = field.score if metric == "score" else field.metrics.get(metric)
        return *lowest_first(score), _TIER_ORDER[field.tier], -field.wrong, field.name

    return tuple(sorted(fields, key=rank))


def field_scores(rubric: Rubric, items: Slice, *, sparse: bool = False) -> tuple[FieldScore, ...]:
    totals, unreviewed = items.totals(), items.totals(machine=True)
    scores = []
    for name in rubric.fields.keys() & totals.keys() if sparse else rubric.fields:
        spec, counts = rubric.fields[name], totals.get(name, NOTHING)
        lens = field_metric(spec, "score")
        scores.append(
            FieldScore(
                name=name,
                type=spec.type,
                tier=spec.tier,
                lens=spec.lens,
                score=lens.of(counts),
                machine_score=lens.of(unreviewed.get(name, NOTHING)),
                n=counts.n,
                wrong=counts.n - counts.exact,
                metrics=field_metrics(spec, counts),
                table=spec.table,
                unlabelled=counts.unlabelled,
            )
        )
    return worst_first(scores)


def with_intervals(
    rubric: Rubric, items: Slice, fields: Sequence[FieldScore]
) -> tuple[Interval | None, tuple[FieldScore, ...]]:
    """The headline's interval, and the fields with theirs."""
    targets = [(name, "score") for name in (None, *(field.name for field in fields))]
    whole, *each = intervals(rubric, items, targets)
    return whole, tuple(replace(f, interval=found) for f, found in zip(fields, each, strict=True))


def stand_in_interval(rubric: Rubric, items: Slice) -> Interval | None:
    return intervals(rubric, items, [(None, rubric.stand_in)])[0] if rubric.stand_in else None


def strata(
    rubric: Rubric,
    ledger: Ledger,
    keys: Iterable[Sequence[str]],
    metrics: Callable[[Slice], Mapping[str, float | None]],
    uncertainty: bool,
) -> tuple[Stratum, ...]:
    """For each entry of `keys`, its strata; an entry of several keys is a cross-tab."""
    found = []
    for by in keys:
        for labels, items in ledger.groups(by).items():
            whole = items.totals()[ITEM]
            stratum = Stratum(
                by=",".join(by),
                value=",".join(labels),
                values=labels,
                items=whole.n,
                failed=whole.failed - whole.abstained,
                unjudged=whole.open,
                metrics=metrics(items),
                fields=field_scores(rubric, items, sparse=len(rubric.fields) > _SPARSE_ABOVE),
            )
            if uncertainty:
                interval, fields = with_intervals(rubric, items, stratum.fields)
                other = stand_in_interval(rubric, items)
                stratum = replace(
                    stratum, interval=interval, fields=fields, stand_in_interval=other
                )
            found.append(stratum)
    return tuple(sorted(found, key=partial(_stratum_rank, rubric.shown_headline)))


def _stratum_rank(headline: str, stratum: Stratum) -> tuple[object, ...]:
    wrong = sum(field.wrong for field in stratum.fields)
    return *lowest_first(stratum.metrics[headline]), -wrong, stratum.by, stratum.value
