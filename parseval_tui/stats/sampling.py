"""A seeded, stratified sample."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

from parseval_tui.jsonio import digest

Name = TypeVar("Name")


def allocate(sizes: Mapping[Name, int], wanted: int) -> dict[Name, int]:
    """Each stratum gets ceil(wanted · its share), at least 1 and at most its size."""
    total = sum(sizes.values())
    return {name: min(size, max(1, -(-wanted * size // total))) for name, size in sizes.items()}


def draw(
    strata: Mapping[Name, Sequence[str]], wanted: int, seed: int, last: Collection[str] = ()
) -> dict[Name, list[str]]:
    """With one seed, a larger sample holds every smaller one, whatever the order of the ids.

    The ids in `last` are taken only where a stratum has too few others.
    """
    counts = allocate({name: len(ids) for name, ids in strata.items()}, wanted)
    return {
        name: sorted(ids, key=lambda id: (id in last, digest("audit", seed, id)))[: counts[name]]
        for name, ids in strata.items()
    }
