"""Strata as a distribution, with their failed and unjudged shares, and as a cross-tab."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from parseval_tui.scoreboard.results import Scoreboard, Stratum
from parseval_tui.stats.wilson import Interval
from parseval_tui.tui.drawing.text import (
    bar,
    fitted,
    in_view,
    joined,
    plain,
    score,
    shortened,
    widest,
)
from parseval_tui.wording import THIN, interval_text, part_text, plural, score_title, worst_fields

NO_KEYS = 'To break scores down, set strata = ["KEY"] under [dataset] in gates.toml.'
_NARROW = 56
_WITH_INTERVAL = 70


class Distribution:
    def __init__(self, strata: Sequence[Stratum], board: Scoreboard | None) -> None:
        self._items = board.items if board else 0
        self._headline = score_title(board.headline) if board else ""
        self._is_judged = bool(board and board.shows_judge)
        self._names = widest((f"{stratum.by} {stratum.value}" for stratum in strata), 7)

    def header(self, width: int) -> Text:
        names, bars = self._widths(width)
        if width < _NARROW:
            return plain(f"{'stratum':{names}}{'items':>7} {self._headline:>8}", "muted")
        titles = f"{'items':>7} {'share':{bars + 5}} {self._headline:>8} "
        if width >= _WITH_INTERVAL:
            titles += f"{' 95%':10}"
        titles += f" {'failed':>10}"
        if self._is_judged:
            titles += f" {'unjudged':>10}"
        if width - names - len(titles) > 14:
            titles += "  worst field"
        return plain(f"{'stratum':{names}}{titles}", "muted")

    def line(self, stratum: Stratum, interval: Interval | None, width: int) -> Text:
        names, bars = self._widths(width)
        share = stratum.items / (self._items or 1)
        name = fitted(joined((f"{stratum.by} ", "muted"), stratum.value), names)
        thin = THIN if stratum.thin else " ", "doubt"
        value = joined("    ", score(stratum.metrics["score"]), thin)
        if width < _NARROW:
            return joined(name, f"{stratum.items:7,}", value)
        line = joined(
            *(name, f"{stratum.items:7,} {share:4.0%} ", bar(share, bars, "output"), value),
            (f" {interval_text(interval):9}" if width >= _WITH_INTERVAL else "", "muted"),
            _part(stratum.failed, stratum.items, "bad"),
            _part(stratum.unjudged, stratum.items, "doubt") if self._is_judged else "",
        )
        if (room := width - line.cell_len) > 14:
            field, _, worst = "".join(worst_fields(stratum)[:1]).rpartition(" ")
            line.append(plain(f"  {shortened(field, room - 8)} {worst}"))
        return fitted(line, width)

    def _widths(self, width: int) -> tuple[int, int]:
        if width < _NARROW:
            return max(width - 17, 8), 0
        room = width - 34 - (10 if width >= _WITH_INTERVAL else 0) - (11 if self._is_judged else 0)
        names = max(min(self._names, room - 5), 8)
        return names, max(min((room - names) // 4, 24), 5)


class CrossTab:
    def __init__(
        self, keys: tuple[str, str], strata: Mapping[tuple[str, ...], Stratum], column: int
    ) -> None:
        self.keys = keys
        self._strata = strata
        self._columns = sorted({values[1] for values in strata})
        self._names = widest((values[0] for values in strata), len(keys[0]))
        most = max((stratum.items for stratum in strata.values()), default=0)
        self._each = min(widest(self._columns, len(f"0.000 ({most:,})✗")), 20) + 2
        self.column = column
        self.move(0)

    def move(self, step: int) -> None:
        self.column = max(min(self.column + step, len(self._columns) - 1), 0)

    def at(self, row: Stratum) -> Stratum | None:
        return self._strata.get((row.value, *self._columns[self.column : self.column + 1]))

    def header(self, width: int) -> Text:
        names, shown = self._layout(width)
        titles = (fitted(f" {self._columns[n]}", self._each) for n in shown)
        more = "…" if shown.stop < len(self._columns) else ""
        return Text(joined(fitted(self.keys[0], names), *titles, more).plain, "muted")

    def line(self, row: Stratum, width: int, *, is_current: bool) -> Text:
        names, shown = self._layout(width)
        line = fitted(row.value, names)
        for n in shown:
            text = plain("  ·", "muted")
            if stratum := self._strata.get((row.value, self._columns[n])):
                unjudged = "?" if stratum.unjudged else "", "doubt"
                trouble = ("✗", "bad") if stratum.failed else unjudged
                count = f"{THIN if stratum.thin else ' '}({stratum.items:,})", "muted"
                text = joined(score(stratum.metrics["score"]), count, trouble)
            if is_current and n == self.column:
                text = joined(("[", "accent"), text, ("]", "accent"))
            else:
                text = joined(" ", text)
            line.append(fitted(text, self._each))
        return line

    def _layout(self, width: int) -> tuple[int, range]:
        names = min(self._names, width // 3) + 1
        at_once = max((width - names - 1) // self._each, 1)
        return names, in_view(self.column, at_once, len(self._columns))


def stratum_facts(stratum: Stratum) -> Text:
    counts = {"failed": stratum.failed, "unjudged": stratum.unjudged}
    facts = [plural(stratum.items, "item")]
    facts += [f"{n:,} {word} ({n / stratum.items:.0%})" for word, n in counts.items() if n]
    worst = f" Worst: {', '.join(fields)}." if (fields := worst_fields(stratum)[:3]) else ""
    few = " Too few items to rely on." if stratum.thin else ""
    name = stratum.value if len(stratum.values) > 1 else f"{stratum.by} {stratum.value}"
    return joined((name, "strong"), f": {', '.join(facts)}.{worst}", (few, "doubt"))


def _part(count: int, items: int, look: str) -> Text:
    return plain(part_text(count, items).rjust(11), look if count else "muted")
