"""The tables of fields and strata. Columns give way, least useful first, as the pane narrows."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text

from parseval_tui.scoreboard.results import THIN_BELOW, FieldScore, Scoreboard, Stratum
from parseval_tui.stats.wilson import Interval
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

_COUNTS = ("tp", "fp", "fn", "wrong", "n")
_TITLES = {"interval": "95%", "precision": "prec", "grounded": "ground", "source_valid": "source"}
_ORDER = (
    "interval",
    "machine",
    "precision",
    "recall",
    "exact",
    "grounded",
    "source_valid",
    *_COUNTS,
)
_BY_USE = ("n", "precision", "recall", "fp", "fn", "tp", "interval", "machine", "wrong", "exact")
_BY_USE_IF_ROOM = ("grounded", "source_valid")
_AN_INTERVAL = "0.00–1.00"
_TIER_LOOKS = {"gate": "accent", "credit": "muted", "noise": "muted"}


@dataclass(frozen=True, slots=True)
class TreeRow:
    name: str
    label: str
    fields: Sequence[FieldScore]
    """Worst first: several for a group."""
    depth: int = 0
    unfolded: bool = False

    @property
    def is_group(self) -> bool:
        return len(self.fields) > 1

    @property
    def key(self) -> tuple[str, bool]:
        """A table is both a group and a field in it."""
        return self.name, self.is_group


def flat_rows(ranked: Sequence[FieldScore]) -> list[TreeRow]:
    return [TreeRow(field.name, field.name, [field]) for field in ranked]


def tree_rows(
    ranked: Sequence[FieldScore], unfolded: Container[str], prefix: str = "", depth: int = 0
) -> Iterator[TreeRow]:
    groups: defaultdict[str, list[FieldScore]] = defaultdict(list)
    for field in ranked:
        groups[field.name[len(prefix) :].partition(".")[0]].append(field)
    for label, fields in groups.items():
        if len(fields) == 1 or not label:
            for field in fields:
                yield TreeRow(field.name, field.name[len(prefix) :] or "(rows)", [field], depth)
            continue
        name = prefix + label
        yield TreeRow(name, label, fields, depth, name in unfolded)
        if name in unfolded:
            yield from tree_rows(fields, unfolded, f"{name}.", depth + 1)


def through(field: FieldScore, lens: str) -> float | None:
    return field.score if lens == "score" else field.metrics.get(lens)


class FieldTable:
    def __init__(self, rows: Sequence[TreeRow], lens: str, width: int) -> None:
        self._lens, self._is_tree = lens, any(row.is_group for row in rows)
        fields = [row.fields[0] for row in rows]
        longest = widest(map(self._label, rows), 8)
        self._tier = 6 if width >= 60 else 0
        self._bar = 8 if width >= 50 else 0
        left = width - min(longest, 24) - self._tier - self._bar - 8
        widths = {}
        for name in (*_BY_USE, *_BY_USE_IF_ROOM):
            texts = {_figure(field, name) for field in fields}
            if name == "interval" and lens == "score":
                texts = {_AN_INTERVAL}  # Its room is kept, so nothing moves when they come in.
            needed = 1 + (name in _COUNTS) + widest(texts, len(_TITLES.get(name, name)))
            is_known = texts - {"", "n/a"} or (name not in _BY_USE_IF_ROOM and texts - {""})
            if is_known and needed <= left:
                widths[name], left = needed, left - needed
        self._columns = {name: widths[name] for name in _ORDER if name in widths}
        self._name = min(longest, 24) + min(left, max(longest - 24, 0))
        left -= self._name - min(longest, 24)
        self._bar += min(max(left, 0), 22) if self._bar else 0

    def header(self) -> Text:
        titles = [_TITLES.get(name, name).rjust(width) for name, width in self._columns.items()]
        line = f"{'field':{self._name}} {'tier'[: self._tier]:{self._tier}} "
        return plain(
            line + self._lens.ljust(self._bar + 6)[: self._bar + 6] + "".join(titles), "muted"
        )

    def line(self, row: TreeRow, intervals: Mapping[str | None, Interval | None]) -> Text:
        field, value = row.fields[0], through(row.fields[0], self._lens)
        tier = field.tier
        if row.is_group:
            tier = "gate" if any(field.tier == "gate" for field in row.fields) else tier
            named = (each for each in row.fields if each.name != row.name)
            worst = next(named).name[len(row.name) + 1 :]
            room = sum(self._columns.values())
            figures = fitted(plain(f"  worst: {shortened(worst, room - 9)}", "muted"), room)
        else:
            figures = Text()
            for name, width in self._columns.items():
                if name == "interval":
                    figures.append(interval_text(intervals.get(field.name)).rjust(width), "muted")
                else:
                    figures.append(_figure(field, name).rjust(width))
        look = "muted" if tier == "noise" else "strong" if tier == "gate" else ""
        return joined(
            fitted(plain(shortened(self._label(row), self._name), look), self._name + 1),
            fitted(plain(tier, _TIER_LOOKS[tier]), self._tier),
            *(" ", score(value), " ", bar(value, self._bar), figures),
        )

    def _label(self, row: TreeRow) -> str:
        if not self._is_tree:
            return row.label
        if row.is_group:
            return (
                f"{'  ' * row.depth}{'▾' if row.unfolded else '▸'} {row.label} ({len(row.fields)})"
            )
        return f"{'  ' * row.depth}  {row.label}"


def _figure(field: FieldScore, name: str) -> str:
    if name in ("n", "wrong"):
        return count_text(getattr(field, name))
    if name == "machine":
        return score_text(field.machine_score) if field.machine_score != field.score else ""
    if name not in field.metrics:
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
    counts = f"{field.wrong:,} of {field.n:,} wrong" if field.wrong else f"n={field.n:,}"
    pieces = (
        fitted(joined((f"{stratum.by} ", "muted"), stratum.value), names),
        joined(score(row.score), (THIN if field.n < THIN_BELOW else " ", "doubt")),
        bar(row.score, max(min(width - names - 46, 20), 6)),
        (interval_text(interval).ljust(len(_AN_INTERVAL)) * (width >= 50), "muted"),
        (counts, "" if field.wrong else "muted"),
        (f"{stratum.failed:,} failed" if stratum.failed else "", "bad"),
        (f"{stratum.unjudged:,} unjudged" if stratum.unjudged else "", "doubt"),
    )
    return fitted(joined(*pieces, gap=" "), width)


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
