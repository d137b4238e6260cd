"""Decides which output row or entry stands against which gold one."""

from collections.abc import Hashable, Iterable, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field

from parseval_tui.jsonio import Json, canonical
from parseval_tui.scoring.assignment import Candidates, best_sparse_pairs, undisputed_pairs
from parseval_tui.scoring.fields.fields import Field, Table
from parseval_tui.scoring.fields.matching import Matcher
from parseval_tui.scoring.fields.records import Flat, is_abstention, is_unresolved
from parseval_tui.scoring.fields.values import as_text

MAX_CANDIDATES = 10_000_000
"""Possible pairs in one table or list. Past this, solving it would take gigabytes."""


class Unpairable(Exception):
    """The gold cannot be paired. The arguments are the cause and the remedy."""


@dataclass(slots=True)
class Pairing:
    """By position: output to gold."""

    partners: dict[int, int] = field(default_factory=dict)
    duplicates: dict[int, int | None] = field(default_factory=dict)
    """Output rows that repeat a key, each with the gold row of that key if there is one."""


def solve(candidates: Candidates, golds: Sequence[Json], outputs: Sequence[Json]) -> dict[int, int]:
    """The best pairs. Ties are broken by content, so the order of either side changes nothing."""
    pairs = undisputed_pairs(candidates)
    if pairs is not None:
        return pairs
    gold_order, output_order = by_content(golds), by_content(outputs)
    rank = {position: place for place, position in enumerate(gold_order)}
    ranked = [{rank[g]: weight for g, weight in candidates[o].items()} for o in output_order]
    return {output_order[o]: gold_order[g] for o, g in best_sparse_pairs(ranked).items()}


def by_content(values: Sequence[Json], among: Iterable[int] | None = None) -> list[int]:
    positions = range(len(values)) if among is None else among
    return sorted(positions, key=lambda position: canonical(values[position]))


def check_size(name: str, candidates: int) -> None:
    if candidates > MAX_CANDIDATES:
        raise Unpairable(
            f'has more than {MAX_CANDIDATES:,} possible pairs in "{name}"',
            'Give a table a `key`, or a list order = "sequence".',
        )


def pair_by_agreement(
    matcher: Matcher, table: Table, golds: list[Flat], outputs: list[Flat]
) -> dict[int, int]:
    """For the most equal cells, then the most exact rows, then the most pairs."""
    if not golds or not outputs:
        return {}
    hits = []
    gold_filled, unresolved = [0] * len(golds), [0] * len(golds)
    output_filled = [0] * len(outputs)
    for place, (name, column) in enumerate(table.columns.items()):
        left, right = [row.get(name) for row in golds], [row.get(name) for row in outputs]
        hits.append(matcher.equal_positions(column, left, right))
        absent, bit = column.comparer(matcher.locale).absent, 1 << place
        for position, value in enumerate(left):
            if type(value) is dict and is_unresolved(value):
                unresolved[position] |= bit
            elif not absent(value):
                gold_filled[position] |= bit
        for position, value in enumerate(right):
            if not absent(value) and not (type(value) is dict and is_abstention(value)):
                output_filled[position] |= bit
    slack = max(map(int.bit_count, unresolved))
    scale = min(len(golds), len(outputs)) + 1
    candidates, size = [], 0
    for filled, equal_in in zip(output_filled, zip(*hits, strict=True), strict=False):
        options = {}
        for position in _suspects(equal_in, (filled.bit_count() - slack + 1) // 2):
            equal = sum([position in positions for positions in equal_in])
            either = ((gold_filled[position] | filled) & ~unresolved[position]).bit_count()
            if 2 * equal >= either:
                options[position] = float((equal * scale + (equal == either)) * scale + 1)
        candidates.append(options)
        check_size(table.prefix[:-1], size := size + len(options))
    return solve(candidates, golds, outputs)


def _suspects(equal_in: Sequence[AbstractSet[int]], needed: int) -> AbstractSet[int]:
    """A row that is in `needed` of the sets is in one of them still, less the largest needed − 1.

    So a column with few different values, such as a currency, never makes this quadratic.
    """
    kept = sorted(equal_in, key=len)[: len(equal_in) - max(needed, 1) + 1]
    return set[int]().union(*kept)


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
    left = [o for o in range(len(outputs)) if o not in pairing.partners]
    left = [o for o in left if o not in pairing.duplicates]
    keyless = [g for g, identity in enumerate(identities) if not identity]
    rest = pair_by_agreement(
        matcher, rows.table, [golds[g] for g in keyless], [outputs[o] for o in left]
    )
    pairing.partners.update((left[o], keyless[g]) for o, g in rest.items())
    invented: set[Hashable] = set()
    for position in left:
        if position not in pairing.partners and (own := _identity(matcher, key, outputs[position])):
            if own in invented:
                pairing.duplicates[position] = None
            invented.add(own)
    return pairing


def _identity(matcher: Matcher, key: dict[str, Field], row: Flat) -> Hashable:
    """None for a row whose key is absent or unresolved: it is paired by agreement instead."""
    parts = []
    for name, column in key.items():
        comparer, value = column.comparer(matcher.locale), row.get(name)
        if type(value) is dict:
            return None
        absent = comparer.absent(value)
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
) -> list[AbstractSet[int]]:
    """As `equal_positions`, but a part of a key that both sides leave out agrees too."""
    left, right = [row.get(name) for row in golds], [row.get(name) for row in outputs]
    absent = column.comparer(matcher.locale).absent
    blank = {position for position, value in enumerate(left) if absent(value)}
    equal = matcher.equal_positions(column, left, right)
    return [blank if absent(value) else hit for value, hit in zip(right, equal, strict=True)]
