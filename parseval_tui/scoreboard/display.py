"""A scoreboard as people are shown it. JSON and Python get it whole."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from parseval_tui.scoreboard.metrics import ASSERTIONS
from parseval_tui.scoreboard.ranking import worst_first
from parseval_tui.scoreboard.results import FieldScore, Scoreboard, Stratum
from parseval_tui.tasks.task import IS_ACCURATE, is_judges

_Scores = TypeVar("_Scores", Scoreboard, Stratum)


def on_screen(board: Scoreboard) -> Scoreboard:
    """With no judge, `fidelity` is the headline, and verdicts that nobody gave are left out."""
    name = board.stand_in
    if not name:
        return _without_unknowns(board) if board.unjudged else board
    if name == board.headline:
        return board
    has_labels = any(f.name == IS_ACCURATE and f.score != f.machine_score for f in board.fields)

    def kept(metrics: Mapping[str, float | None]) -> dict[str, float | None]:
        checked = {key: value for key, value in metrics.items() if key in (name, ASSERTIONS)}
        return {"score": metrics[name], **checked}

    def shown(scores: Scoreboard | Stratum) -> tuple[FieldScore, ...]:
        fields = (field for field in scores.fields if has_labels or field.name != IS_ACCURATE)
        return _of_judged_pages(fields, scores.unjudged)

    def stratum(each: Stratum) -> Stratum:
        metrics = kept(each.metrics)
        interval, fields = each.stand_in_interval, shown(each)
        return replace(each, unjudged=0, metrics=metrics, fields=fields, interval=interval)

    return replace(
        board,
        headline=name,
        unjudged=0,
        metrics=kept(board.metrics),
        machine_metrics=kept(board.machine_metrics),
        fields=shown(board),
        strata=tuple(map(stratum, board.strata)),
        interval=board.stand_in_interval,
    )


def _without_unknowns(board: Scoreboard) -> Scoreboard:
    """The gate counts an unjudged page as wrong. With none judged, that 0 would be no score."""

    def known(scores: _Scores, unknown: int) -> _Scores:
        if not scores.unjudged or unknown < scores.items:
            return scores
        fields = tuple(_unknown(f) if is_judges(f.name) else f for f in scores.fields)
        metrics = {**scores.metrics, **nothing(scores.metrics)}
        return replace(scores, metrics=metrics, fields=worst_first(fields), interval=None)

    def nothing(metrics: Mapping[str, float | None]) -> dict[str, None]:
        return {name: None for name in ("score", board.headline, "complete") if name in metrics}

    shown = known(board, board.unjudged + board.failed + board.abstained)
    if shown is not board:
        shown = replace(shown, machine_metrics={**board.machine_metrics, **nothing(board.metrics)})
    return replace(shown, strata=tuple(known(s, s.unjudged + s.failed) for s in board.strata))


def _unknown(field: FieldScore) -> FieldScore:
    metrics = dict.fromkeys(field.metrics)
    return replace(
        field, score=None, machine_score=None, n=0, wrong=0, metrics=metrics, interval=None
    )


def _of_judged_pages(fields: Iterable[FieldScore], unjudged: int) -> tuple[FieldScore, ...]:
    """Where only people give verdicts, a page that nobody has looked at is not a wrong one."""

    def restated(field: FieldScore) -> FieldScore:
        n, wrong = field.n - unjudged, field.wrong - unjudged
        if n <= 0:
            return _unknown(field)
        score = 1 - wrong / n
        metrics = {**field.metrics, "score": score, "exact": score}
        return replace(
            _unknown(field), score=score, machine_score=score, n=n, wrong=wrong, metrics=metrics
        )

    return worst_first(restated(f) if f.name == IS_ACCURATE else f for f in fields)
