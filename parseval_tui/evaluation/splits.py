"""Dev and held-out sets: read as meta, and checked for leaks."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import digest, loads
from parseval_tui.model import NO_STRATUM, Dataset, Doubt, Item
from parseval_tui.scoreboard.ledger import Where
from parseval_tui.stamps import stamp
from parseval_tui.textio import read_text

KEY = "split"
DEV, HELD_OUT = "dev", "held-out"
_NAMED_LEAKS = 3


@dataclass(frozen=True, slots=True)
class Splits:
    sides: Mapping[str, str]
    """By item id."""
    group_by: str | None = None
    seed: int = 0


def splits_path(config: Config) -> Path:
    return config.dataset.splits or config.folder / "splits.jsonl"


def split_name(name: str) -> str:
    return HELD_OUT if re.fullmatch(r"h[eo]ld[-_ ]?out", name, re.IGNORECASE) else name


def read_splits(config: Config) -> Splits:
    path = splits_path(config)
    sides: dict[str, str] = {}
    record = {}
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else (), 1):
        if not line.strip():
            continue
        try:
            record = loads(line)
            id, side = str(record["id"]), split_name(record[KEY])
        except (ValueError, KeyError, TypeError, RecursionError):
            remedy = 'A line reads {"id": "a", "split": "dev"}.'
            raise InputError("this is not a line of a split", remedy, path, number) from None
        if sides.setdefault(id, side) != side:
            raise InputError(f'item "{id}" is on both sides', "Keep one line.", path, number)
    return Splits(sides, record.get("group_by"), record.get("seed", 0))


def with_splits(dataset: Dataset, splits: Splits) -> Dataset:
    """An item's own `split` in its meta serves where the file does not name it."""
    if not splits.sides:
        return dataset
    items = tuple(
        replace(item, meta={**item.meta, KEY: side})
        if (side := splits.sides.get(item.id))
        else item
        for item in dataset.items
    )
    return replace(dataset, items=items, checksum=digest(dataset.checksum, splits.sides))


def gated_split(config: Config, items: Sequence[Item]) -> frozenset[str]:
    """The strata that `[gate] split` names: several where the meta spells it in several ways."""
    if config.gate.split is None:
        return frozenset()
    labels = {label: item for item in items for label in item.strata(KEY)}
    if NO_STRATUM in labels:
        cause = f'item "{labels[NO_STRATUM].id}" is in no split'
        raise config.error(cause, "Run `parseval-tui split --group-by KEY`.", "gate", "split")
    name = split_name(config.gate.split)
    if not (spellings := spellings_of(name, labels)):
        raise config.error(f'there is no split "{name}"', suggest(name, labels), "gate", "split")
    return spellings


def spellings_of(name: str, labels: Iterable[str]) -> frozenset[str]:
    return frozenset(label for label in labels if split_name(label) == name)


def within(spellings: frozenset[str]) -> Where:
    """With none, all items."""
    return ((KEY, spellings),) if spellings else ()


def leakage(items: Sequence[Item], documents: Documents, group_by: str | None) -> list[str]:
    """A sentence for each document and group that is in more than one split."""
    placed = [item for item in items if item.meta.get(KEY) is not None]
    found = []
    for (kind, name), sharing in shared(placed, documents, group_by).items():
        sides = {split_name(item.strata(KEY)[0]): item.id for item in sharing}
        if len(sides) > 1:
            what = "the same document" if kind is None else f'{kind} "{name}"'
            places = " and ".join(f"{side} ({id})" for side, id in sorted(sides.items()))
            found.append(f"Leakage: {what} is in {places}.")
    return found


def leakage_doubts(leaks: Sequence[str]) -> list[Doubt]:
    """One for them all."""
    if not leaks:
        return []
    named = [leak.removeprefix("Leakage: ").removesuffix(".") for leak in leaks[:_NAMED_LEAKS]]
    if len(leaks) > _NAMED_LEAKS:
        named.append(f"and {len(leaks) - _NAMED_LEAKS:,} more")
    return [Doubt("leakage", f"The splits overlap: {'; '.join(named)}")]


def shared(
    items: Sequence[Item], documents: Documents, group_by: str | None
) -> dict[tuple[str | None, Hashable], list[Item]]:
    """Items by their group, and by their document's content: a copy is the same document."""
    sharing: defaultdict[tuple[str | None, Hashable], list[Item]] = defaultdict(list)
    by_size: defaultdict[int, list[Item]] = defaultdict(list)
    for item in items:
        for label in set(item.strata(group_by)) - {NO_STRATUM} if group_by else ():
            sharing[group_by, label].append(item)
        if item.file and (found := stamp(item.file)):
            by_size[found[0]].append(item)
        elif item.file:
            sharing[None, item.file].append(item)
    for item in (item for alike in by_size.values() if len(alike) > 1 for item in alike):
        sharing[None, documents.digest(item.file)].append(item)
    return sharing
