"""Datasets whose scores can be worked out in the head."""

from tests.projects import Sample

SHIP, NO_SHIP, UNDECIDED = 0, 1, 2


def require(**keys):
    def toml(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
        return str(value).lower() if isinstance(value, bool) else repr(value)

    return "[[gate.require]]\n" + "".join(f"{key} = {toml(value)}\n" for key, value in keys.items())


def totals(folder, pattern, toml, **options):
    """An item for each letter of the pattern, with the one field `total`.

    r right, w wrong, m missing, f failed, i invented, e empty on both sides, F failed with no gold.
    """
    gold = {str(n): {"total": None if kind in "ieF" else "10"} for n, kind in enumerate(pattern)}
    return Sample(folder, gold, outputs_of(pattern), toml, **options)


def outputs_of(pattern):
    said = {"r": "10", "w": "11", "i": "11", "m": None, "e": None}
    return {str(n): {"total": said[kind]} for n, kind in enumerate(pattern) if kind in said}


def vendors(names):
    return {str(n): {"vendor": name} if name != "-" else {} for n, name in enumerate(names)}
