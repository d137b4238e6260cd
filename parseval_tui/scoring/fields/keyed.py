"""Pairs the rows of a table that has a key."""

from collections.abc import Hashable

from parseval_tui.scoring.fields.agreement import pair_by_agreement
from parseval_tui.scoring.fields.fields import Field
from parseval_tui.scoring.fields.matching import Matcher
from parseval_tui.scoring.fields.pairing import Pairing, Unpairable, by_content
from parseval_tui.scoring.fields.records import Flat
from parseval_tui.scoring.fields.values import as_text


def pair_by_key(matcher: Matcher, rows: Field, golds: list[Flat], outputs: list[Flat]) -> Pairing:
    assert rows.table is not None
    key = {n: rows.table.columns[n] for n in rows.rule.key_columns if n in rows.table.columns}
    identities = [_identity(matcher, key, row) for row in golds]
    _check_unique(rows, golds, identities)
    hits = [_same_key(matcher, name, column, golds, outputs) for name, column in key.items()]
    pairing, taken = Pairing(), set()
    for position, equal_in in enumerate(zip(*hits, strict=True)):
        smallest, *others = sorted(equal_in, key=len)
        same = [g for g in smallest if identities[g] and all(g in other for other in others)]
        if len(same) > 1:  # a tolerance, or a currency on one side only
            own = _identity(matcher, key, outputs[position])
            same = [g for g in same if identities[g] == own] or by_content(golds, same)
        if free := [g for g in same if g not in taken]:
            pairing.partners[position] = free[0]
            taken.add(free[0])
        elif same:
            pairing.duplicates[position] = same[0]
    left, unknown = [], set()
    for position, row in enumerate(outputs):
        if position not in pairing.partners and position not in pairing.duplicates:
            if (own := _identity(matcher, key, row)) and own in unknown:
                pairing.duplicates[position] = None
            else:
                left.append(position)
                unknown.add(own)
    keyless = [g for g, identity in enumerate(identities) if not identity]
    rest = pair_by_agreement(
        matcher, rows.table, [golds[g] for g in keyless], [outputs[o] for o in left]
    )
    pairing.partners.update((left[o], keyless[g]) for o, g in rest.items())
    return pairing


def _identity(matcher: Matcher, key: dict[str, Field], row: Flat) -> Hashable:
    """None for a row whose key is absent or unresolved: it is paired by agreement instead."""
    parts = []
    for name, column in key.items():
        comparer, value = column.comparer(matcher.locale), row.get(name)
        absent = comparer.absent(value)
        if not absent and (type(value) is dict or not comparer.settled(value)):
            return None
        parts.append(None if absent else comparer.normalised(value, comparer.type_of(value)))
    return tuple(parts) if any(parts) else None


def _check_unique(rows: Field, golds: list[Flat], identities: list[Hashable]) -> None:
    seen = set()
    for row, identity in zip(golds, identities, strict=True):
        if identity and identity in seen:
            shown = ", ".join(f"{n} = {as_text(row.get(n))}" for n in rows.rule.key_columns)
            raise Unpairable(
                f'has two rows of "{rows.name}" with the key {shown}',
                "Add a column to `key`, or leave `key` out to pair rows by agreement.",
            )
        seen.add(identity)


def _same_key(
    matcher: Matcher, name: str, column: Field, golds: list[Flat], outputs: list[Flat]
) -> list[frozenset[int]]:
    """As `equal_positions`, but a part of a key that both sides leave out agrees too."""
    left, right = [row.get(name) for row in golds], [row.get(name) for row in outputs]
    absent = column.absence.absent
    blank = frozenset(position for position, value in enumerate(left) if absent(value))
    equal = matcher.equal_positions(column, left, right)
    return [blank if absent(value) else hit for value, hit in zip(right, equal, strict=True)]
