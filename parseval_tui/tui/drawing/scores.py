"""The tables of fields and strata. Columns give way, least useful first, as the pane narrows."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text

from parseval_tui.scoreboard.results import THIN_BELOW, FieldScore, Scoreboard, Stratum
from parseval_tui.stats.wilson import Interval
from parseval_tui.tui.drawing.field_tree import TreeRow
from parseval_tui.tui.drawing.text import (
    bar,
    fitted,
    joined,
    plain,
    score,
    shortened,
    spread,
    widest,
)
from parseval_tui.wording import THIN, count_text, interval_text, score_text

_COUNTS = ("tp", "fp", "fn")
_TITLES = {"interval": "95%", "machine": "before review", "source_valid": "cited"}
_FIRST = ("wrong", "precision", "recall", "machine")
_MORE = ("interval", *_COUNTS, "exact", "grounded", "source_valid")
"""Only in a wide window, or under another lens: a first look needs none of them."""
_ORDER = ("wrong", "interval", "machine", "precision", "recall", *_MORE[1:])
_AN_INTERVAL = "0.00–1.00"


class FieldTable:
    def __init__(
        self,
        rows: Sequence[TreeRow],
        lens: str,
        failing: Container[str],
        width: int,
        *,
        is_wide: bool,
    ) -> None:
        """A clause fails on each of the `failing` fields."""
        self._lens, self._failing = lens, failing
        self._is_tree = any(row.is_group for row in rows)
        longest = widest((self._label(row) + self._tag(row) for row in rows), 8)
        self._bar = 8 if width >= 50 else 0
        name = min(longest, 24 if width < 70 else 28)
        left = width - name - self._bar - 7
        widths = {}
        has_more = is_wide or lens != "score"
        for column in (*_FIRST, *(_MORE if has_more else ())):
            texts = {_figure(row, column) for row in rows}
            if column == "interval" and lens == "score":
                texts = {_AN_INTERVAL}  # Its room is kept, so nothing moves when they come in.
            needed = 2 + widest(texts, len(_TITLES.get(column, column)))
            if column != lens and texts - {"", "n/a"} and needed <= left:
                widths[column], left = needed, left - needed
        self._columns = {column: widths[column] for column in _ORDER if column in widths}
        self._name = name + max(min(left, longest - name), 0)
        self._bar += min(max(left - self._name + name, 0), 22) if self._bar else 0

    def header(self) -> Text:
        titles = [_TITLES.get(name, name).rjust(width) for name, width in self._columns.items()]
        lens = self._lens.ljust(self._bar + 6)[: self._bar + 6]
        return plain(f"{'field':{self._name}} {lens}{''.join(titles)}", "muted")

    def line(self, row: TreeRow, intervals: Mapping[str | None, Interval | None]) -> Text:
        value, figures = row.score(self._lens), Text()
        for name, width in self._columns.items():
            if name == "interval":
                figures.append(interval_text(intervals.get(row.name)).rjust(width), "muted")
            else:
                text = _figure(row, name)
                is_telling = name == "wrong" and not text.startswith("0 ")
                figures.append(text.rjust(width), "" if is_telling else "muted")
        tag = self._tag(row)
        look = "muted" if "noise" in tag else "strong" if tag else ""
        name_and_tag = joined(
            (shortened(self._label(row), self._name - len(tag)), look),
            (tag, "bad" if "✗" in tag else "muted" if "noise" in tag else "accent"),
        )
        return joined(
            fitted(name_and_tag, self._name + 1), score(value), " ", bar(value, self._bar), figures
        )

    def _label(self, row: TreeRow) -> str:
        if not self._is_tree:
            return row.label
        mark = " " if not row.is_group else "▾" if row.unfolded else "▸"
        return f"{'  ' * row.depth}{mark} {row.label}"

    def _tag(self, row: TreeRow) -> str:
        if any(field.name in self._failing for field in row.fields):
            return " ✗ fails"
        tiers = {field.tier for field in row.fields}
        return " gate" if "gate" in tiers else " noise" if tiers == {"noise"} else ""


def _figure(row: TreeRow, name: str) -> str:
    own = row.own if row.is_group else row.fields
    if name == "wrong":
        cells = sum(field.n for field in own)
        return f"{sum(field.wrong for field in own):,} of {cells:,}" if cells else ""
    if len(own) > 1:
        return ""
    field = own[0]
    if name == "machine":
        return score_text(field.machine_score) if field.machine_score != field.score else ""
    # A table's are of finding its rows, and would read as 1.000 beside rows that are all wrong.
    if name not in field.metrics or (field.type == "rows" and name in ("precision", "recall")):
        return ""
    return (count_text if name in _COUNTS else score_text)(field.metrics[name])


@dataclass(frozen=True, slots=True)
class StratumRow:
    stratum: Stratum
    field: FieldScore
    score: float | None

    @property
    def key(self) -> tuple[str, str]:
        return self.stratum.by, self.stratum.value


def stratum_line(row: StratumRow, interval: Interval | None, names: int, width: int) -> Text:
    """`names` is the width of the longest key and value."""
    stratum, field = row.stratum, row.field
    names = max(min(names, width - 40), 10)
    counts = f"{field.wrong:,} of {field.n:,} wrong"
    pieces = (
        fitted(joined((f"{stratum.by} ", "muted"), stratum.value), names),
        joined(score(row.score), (THIN if field.n < THIN_BELOW else " ", "doubt")),
        bar(row.score, max(min(width - names - 52, 20), 6)),
        (counts.ljust(14), "" if field.wrong else "muted"),
        (f"{stratum.failed:,} failed" if stratum.failed else "", "bad"),
        (f"{stratum.unjudged:,} unjudged" if stratum.unjudged else "", "doubt"),
    )
    line, likely = joined(*pieces, gap=" "), f" 95%: {interval_text(interval)}"
    if interval and line.cell_len + len(likely) <= width:
        line.append(likely, "muted")
    return fitted(line, width)


def failure_lines(board: Scoreboard, key: str, width: int, most: int) -> list[Text]:
    """The first failed items, with the key that reviews them all."""
    if not board.failures:
        return []
    counts = {"failed": board.failed, "abstained": board.abstained}
    lead = f" ✗ {', '.join(f'{n:,} {word}' for word, n in counts.items() if n)} "
    lines = [
        joined((" " * len(lead) if n else lead, "bad"), f.id, (f": {f.error[:300]}", "muted"))
        for n, f in enumerate(board.failures[:most])
    ]
    first = spread(lines[0], joined((key, "accent"), " review "), width)
    return [first, *(fitted(line, width) for line in lines[1:])]
