"""What `trend` and `repeats` print."""

from collections.abc import Iterator

from parseval_tui import wording
from parseval_tui.analysis.repeats import ChangingCell, ScoreSpread, Spread
from parseval_tui.analysis.trend import Point, Trend
from parseval_tui.wording import ANSWERS, aligned, plural, score_text

_MOST_FIELDS = 6
_MOST_CELLS = 20


def trend_lines(trend: Trend) -> list[str]:
    if not trend.points:
        return [f'Nothing is kept of "{trend.pipeline}" yet. Run it, or `gate`, first.']
    fields = trend.gate_fields[:_MOST_FIELDS]
    headline = wording.score_title(trend.headline)
    header = ["outputs", "time", "commit", headline, *fields, "now", "then", ""]
    rows = [header, *(_point_row(point, fields) for point in trend.points)]
    title, *table = aligned(rows, "<<<>" + ">" * len(fields) + "<<<")
    lines = [f"{trend.pipeline}, rescored under today's rules (signature {trend.signature})", ""]
    lines.append(title)
    if trend.earlier:
        lines.append(f"… {trend.earlier:,} earlier (see --last)")
    for point, line in zip(trend.points, table, strict=True):
        if point.rules_changed:
            lines.append(f"-- changed: {', '.join(point.rules_changed)}")
        lines.append(line)
        if point.note:
            lines.append(f"    {point.note}")
    return lines


def _point_row(point: Point, fields: tuple[str, ...]) -> list[str]:
    scores = [""] * (len(fields) + 1)
    if point.fields is not None:
        scores = [score_text(point.headline), *(score_text(point.fields[f]) for f in fields)]
    then = "–"
    if point.then:
        then = ANSWERS[point.then.decision] + (" (machine)" if point.then.machine else "")
    return [
        point.reference,
        wording.time_text(point.time),
        point.git_commit or "–",
        *scores,
        wording.answer_text(point.decision) if point.decision else "",
        then,
        wording.versions_text(point.versions),
    ]


def spread_lines(spread: Spread) -> list[str]:
    moving = [field for field in spread.fields if field.changing]
    header = ["", "mean", "deviation", "lowest", "highest", "cells that change"]
    size = f"{plural(spread.repeats, 'repeat')} of {plural(spread.items, 'item')}"
    lines = [f"{spread.pipeline}, run {spread.run}: {size}"]
    if any(spread.failed):
        lines.append(f"Failed in each repeat: {', '.join(map(str, spread.failed))}")
    lines += ["", *aligned([header, *map(_spread_row, [spread.headline, *moving])], "<>>>>>")]
    if same := len(spread.fields) - len(moving):
        lines.append(f"{plural(same, 'field')} did not change.")
    if spread.cells:
        rows = [[cell.id, cell.field, *_each_repeat(cell)] for cell in spread.cells[:_MOST_CELLS]]
        titles = ["item", "field", *(f"repeat {n + 1}" for n in range(spread.repeats))]
        lines += ["", *aligned([titles, *rows], "<" * len(titles))]
    if len(spread.cells) > _MOST_CELLS:
        lines.append(f"… and {len(spread.cells) - _MOST_CELLS:,} more (see `repeats --json`)")
    return [*lines, *(f"Note: {note}" for note in spread.notes)]


def _spread_row(score: ScoreSpread) -> list[str]:
    numbers = score.mean, score.deviation, score.low, score.high
    return [score.name, *map(score_text, numbers), f"{score.changing:,}"]


def _each_repeat(cell: ChangingCell) -> Iterator[str]:
    has_values = all(not isinstance(output, list | dict) for output in cell.outputs)
    has_values = has_values and any(output is not None for output in cell.outputs)
    for verdict, score, output in zip(cell.verdicts, cell.scores, cell.outputs, strict=True):
        symbol = {"right": "✓", "empty": "✓", "wrong": "✗"}.get(verdict, "?")
        yield f"{symbol} {wording.brief(output, 24) if has_values else score_text(score)}"
