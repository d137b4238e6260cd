"""Pipelines side by side, and the differences of two."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from parseval_tui import wording
from parseval_tui.analysis.comparison import Difference
from parseval_tui.analysis.overview import FieldRow, Overview, Standing
from parseval_tui.gate.decision import Answer
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.tasks.task import is_judges
from parseval_tui.tui.drawing.text import (
    TIER_LOOKS,
    bar,
    fitted,
    in_view,
    joined,
    plain,
    score,
    shortened,
    widest,
)
from parseval_tui.wording import THIN, score_text

ANSWER_LOOKS = {"ship": "good", "no-ship": "bad", "undecided": "doubt"}
_SHORT = {"latency, 95th percentile": "latency, 95th", "cached latency, median": "cached, median"}


def answer_of(standing: Standing) -> Answer:
    decision, board = standing.decision, standing.board
    is_early = board and decision and board.provisional and not decision.untried
    if not (decision and board) or (is_early and decision.answer == "ship"):
        return "undecided"
    return decision.answer


def decision_text(standing: Standing, *, is_current: bool) -> Text:
    answer = answer_of(standing)
    is_pending = standing.board and not standing.decision
    if is_pending or (answer == "ship" and not is_current):
        return plain("… CHECKING", "doubt")
    return plain(wording.answer_text(answer), ANSWER_LOOKS[answer])


def delta(change: float | None) -> Text:
    text = wording.delta_text(change)
    return plain(text, {"+": "good", "−": "bad"}.get(text[0], "muted"))


def cost_table(standings: Sequence[Standing]) -> dict[str, list[str]]:
    """By label, a text for each standing."""
    columns = [wording.cost_rows(s.costs) if s.costs else {} for s in standings]
    labels = {label: None for column in sorted(columns, key=len)[::-1] for label in column}
    return {
        _SHORT.get(label, label): [c.get(label, "n/a" if c else "") for c in columns]
        for label in labels
    }


class OverviewTable:
    """Shows the pipelines that fit, always with the one at `column`."""

    def __init__(self, overview: Overview, column: int, width: int) -> None:
        self._overview, self._column = overview, column
        self._boards = [s.board and on_screen(s.board) for s in overview.standings]
        count = len(overview.standings)
        longest = widest((field.name for field in overview.fields), 13) + 6
        self._each = min(widest((s.pipeline for s in overview.standings), 12) + 4, 22)
        self._names = min(longest, max(width // 3, width - count * self._each))
        at_once = max(min((width - self._names) // self._each, count), 1)
        self._each = min((width - self._names) // at_once, 30)
        self.shown = in_view(column, at_once, count)

    def summary(self, side_a: str, *, is_current: bool, with_costs: bool) -> list[Text]:
        standings = self._overview.standings
        titles = [
            joined(
                ("A ", "accent") if s.pipeline == side_a else "",
                ("B ", "accent") if n == self._column and s.pipeline != side_a else "",
                (
                    shortened(s.pipeline, self._each - 3),
                    "chosen" if n == self._column else "strong",
                ),
            )
            for n, s in enumerate(standings)
        ]
        rows = {
            "": titles,
            "decision": [decision_text(s, is_current=is_current) for s in standings],
            wording.score_title(self._overview.headline): [
                self._score(board.metrics["score"]) if board else Text() for board in self._boards
            ],
        }
        if with_costs:
            rows |= {name: list(map(plain, texts)) for name, texts in cost_table(standings).items()}
        return [self._row(plain(label, "muted"), texts) for label, texts in rows.items()]

    def line(self, field: FieldRow) -> Text:
        tier = "" if field.tier == "credit" else field.tier
        look = TIER_LOOKS.get(field.tier, "")
        name = joined(
            (shortened(field.name, self._names - 2 - len(tier)), look),
            (tier, "accent" if tier == "gate" else "muted"),
            gap=" ",
        )
        texts = []
        for value, board in zip(field.scores, self._boards, strict=True):
            is_unknown = board and is_judges(field.name) and board.metrics["score"] is None
            texts.append(self._score(None if is_unknown else value) if board else Text())
        return self._row(name, texts)

    def _score(self, value: float | None) -> Text:
        return joined(score(value), " ", bar(value, self._each - 8))

    def _row(self, label: Text, texts: Sequence[Text]) -> Text:
        cells = (fitted(texts[n], self._each) for n in self.shown)
        return joined(fitted(label, self._names - 1), " ", *cells)


@dataclass(frozen=True, slots=True)
class DifferenceRow:
    """A field, or all of them, over all items or in one stratum."""

    label: str
    difference: Difference
    field: str = ""
    stratum: tuple[str, str] | None = None


class DifferenceTable:
    def __init__(self, labels: int, reach: float, width: int) -> None:
        """`labels` is the longest label's width, and `reach` the largest change to plot."""
        self._reach = reach or 1.0
        self._has_sides, self._has_interval = width >= 76, width >= 60
        taken = 22 + (12 if self._has_sides else 0) + (19 if self._has_interval else 0)
        self._names = max(min(labels + 1, width - taken - 5, 60), 8)
        self._n = 7 if width - taken - self._names >= 5 else 0
        room = width - taken - self._names - self._n - 2
        self._half = min((room - 1) // 2, 24) if room > 12 else 0

    def header(self, title: str) -> Text:
        sides = f"{'A':>5} {'B':>5} " if self._has_sides else ""
        interval = f"{' 95% interval':19}" if self._has_interval else ""
        items = "items ".rjust(self._n) if self._n else ""
        plot = f"  {'worse ':>{self._half}}0 better" if self._half > 6 else ""
        titles = f"{sides}change {interval}broken fixed{items}{plot}"
        return plain(f"{title:{self._names}}{titles}", "muted")

    def line(self, row: DifferenceRow) -> Text:
        found = row.difference
        look = TIER_LOOKS.get(found.tier or "", "")
        interval = wording.delta_interval_text(found.interval) if _has_moved(found) else ""
        return joined(
            fitted(plain(shortened(row.label, self._names - 1), look), self._names),
            f"{score_text(found.a):>5} {score_text(found.b):>5} " if self._has_sides else "",
            fitted(delta(found.delta), 6, right=True),
            ("*" if found.is_clear else " ", "accent"),
            (f" {interval:18}" if self._has_interval else "", "" if found.is_clear else "muted"),
            (f"{found.broken:6,}", "bad" if found.broken else "muted"),
            (f"{found.fixed:6,}", "good" if found.fixed else "muted"),
            (f"{found.n:{self._n - 1},}" if self._n else "", "muted"),
            (THIN if found.thin else " ", "doubt"),
            joined("  ", self._whiskers(found)) if self._half else "",
        )

    def _whiskers(self, found: Difference) -> Text:
        def place(value: float) -> int:
            return self._half + round(max(min(value / self._reach, 1), -1) * self._half)

        marks = [" "] * (2 * self._half + 1)
        marks[self._half] = "│"
        if found.delta is None or not _has_moved(found):
            return Text("".join(marks), "faint")
        low, high = found.interval or (found.delta, found.delta)
        for n in range(place(low), place(high) + 1):
            marks[n] = "┼" if n == self._half else "─"
        arrow = "▸" if found.delta > 0 else "◂"
        is_beyond = abs(found.delta) > self._reach + 1e-9
        marks[place(found.delta)] = arrow if is_beyond else "●"
        return Text("".join(marks), str(delta(found.delta).style) if found.is_clear else "muted")


def _has_moved(found: Difference) -> bool:
    return bool(found.broken or found.fixed or abs(found.delta or 0) > 1e-12)
