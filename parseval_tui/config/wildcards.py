"""Which patterns match a name."""

from collections.abc import Iterable
from fnmatch import fnmatchcase


def matching(patterns: Iterable[str], name: str) -> list[str]:
    """The weakest first: the shorter of two, or else the one that was written first."""
    # Only `*` is special: a field may be called `paid?` or `weight [kg]`.
    found = (p for p in patterns if fnmatchcase(name, p.replace("[", "[[]").replace("?", "[?]")))
    return sorted(found, key=len)
