"""The table that `[dataset] meta` joins to the items."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.entries import Entry, id_key_in, with_ids
from parseval_tui.datasets.formats import read_entries
from parseval_tui.datasets.tables import Names, cell_value
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.model import Item


def join_meta(
    items: Sequence[Item], path: Path, id_key: str | None, known: Collection[str]
) -> list[Item]:
    """An item's own meta wins over its row's, and its row over its document's."""
    rows = _rows(path, id_key, known)
    joined, matched = [], False
    for item in items:
        found = [rows[name] for name in _names(item) if name in rows]
        matched = matched or bool(found)
        meta: dict[str, Json] = {}
        for layer in (*found, item.meta):
            meta |= {
                key: value for key, value in layer.items() if value is not None or key not in meta
            }
        joined.append(replace(item, meta=meta))
    if not matched:
        raise InputError(
            "no row of the meta table has the id of an item",
            f'Name its rows as the items are named, such as "{items[0].id}", or set id_key.',
            path,
        )
    return joined


def _names(item: Item) -> list[str]:
    """The names of the rows that apply to an item, the most general first."""
    document = [item.file.stem, item.file.name] if item.file else []
    head, _, page = item.id.rpartition(":")
    return [*document, *([head, f"{head}.pdf"] if page.isdecimal() else []), item.id]


def _rows(path: Path, id_key: str | None, known: Collection[str]) -> dict[str, dict[str, Json]]:
    entries = read_entries(path, Names(id_key or "id", known))
    key = id_key_in(entries, id_key)
    return {id: _meta(entry, key) for id, entry in with_ids(entries, key)}


def _meta(entry: Entry, id_key: str) -> dict[str, Json]:
    if entry.flaw:
        raise entry.error(entry.flaw, "Correct it.")
    try:
        meta = {
            key: cell_value(value) if entry.tabular else value
            for key, value in entry.data.items()
            if key != id_key
        }
    except UnreadableError as error:
        raise entry.error(str(error), "Correct it.") from None
    if isinstance(meta.get("meta"), dict):
        meta |= meta.pop("meta")
    return meta
