"""Comparisons, trends and spreads as JSON. Keys may be added; none may go or change meaning."""

from dataclasses import asdict
from datetime import UTC, datetime

from parseval_tui.analysis.comparison import Comparison, Difference
from parseval_tui.analysis.overview import Overview, Standing
from parseval_tui.analysis.repeats import ScoreSpread, Spread
from parseval_tui.analysis.trend import Point, Trend
from parseval_tui.jsonio import Json
from parseval_tui.reports.json_report import FORMAT


def comparison_json(comparison: Comparison) -> dict[str, Json]:
    return {
        "format": FORMAT,
        "a": _standing(comparison.a),
        "b": _standing(comparison.b),
        "signature": comparison.signature,
        "items": comparison.items,
        "headline": _difference(comparison.headline),
        "fields": [_difference(field) for field in comparison.fields],
        "strata": [
            {
                "by": stratum.by,
                "value": stratum.value,
                "items": stratum.items,
                "headline": _difference(stratum.headline),
                "fields": [_difference(field) for field in stratum.fields],
            }
            for stratum in comparison.strata
        ],
        "cells": comparison.cells,
        "differing": comparison.differing,
        "notes": comparison.notes,
    }


def overview_json(overview: Overview) -> dict[str, Json]:
    names = [standing.pipeline for standing in overview.standings]
    return {
        "format": FORMAT,
        "signature": overview.signature,
        "pipelines": [_standing(standing) for standing in overview.standings],
        "fields": [
            {"name": f.name, "tier": f.tier, "scores": dict(zip(names, f.scores, strict=True))}
            for f in overview.fields
        ],
        "notes": overview.notes,
    }


def trend_json(trend: Trend) -> dict[str, Json]:
    return {"format": FORMAT, **asdict(trend), "points": [_point(p) for p in trend.points]}


def spread_json(spread: Spread) -> dict[str, Json]:
    scores = {"headline": _spread(spread.headline), "fields": list(map(_spread, spread.fields))}
    return {"format": FORMAT, **asdict(spread), **scores}


def _standing(standing: Standing) -> dict[str, Json]:
    board, decision, costs = standing.board, standing.decision, standing.costs
    if not (board and decision and costs):
        return {"pipeline": standing.pipeline, "decision": "undecided", "error": standing.problem}
    return {
        "pipeline": standing.pipeline,
        "decision": decision.answer,
        **({"error": decision.blocker} if decision.blocker else {}),
        "provisional": board.provisional,
        "metrics": board.metrics,
        **asdict(costs),
        "failed_share": costs.failed_share,
    }


def _difference(difference: Difference) -> dict[str, Json]:
    low, high = difference.interval or (None, None)
    delta = difference.delta
    return {
        "name": difference.name,
        # As the interval's ends are, so that rounding noise never puts it outside them.
        "delta": None if delta is None else round(delta, 12) + 0.0,
        "low": low,
        "high": high,
        "fixed": difference.fixed,
        "broken": difference.broken,
        "n": difference.n,
        "a": difference.a,
        "b": difference.b,
        **({"tier": difference.tier} if difference.tier else {}),
    }


def _point(point: Point) -> dict[str, Json]:
    time = datetime.fromtimestamp(point.time, UTC).isoformat(timespec="seconds")
    return {**asdict(point), "time": time}


def _spread(score: ScoreSpread) -> dict[str, Json]:
    summary = {"mean": score.mean, "deviation": score.deviation}
    return {**asdict(score), **summary, "lowest": score.low, "highest": score.high}
