"""The scoreboard's rows: fields, groups of them, and one fold for those with little evidence."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from math import fsum

from parseval_tui.scoreboard.ranking import lowest_first
from parseval_tui.scoreboard.results import FieldScore

RARE = "\0rare"
"""The name of the fold."""
RARE_BELOW = 5
FOLD_ABOVE = 60


@dataclass(frozen=True, slots=True)
class TreeRow:
    name: str
    label: str
    fields: Sequence[FieldScore]
    """Worst first: several for a group."""
    depth: int = 0
    unfolded: bool = False
    is_rare: bool = False

    @property
    def is_group(self) -> bool:
        return len(self.fields) > 1

    @property
    def key(self) -> tuple[str, bool, bool]:
        """A table is both a group and a field in it. A group can be in the fold and outside it."""
        return self.name, self.is_group, self.is_rare

    @property
    def title(self) -> str:
        return "rare fields" if self.name == RARE else self.name

    @property
    def own(self) -> Sequence[FieldScore]:
        """Those that its figures are of. A table speaks for its columns, and noise for nothing."""
        names = {field.name for field in self.fields}
        outer = [field for field in self.fields if field.table not in names]
        return [field for field in outer if field.tier != "noise"] or outer

    def score(self, lens: str) -> float | None:
        """Each field counts by its cells."""
        known = [(f.n, value) for f in self.own if (value := through(f, lens)) is not None]
        if len(known) == 1:
            return known[0][1]
        cells = sum(n for n, _ in known)
        return fsum(n * value for n, value in known) / cells if cells else None


def through(field: FieldScore, lens: str) -> float | None:
    return field.score if lens == "score" else field.metrics.get(lens)


def flat_rows(ranked: Sequence[FieldScore]) -> list[TreeRow]:
    return [TreeRow(field.name, field.name, [field]) for field in ranked]


def tree_rows(
    ranked: Sequence[FieldScore],
    lens: str,
    unfolded: Container[str],
    named: Container[str],
    items: int,
) -> list[TreeRow]:
    """Worst first. The fields that are `named`, as by a clause, stay out of the fold."""
    # In a very small dataset, a field that half of the items have is not rare.
    least = min(RARE_BELOW, items / 2) if len(ranked) > FOLD_ABOVE else 0
    rare = [f for f in ranked if f.n < least and f.tier != "gate" and f.name not in named]
    if len(rare) < 2:
        return list(_opened(_level(ranked, lens, "", 0), lens, unfolded))
    folded = {field.name for field in rare}
    rows = _level([field for field in ranked if field.name not in folded], lens, "", 0)
    rows.append(TreeRow(RARE, f"{len(rare):,} rare fields", rare, is_rare=True))
    rows.sort(key=lambda row: lowest_first(row.score(lens)))
    return list(_opened(rows, lens, unfolded))


def _level(ranked: Sequence[FieldScore], lens: str, prefix: str, depth: int) -> list[TreeRow]:
    groups: defaultdict[str, list[FieldScore]] = defaultdict(list)
    for field in ranked:
        groups[field.name[len(prefix) :].partition(".")[0]].append(field)
    rows = []
    for label, fields in groups.items():
        if len(fields) == 1 or not label:
            rows += [TreeRow(f.name, f.name[len(prefix) :] or "(rows)", [f], depth) for f in fields]
        else:
            rows.append(TreeRow(prefix + label, f"{label} ({len(fields)})", fields, depth))
    return sorted(rows, key=lambda row: lowest_first(row.score(lens)))


def _opened(rows: Sequence[TreeRow], lens: str, unfolded: Container[str]) -> Iterator[TreeRow]:
    for row in rows:
        if not (row.is_group and row.name in unfolded):
            yield row
            continue
        yield replace(row, unfolded=True)
        inside = _level(row.fields, lens, "" if row.name == RARE else f"{row.name}.", row.depth + 1)
        yield from _opened([replace(each, is_rare=row.is_rare) for each in inside], lens, unfolded)
