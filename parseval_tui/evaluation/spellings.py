"""Points out strata that look like one name typed in several ways.

They are not joined: that could average a failing stratum away under `each`.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from parseval_tui.config.schema import Config
from parseval_tui.model import Item


def lookalike_strata(config: Config, items: Sequence[Item]) -> Iterator[str]:
    clauses = config.gate.require
    keys = {*config.dataset.strata, *(key for c in clauses for key in (c.each, *c.where) if key)}
    for key in sorted(keys):
        alike: defaultdict[str, list[str]] = defaultdict(list)
        for label in sorted({label for item in items for label in item.strata(key)}):
            plain = unicodedata.normalize("NFKC", label).casefold().removesuffix(".")
            alike[" ".join(plain.split())].append(f'"{label}"')
        if spellings := next((labels for labels in alike.values() if len(labels) > 1), None):
            named = " and ".join(spellings[:3])
            yield f"{key}: {named} are separate strata. If they are one, spell them alike."
