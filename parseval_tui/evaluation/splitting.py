"""Draws the dev and held-out sets, keeping each group and each document on one side."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from parseval_tui.arguments import check_meta_keys
from parseval_tui.config.schema import Config
from parseval_tui.datasets import load_dataset
from parseval_tui.documents import Documents
from parseval_tui.errors import InputError
from parseval_tui.evaluation.splits import (
    DEV,
    HELD_OUT,
    KEY,
    Splits,
    leakage,
    read_splits,
    shared,
    splits_path,
    with_splits,
)
from parseval_tui.jsonio import digest, dumps
from parseval_tui.model import Item
from parseval_tui.store.store import store_folder
from parseval_tui.textio import write_atomically


def split_dataset(
    config: Config, group_by: str | None, share: float, seed: int, redraw: bool
) -> tuple[Path, Mapping[str, str], list[str]]:
    documents = Documents(store_folder(config.folder))
    dataset = load_dataset(config.dataset, documents.page_count, list(config.fields))
    earlier = Splits({}) if redraw else read_splits(config)
    group_by = group_by or earlier.group_by
    if group_by is not None:
        check_meta_keys([group_by], {key for item in dataset.items for key in item.meta})
    if earlier.sides and (earlier.group_by, earlier.seed) != (group_by, seed):
        raise InputError(
            "was drawn with another key or seed",
            "Pass --redraw to replace it. Items that you have tuned on may then be held out.",
            splits_path(config),
        )
    splits = make_splits(dataset.items, documents, Splits(earlier.sides, group_by, seed), share)
    leaks = leakage(with_splits(dataset, splits).items, documents, group_by)
    return _write(config, splits), splits.sides, leaks


def make_splits(
    items: Sequence[Item], documents: Documents, earlier: Splits, share: float
) -> Splits:
    """`share` of the items are held out. Those of `earlier`, and their groups, keep their side."""
    sides = {item.id: earlier.sides[item.id] for item in items if item.id in earlier.sides}
    groups = _inseparable(items, documents, earlier.group_by)
    if len(groups) < 2:
        raise InputError("all the items form one group", "Group by another key.")
    free = []
    for ids in sorted(groups, key=lambda ids: digest(earlier.seed, ids[0])):
        if known := next((sides[id] for id in ids if id in sides), None):
            sides |= {id: sides.get(id, known) for id in ids}
        else:
            free.append(ids)
    held = sum(side == HELD_OUT for side in sides.values())
    for ids in free:
        is_last_for_dev = ids is free[-1] and DEV not in sides.values()
        hold = not is_last_for_dev and (not held or held + len(ids) / 2 <= share * len(items))
        sides |= dict.fromkeys(ids, HELD_OUT if hold else DEV)
        held += len(ids) if hold else 0
    return Splits(sides, earlier.group_by, earlier.seed)


def _write(config: Config, splits: Splits) -> Path:
    path = splits_path(config)
    lines = (
        dumps({"id": id, KEY: side, "group_by": splits.group_by, "seed": splits.seed})
        for id, side in sorted(splits.sides.items())
    )
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())
    return path


def _inseparable(items: Sequence[Item], documents: Documents, key: str | None) -> list[list[str]]:
    links: defaultdict[str, list[list[Item]]] = defaultdict(list)
    for sharing in shared(items, documents, key).values():
        for item in sharing:
            links[item.id].append(sharing)
    seen: set[str] = set()
    return [sorted(_reached(item.id, links, seen)) for item in items if item.id not in seen]


def _reached(
    start: str, links: Mapping[str, Iterable[list[Item]]], seen: set[str]
) -> Iterator[str]:
    waiting = [start]
    while waiting:
        if (id := waiting.pop()) not in seen:
            seen.add(id)
            yield id
            for sharing in links.get(id, ()):
                waiting += [item.id for item in sharing]
                sharing.clear()
