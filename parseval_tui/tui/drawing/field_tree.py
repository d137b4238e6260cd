"""Fields folded by their dotted names. A group ranks as its worst field does."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from parseval_tui.scoreboard.results import FieldScore


@dataclass(frozen=True, slots=True)
class FieldRow:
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


def flat_rows(ranked: Sequence[FieldScore]) -> list[FieldRow]:
    return [FieldRow(field.name, field.name, [field]) for field in ranked]


def tree_rows(
    ranked: Sequence[FieldScore], unfolded: Container[str], prefix: str = "", depth: int = 0
) -> Iterator[FieldRow]:
    groups: defaultdict[str, list[FieldScore]] = defaultdict(list)
    for field in ranked:
        groups[field.name[len(prefix) :].partition(".")[0]].append(field)
    for label, fields in groups.items():
        if len(fields) == 1 or not label:
            for field in fields:
                yield FieldRow(field.name, field.name[len(prefix) :] or "(rows)", [field], depth)
            continue
        name = prefix + label
        yield FieldRow(name, label, fields, depth, name in unfolded)
        if name in unfolded:
            yield from tree_rows(fields, unfolded, f"{name}.", depth + 1)
