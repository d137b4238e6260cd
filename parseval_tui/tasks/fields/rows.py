"""Pairs a table's rows: by their key, or for the most equal cells, then exact rows, then pairs."""

from collections.abc import Hashable
from functools import cached_property

from parseval_tui.tasks.assignment import undisputed_pairs
from parseval_tui.tasks.fields.fields import Field, Table
from parseval_tui.tasks.fields.limits import are_too_many, check_loop, check_pairs
from parseval_tui.tasks.fields.pairing import (
    Matcher,
    Pairing,
    Unpairable,
    by_content,
    pair_in_turn,
    solve,
)
from parseval_tui.tasks.fields.records import Flat, is_abstention
from parseval_tui.tasks.fields.values import as_text

Hits = tuple[frozenset[int], ...]
"""For each cell of one output row, the gold rows that have an equal cell in that column."""

_NESTED = frozenset({list, dict})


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


def pair_by_agreement(
    matcher: Matcher, table: Table, golds: list[Flat], outputs: list[Flat]
) -> dict[int, int]:
    """By position, output to gold. Where the options are too many to weigh, exact rows go first."""
    if are_too_many(len(golds) * len(outputs)):
        rows = _with_hits(matcher, table, golds, outputs)
        weigher = _Weigher(table, golds, len(outputs))
        if are_too_many(sum(weigher.most_options(row, hits) for row, hits in rows)):
            check_loop(table.prefix[:-1], len(golds), len(outputs))
            exact = pair_in_turn(weigher.exact(row, hits) for row, hits in rows)
            left = sorted(set(range(len(golds))).difference(exact.values()))
            right = [place for place in range(len(outputs)) if place not in exact]
            rest = _best(matcher, table, [golds[g] for g in left], [outputs[o] for o in right])
            return exact | {right[o]: left[g] for o, g in rest.items()}
    return _best(matcher, table, golds, outputs)


def _best(matcher: Matcher, table: Table, golds: list[Flat], outputs: list[Flat]) -> dict[int, int]:
    if not golds or not outputs:
        return {}
    rows = _with_hits(matcher, table, golds, outputs)
    weigher = _Weigher(table, golds, len(outputs))
    # If no two rows want the same partner most, the lesser candidates cannot matter.
    pairs = undisputed_pairs(_favourite(hits) or weigher.best(row, hits) for row, hits in rows)
    if pairs is not None:
        return pairs
    candidates, size = [], 0
    for row, hits in rows:
        candidates.append(weigher.options(row, hits))
        check_pairs(table.prefix[:-1], size := size + len(candidates[-1]))
    return solve(candidates, golds, outputs)


def _with_hits(
    matcher: Matcher, table: Table, golds: list[Flat], outputs: list[Flat]
) -> list[tuple[Flat, Hits]]:
    by_column = [
        matcher.equal_positions(
            column, [r.get(name) for r in golds], [r.get(name) for r in outputs]
        )
        for name, column in table.columns.items()
    ]
    return list(zip(outputs, zip(*by_column, strict=True), strict=False))


def _favourite(hits: Hits) -> dict[int, float] | None:
    """The one gold row that has all the hits, if those are half the columns: none can beat it."""
    found = sorted(filter(None, hits), key=len)
    if 2 * len(found) < len(hits):
        return None
    common = frozenset.intersection(*found)
    return dict.fromkeys(common, 1.0) if len(common) == 1 else None


class _Weigher:
    """Weighs the gold rows that an output row may pair with. Sets of columns are bit masks."""

    def __init__(self, table: Table, golds: list[Flat], outputs: int) -> None:
        self._table = table
        self._golds = golds
        self._scale = min(len(golds), outputs) + 1
        self._masks: dict[int, tuple[int, int]] = {}
        self._exact: dict[tuple[int, Hits], frozenset[int]] = {}

    def most_options(self, output: Flat, hits: Hits) -> int:
        """No fewer than `options` would give, at a cost that does not grow with the gold."""
        return min(sum(map(len, self._suspects(self._filled(output), hits))), len(self._golds))

    def exact(self, output: Flat, hits: Hits) -> frozenset[int]:
        """The gold rows that equal this one in every cell."""
        filled = self._filled(output)
        if (filled, hits) not in self._exact:
            found = sorted(filter(None, hits), key=len)
            is_found = found and len(found) == filled.bit_count()
            self._exact[filled, hits] = frozenset(
                position
                for position in (frozenset.intersection(*found) if is_found else ())
                if self._mask(position)[0] == filled
            )
        return self._exact[filled, hits]

    def best(self, output: Flat, hits: Hits) -> dict[int, float]:
        """The two best options, which show whether there is a tie."""
        options = self.options(output, hits)
        return {gold: options[gold] for gold in sorted(options, key=options.__getitem__)[-2:]}

    def options(self, output: Flat, hits: Hits) -> dict[int, float]:
        """A pair needs half of the cells that are filled on either side to be equal."""
        filled, scale, options = self._filled(output), self._scale, {}
        for position in frozenset[int]().union(*self._suspects(filled, hits)):
            equal = sum([position in positions for positions in hits])
            settled, unresolved = self._masks.get(position) or self._mask(position)
            either = (settled | (filled & ~unresolved)).bit_count()
            if 2 * equal >= either:
                options[position] = float((equal * scale + (equal == either)) * scale + 1)
        return options

    def _suspects(self, filled: int, hits: Hits) -> list[frozenset[int]]:
        """A row that is in `needed` of the sets is in one still, less the largest needed − 1.

        So a column with few different values, such as a currency, never makes this quadratic.
        """
        needed = (filled.bit_count() - self._slack + 1) // 2
        return sorted(hits, key=len)[: len(hits) - max(needed, 1) + 1]

    @cached_property
    def _slack(self) -> int:
        """The most unresolved cells that a gold row has. Only a record or a list can be one."""
        nested = (
            position
            for position, row in enumerate(self._golds)
            if not _NESTED.isdisjoint(map(type, row.values()))
        )
        return max((self._mask(position)[1].bit_count() for position in nested), default=0)

    def _filled(self, output: Flat) -> int:
        mask = 0
        for place, (name, column) in enumerate(self._table.columns.items()):
            value = output.get(name)
            if not column.absence.absent(value) and not is_abstention(value):
                mask |= 1 << place
        return mask

    def _mask(self, position: int) -> tuple[int, int]:
        """A gold row's settled cells, and its unresolved ones."""
        row, settled, unresolved = self._golds[position], 0, 0
        for place, (name, column) in enumerate(self._table.columns.items()):
            value = row.get(name)
            if column.absence.settled(value):
                settled |= 1 << place
            elif not column.absence.absent(value):
                unresolved |= 1 << place
        self._masks[position] = settled, unresolved
        return settled, unresolved
