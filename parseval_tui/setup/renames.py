"""A pipeline's `rename`, for the gold's fields that its outputs have under other names.

Names decide first. Values decide only where one key is left that could be meant: to take
whichever key agrees with the gold would hide the very errors that are to be found.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from parseval_tui.model import Dataset, Output
from parseval_tui.setup import roles
from parseval_tui.setup.likeness import Columns, paired, share_alike
from parseval_tui.setup.words import vocabulary, words

_FILLERS = roles.PERHAPS_PREDICTED | vocabulary(
    "invoice receipt document doc transaction issue grand name amount value text data fields line"
)
_SYNONYMS = {
    **dict.fromkeys(("supplier", "merchant", "seller", "company", "store"), "vendor"),
    **dict.fromkeys(("receiver", "buyer", "client"), "customer"),
    **dict.fromkeys(("number", "no", "num", "nr"), "id"),
    **dict.fromkeys(("item", "desc"), "description"),
    "price": "amount",
    "qty": "quantity",
    "vat": "tax",
}
_ENOUGH = 0.5
"""The share of a field's values that must agree, where its name says nothing."""


@dataclass(frozen=True, slots=True)
class Renames:
    table: dict[str, str] = field(default_factory=dict)
    open: dict[str, list[str]] = field(default_factory=dict)
    """The gold's fields that several keys could stand for."""


def guess_renames(dataset: Dataset, outputs: Mapping[str, Output]) -> Renames:
    gold, given = paired(dataset, outputs)
    renames = _among(gold, "", given, "")
    free = [name for name in _tables(given) if name not in gold.table.values()]
    for table in _tables(gold):
        sources = [table] if table in given.table.values() else free
        found = {source: _among(gold, table, given, source) for source in sources}
        fitting = [s for s in sources if found[s].table or _shares_columns(gold, table, given, s)]
        if len(fitting) > 1:
            renames.open[table] = fitting
        elif fitting:
            (source,) = fitting
            if source != table:
                renames.table[source] = table
                free.remove(source)
            renames.table.update(found[source].table)
            renames.open.update(found[source].open)
    return renames


def _tables(columns: Columns) -> list[str]:
    return list(dict.fromkeys(filter(None, columns.table.values())))


def _inside(columns: Columns, table: str) -> dict[str, str]:
    """Full names, by the name within the table."""
    names = (name for name, around in columns.table.items() if around == table)
    return {name.removeprefix(f"{table}."): name for name in names}


def _shares_columns(gold: Columns, table: str, given: Columns, source: str) -> bool:
    return not _inside(gold, table).keys().isdisjoint(_inside(given, source))


def _among(gold: Columns, table: str, given: Columns, source: str) -> Renames:
    """For the columns of one table on each side, or with no tables for the values outside any."""
    wanted, offered = _inside(gold, table), _inside(given, source)
    keys = [key for key in offered if key not in wanted and key not in gold.table.values()]
    fields = [
        name
        for name, full in wanted.items()
        if gold.values[full] and name not in offered and full not in given.table.values()
    ]

    def alike(name: str, key: str) -> float:
        return share_alike(gold.values[wanted[name]], given.values[offered[key]])

    found = Renames()
    for name in list(fields):
        if named := [key for key in _eligible(keys, name) if _core(key) == _core(name)]:
            key = min(named, key=lambda key: (*_precedence(key), alike(name, key)))
            found.table[offered[key]] = wanted[name]
            keys = [key for key in keys if key not in named]
            fields.remove(name)
    for name in fields:
        eligible = _eligible(keys, name)
        shares = {key: alike(name, key) for key in eligible}
        if not shares or shares[best := max(shares, key=shares.__getitem__)] < _ENOUGH:
            continue
        rivals = [
            key
            for key in eligible
            if (shares[key] >= _ENOUGH / 2 or _is_named_for(key, name, best))
            and given.values[offered[key]] != given.values[offered[best]]
        ]
        if rivals:
            found.open[wanted[name]] = [offered[key] for key in (best, *rivals)]
        else:
            found.table[offered[best]] = wanted[name]
            keys.remove(best)
    return found


def _eligible(keys: Sequence[str], name: str) -> list[str]:
    """Not `expected_total`, nor `total_confidence`."""
    others = (roles.GOLD | roles.ABOUT_A_VALUE).difference(words(name))
    return [key for key in keys if not roles.says(others, words(key))]


def _core(name: str) -> frozenset[str]:
    """`InvoiceTotal`, `total_amount` and `TOTAL` all give total."""
    plain = [_SYNONYMS.get(word, word) for word in words(name)]
    return frozenset([word for word in plain if word not in _FILLERS] or plain[-1:])


def _precedence(key: str) -> tuple[bool, int]:
    return not roles.says(roles.PERHAPS_PREDICTED, words(key)), key.count(".")


def _is_named_for(key: str, name: str, best: str) -> bool:
    """Whether its name speaks for it at least as much as that of the key that agrees best."""
    if roles.says(roles.PREDICTED, words(key)) and not roles.says(roles.PREDICTED, words(best)):
        return True
    return len(_core(key) & _core(name)) >= max(len(_core(best) & _core(name)), 1)
