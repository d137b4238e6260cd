"""Scores across evaluations: a plot for each series, and a line for each point."""

from collections.abc import Sequence

from rich.text import Text

from parseval_tui import wording
from parseval_tui.analysis.trend import Point, Trend
from parseval_tui.tui.drawing.comparison import ANSWER_LOOKS
from parseval_tui.tui.drawing.plot import MARGIN, Plot
from parseval_tui.tui.drawing.text import fitted, joined, plain, rule, score, widest, wrapped
from parseval_tui.wording import ANSWER_SYMBOLS, ANSWERS, score_text

_LEAST_RANGE = 0.02
"""So that a change in the fourth digit does not look like a cliff."""


def value_at(point: Point, series: str | None) -> float | None:
    """None is the headline."""
    return point.headline if series is None else (point.fields or {}).get(series)


def series_lines(
    trend: Trend, series: str | None, chosen: Point, width: int, height: int
) -> list[Text]:
    plot, count = Plot(width, height), len(trend.points)
    values = {
        n: value
        for n, point in enumerate(trend.points)
        if (value := value_at(point, series)) is not None and not point.note
    }
    low, high = min(values.values(), default=0.0), max(values.values(), default=1.0)
    if high - low < _LEAST_RANGE:
        high = min(max((low + high + _LEAST_RANGE) / 2, _LEAST_RANGE), 1)
        low = high - _LEAST_RANGE
    for n, point in enumerate(trend.points):
        if point.rules_changed:
            plot.divide(_across(n - 0.5, count), "doubt")
    places = {n: (_across(n, count), (value - low) / (high - low)) for n, value in values.items()}
    plot.line(list(places.values()), "output")
    for n, place in places.items():
        plot.mark(*place, *(("◆", "accent") if trend.points[n] is chosen else ("●", "output")))
    heading = rule(
        series or wording.score_title(trend.headline), width, score_text(value_at(chosen, series))
    )
    return [heading, *plot.lines(score_text(low), score_text(high))]


def decisions_line(trend: Trend, chosen: Point, width: int) -> Text:
    plot, count = Plot(width, 2), len(trend.points)
    marks = [Text("─", "faint")] * plot.columns
    for n, point in enumerate(trend.points):
        answer = point.decision or "undecided"
        look = "chosen" if point is chosen else ANSWER_LOOKS[answer]
        marks[plot.column_of(_across(n, count))] = Text(ANSWER_SYMBOLS[answer], look)
    return joined(("└".rjust(MARGIN), "muted"), *marks)


class PointTable:
    def __init__(self, trend: Trend, series: Sequence[str | None], width: int) -> None:
        self._trend = trend
        self._names = widest((_name(point) for point in trend.points), 3) + 3
        self._is_dated = width >= 70
        room = width - self._names - 32 - (28 if self._is_dated else 0)
        self._series = series[: max(room // 20, 1)]
        self._each = 9 if len(self._series) == 1 else 14

    def header(self) -> Text:
        headline = wording.score_title(self._trend.headline)
        names = (fitted(name or headline, self._each - 1) for name in self._series)
        dated = f"{'time (UTC)':18}{'commit':10}" if self._is_dated else ""
        titles = "".join(f"{name.plain} " for name in names)
        return plain(f"{'':{self._names}}{dated}{titles}{'by today’s rules':18}then", "muted")

    def line(self, point: Point, *, is_a: bool) -> Text:
        when = wording.time_text(point.time).removesuffix(" UTC")
        scores = (
            plain(f"({score_text(value_at(point, name))})", "muted")
            if point.note
            else score(value_at(point, name))
            for name in self._series
        )
        versions = f"  {wording.versions_text(point.versions)}" if len(self._series) > 1 else ""
        now, then = point.decision, point.then
        return joined(
            fitted(joined(("A " if is_a else "  ", "accent"), _name(point)), self._names),
            f"{when:18}{point.git_commit[:9] or '–':10}" if self._is_dated else "",
            *(fitted(text, self._each) for text in scores),
            fitted(plain(wording.answer_text(now), ANSWER_LOOKS[now]) if now else "–", 18),
            (ANSWERS[then.decision].lower() if then else "–", "muted"),
            (" ┊" if point.rules_changed else "", "doubt"),
            (versions, "muted"),
        )


def point_facts(point: Point, width: int) -> list[Text]:
    commit = f"commit {point.git_commit}" if point.git_commit else ""
    then = f"scored {score_text(point.then.headline)} then" if point.then else "not evaluated then"
    facts = wording.time_text(point.time), commit, then, wording.versions_text(point.versions)
    said = ", ".join(filter(None, facts))
    lines = wrapped(joined((point.reference, "strong"), f": {said}"), width, " ")
    if point.rules_changed:
        changed = f"┊ Changed before this point: {', '.join(point.rules_changed)}."
        lines += wrapped(plain(changed, "doubt"), width, " ")
    if point.note:
        lines += wrapped(plain(f"Left off the line. {point.note}", "doubt"), width, " ")
    return lines


def _across(place: float, count: int) -> float:
    return (place + 0.5) / count


def _name(point: Point) -> str:
    return f"@{point.reference.rpartition('@')[2]}"
