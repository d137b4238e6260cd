"""A scoreboard as people are shown it. JSON and Python get it whole."""

from collections.abc import Mapping
from dataclasses import replace

from parseval_tui.scoreboard.metrics import ASSERTIONS
from parseval_tui.scoreboard.results import FieldScore, Scoreboard, Stratum
from parseval_tui.tasks.task import IS_ACCURATE


def on_screen(board: Scoreboard) -> Scoreboard:
    """With no judge, `fidelity` is the headline, and verdicts that nobody gave are left out."""
    name = board.stand_in
    if not name or name == board.headline:
        return board
    has_labels = any(f.name == IS_ACCURATE and f.score != f.machine_score for f in board.fields)

    def kept(metrics: Mapping[str, float | None]) -> dict[str, float | None]:
        checked = {key: value for key, value in metrics.items() if key in (name, ASSERTIONS)}
        return {"score": metrics[name], **checked}

    def shown(fields: tuple[FieldScore, ...]) -> tuple[FieldScore, ...]:
        return tuple(field for field in fields if has_labels or field.name != IS_ACCURATE)

    def stratum(each: Stratum) -> Stratum:
        metrics = kept(each.metrics)
        interval, fields = each.stand_in_interval, shown(each.fields)
        return replace(each, unjudged=0, metrics=metrics, fields=fields, interval=interval)

    return replace(
        board,
        headline=name,
        unjudged=0,
        metrics=kept(board.metrics),
        machine_metrics=kept(board.machine_metrics),
        fields=shown(board.fields),
        strata=tuple(map(stratum, board.strata)),
        interval=board.stand_in_interval,
    )
