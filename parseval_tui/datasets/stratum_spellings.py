"""One spelling for a stratum that was typed in several ways."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from parseval_tui.datasets.entries import composed, folded
from parseval_tui.model import Item


def with_one_spelling(items: Sequence[Item], keys: Iterable[str]) -> list[Item]:
    """`ACME` and `acme.` join a commoner `acme`, or a clause on that stratum would miss them."""
    result = list(items)
    for key in keys:
        values = (item.meta.get(key) for item in result)
        respelled = _respellings(Counter(value for value in values if isinstance(value, str)))
        for position, item in enumerate(result) if respelled else ():
            value = item.meta.get(key)
            if isinstance(value, str) and value in respelled:
                result[position] = replace(item, meta={**item.meta, key: respelled[value]})
    return result


def _respellings(counts: Counter[str]) -> dict[str, str]:
    usual: dict[str, str] = {}
    respelled = {}
    for value in sorted(counts, key=lambda value: (-counts[value], value)):
        plain = folded(value).removesuffix(".")
        # In a code as short as `a` or `A`, the case may be the meaning.
        spelling = usual.setdefault(plain if len(plain) > 2 else composed(value), composed(value))
        if spelling != value:
            respelled[value] = spelling
    return respelled
