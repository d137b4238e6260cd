"""A scoreboard as people are shown it. JSON and Python get it whole."""

from dataclasses import replace

from parseval_tui.scoreboard.results import FieldScore, Scoreboard, Stratum
from parseval_tui.tasks.task import IS_ACCURATE


def on_screen(board: Scoreboard) -> Scoreboard:
    """With no judge, `fidelity` is the headline, and verdicts that nobody gave are left out."""
    name = board.stand_in
    if not name or name == board.headline:
        return board
    has_labels = board.unjudged + board.failed + board.abstained < board.items

    def shown(fields: tuple[FieldScore, ...]) -> tuple[FieldScore, ...]:
        return tuple(field for field in fields if has_labels or field.name != IS_ACCURATE)

    def stratum(each: Stratum) -> Stratum:
        metrics = {"score": each.metrics[name], name: each.metrics[name]}
        interval, fields = each.stand_in_interval, shown(each.fields)
        return replace(each, unjudged=0, metrics=metrics, fields=fields, interval=interval)

    return replace(
        board,
        headline=name,
        unjudged=0,
        metrics=dict.fromkeys(("score", name), board.metrics[name]),
        machine_metrics=dict.fromkeys(("score", name), board.machine_metrics[name]),
        fields=shown(board.fields),
        strata=tuple(map(stratum, board.strata)),
        interval=board.stand_in_interval,
    )
