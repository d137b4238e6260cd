"""Under which key another tool keeps its ids."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from parseval_tui.errors import InputError
from parseval_tui.setup.glimpse import NO_ID, Glimpse, glimpse, id_rank


def has_own_ids(found: Glimpse) -> bool:
    """Under `id`, as the files' names, or as the keys of one object."""
    return found.is_folder or "id" in found.keys or any(entry.name for entry in found.first)


def gold_id_key(found: Glimpse, others: Iterable[Path] = ()) -> str | None:
    """The most id-like key whose values are unique. Of several, one that the `others` share."""
    if has_own_ids(found):
        return None
    lines = found.lines
    ranks = {key: id_rank(key, [line.get(key) for line in lines]) for key in found.keys}
    likely = [key for key in sorted(ranks, key=ranks.__getitem__) if ranks[key] < NO_ID]
    ids = {key: set(found.ids(key)) for key in likely}
    unique = [key for key in likely if len(ids[key]) == len(found.entries)]
    if len(unique) < 2:
        return unique[0] if unique else None
    shared: set[str] = set()
    for path in others:
        with suppress(InputError):
            other = glimpse(path)
            shared |= {key for key in unique if shared_id_key(other, ids[key])[1]}
    return min(unique, key=lambda key: key not in shared)


def shared_id_key(found: Glimpse, ids: Collection[str]) -> tuple[str | None, int]:
    """The key whose values are most often the dataset's ids, and how many of them are."""
    keys = [None] if found.is_folder else [None, *sorted(found.keys, key=id_rank)]
    shared = {key: sum(id in ids for id in set(found.ids(key))) for key in keys}
    best = None if shared[None] else max(shared, key=lambda key: shared[key])
    return best, shared[best]
