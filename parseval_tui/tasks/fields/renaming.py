"""Gives a verdict the name that its row or column has now that a table's `key` has changed."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from parseval_tui.errors import InputError
from parseval_tui.model import Renamed, Verdict
from parseval_tui.tasks.fields.fields import Form
from parseval_tui.tasks.fields.pairs import Pair, walk
from parseval_tui.tasks.fields.row_keys import (
    RowKeys,
    read_row_keys,
    row_keys_text,
    with_row_keys,
)
from parseval_tui.tasks.fields.score import compare_item
from parseval_tui.tasks.fields.verdicts import cell_content, cell_pairs, set_addresses
from parseval_tui.tasks.task import Case


class _Names(NamedTuple):
    """An item's names under some keys, each with the one that it would have under none."""

    addresses: dict[tuple[str, str], str]
    """By field and address."""
    contents: dict[str, tuple[str, str]]
    """By field: the hash of its cell, and the keyless one."""


def renamed_verdicts(
    form: Form, case: Case, locale: str | None, verdicts: Iterable[Verdict]
) -> Renamed:
    stale = [
        verdict
        for verdict in verdicts
        if verdict.field in form.fields and verdict.row_keys != row_keys_text(form, verdict.field)
    ]
    if not stale:
        return {}
    now = _names(form, case, locale, {})
    former = {
        text: _names(form, case, locale, read_row_keys(text))
        for text in {verdict.row_keys for verdict in stale}
    }
    addresses = {(field, keyless): address for (field, address), keyless in now.addresses.items()}
    renamed: dict[Verdict, Verdict | None] = {}
    for verdict in stale:
        field, then = verdict.field, former[verdict.row_keys]
        current = replace(verdict, row_keys=row_keys_text(form, field))
        if not verdict.part:
            renamed[verdict] = _on_column(current, then, now)
        elif address := addresses.get((field, then.addresses.get((field, verdict.part), ""))):
            renamed[verdict] = replace(current, part=address)
        else:
            renamed[verdict] = None
    return renamed


def _on_column(verdict: Verdict, then: _Names, now: _Names) -> Verdict | None:
    """Where rows now pair otherwise, a reject stands, but nobody has accepted the new pairs."""
    judged, pairs = then.contents.get(verdict.field, (None, None))
    if judged != verdict.content or verdict.field not in now.contents:
        return None
    content, new_pairs = now.contents[verdict.field]
    is_unseen = verdict.action == "accept" and pairs != new_pairs
    return replace(verdict, content=content, action="clear" if is_unseen else verdict.action)


def _names(form: Form, case: Case, locale: str | None, keys: RowKeys) -> _Names:
    try:
        pairs = compare_item(with_row_keys(form, keys), case.item, case.output, locale).pairs
    except InputError:  # The gold has outgrown those keys: they still name rows, but pair none.
        pairs = compare_item(form, case.item, case.output, locale).pairs
    for pair in pairs:
        set_addresses(pair, lambda table: keys.get(table.name, table.rule.key_columns))
    addresses, contents = [(p.field.name, p.address) for p in walk(pairs)], _contents(pairs)
    for pair in pairs:
        set_addresses(pair, lambda _: ())
    return _Names(
        dict(zip(addresses, (pair.address for pair in walk(pairs)), strict=True)),
        {field: (contents[field], keyless) for field, keyless in _contents(pairs).items()},
    )


def _contents(pairs: list[Pair]) -> dict[str, str]:
    return {field: cell_content(cell) for field, cell in cell_pairs(pairs).items()}
