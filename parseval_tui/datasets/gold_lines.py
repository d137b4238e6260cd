"""Entries into items: which keys are about the item, and which are its gold."""

from collections.abc import Collection, Sequence
from pathlib import Path

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.document_files import DocumentFinder
from parseval_tui.datasets.entries import MISSING, Entry, id_key_in, id_of, lookup, without
from parseval_tui.datasets.evidence import read_evidence, read_page
from parseval_tui.datasets.folders import DOCUMENT_SUFFIXES
from parseval_tui.datasets.tables import cell_value
from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import Json, dumps
from parseval_tui.model import Item
from parseval_tui.tasks.table import task_named

ITEM_KEYS = frozenset({"file", "page", "meta", "evidence"})


def meta_keys(settings: DatasetSettings) -> tuple[str, ...]:
    return (*settings.strata, *filter(None, [settings.locale_key]))


def _filled_in(row: dict[str, Json]) -> dict[str, Json]:
    """A sheet cannot leave a key out. A blank is a cell that nobody has labelled yet."""
    return {key: None if cell == "null" else cell for key, cell in row.items() if cell is not None}


def _is_document(value: Json) -> bool:
    """Whether it is a document's file name, such as `a.png` in a column `image`."""
    is_name = isinstance(value, str) and len(value) < 256 and value.isprintable()
    return is_name and value.lower().endswith(DOCUMENT_SUFFIXES)


class GoldLines:
    """Reads the lines or rows of one file, or the files of one folder."""

    def __init__(
        self,
        entries: Sequence[Entry],
        settings: DatasetSettings,
        finder: DocumentFinder,
        declared: Collection[str],
    ) -> None:
        self._entries = entries
        self._settings = settings
        self._finder = finder
        self._declared = {name.partition(".")[0] for name in declared}
        self._meta_keys = meta_keys(settings)
        self._record_key = settings.record_key or "gold"
        lines = [entry for entry in entries if isinstance(entry.data, dict)]
        self._id_key = id_key_in(lines, settings.id_key)
        self._about = {self._id_key, *ITEM_KEYS, *self._meta_keys}
        self._enveloped = any(map(self._has_record, lines))
        self._needs_documents = bool(settings.task and task_named(settings.task).is_judged)

    def items(self) -> list[Item]:
        """Each with its gold as it stands: a record, a text or None."""
        if self._settings.record_key and not self._enveloped:
            raise self._no_record(self._entries[0])
        items = []
        for entry in self._entries:
            try:
                items.append(self._item(entry))
            except UnreadableError as error:
                raise entry.error(str(error), "Correct it.") from None
        return items

    def _has_record(self, entry: Entry) -> bool:
        gold = lookup(entry.data, self._record_key)
        if gold is MISSING or self._settings.record_key:
            return gold is not MISSING
        # A record may have a field of this name, as a list of metals does.
        if "gold" in self._declared:
            return isinstance(gold, dict) and "gold" in gold
        is_line = entry.name is None
        return is_line or isinstance(gold, dict) or entry.data.keys() <= {"gold", *self._about}

    def _item(self, entry: Entry) -> Item:
        line = entry.data
        if entry.name is not None and not (self._enveloped and isinstance(line, dict)):
            file, page = self._finder.by_id(entry.name)
            return Item(entry.name, line, file, page, {}, {}, entry.source, entry.line)
        id = id_of(entry, self._id_key)
        if self._enveloped:
            gold = lookup(line, self._record_key)
            if gold is MISSING:
                if line.keys() - self._about:
                    raise self._no_record(entry)
                gold = None
            elif gold is None and entry.tabular:
                gold = ""
        else:
            gold, line = self._split_flat(entry)
        file, page = self._document(id, line)
        evidence = read_evidence(line["evidence"]) if "evidence" in line else {}
        meta = self._meta(line, entry.tabular)
        return Item(id, gold, file, page, meta, evidence, entry.source, entry.line)

    def _split_flat(self, entry: Entry) -> tuple[Json, dict[str, Json]]:
        """The record and the rest. A key that is a declared field stays in the record."""
        line = entry.data
        if entry.tabular:
            line = {key: cell_value(cell) for key, cell in line.items()}
        own = set(self._declared & ITEM_KEYS)
        own |= {key for key in ("meta", "evidence") if not isinstance(line.get(key), dict | None)}
        record = without(line, self._about - self._declared - own)
        if entry.tabular and self._settings.absent == "unlabelled":
            record = _filled_in(record)
        return record or None, without(line, own) if own else line

    def _document(self, id: str, line: dict[str, Json]) -> tuple[Path | None, int | None]:
        page = read_page(line["page"]) if "page" in line else None
        name = line.get("file")
        if not name:
            file, page_in_id = self._finder.by_id(id)
            if file is None and self._needs_documents:
                file = next(map(self._finder.named, filter(_is_document, line.values())), None)
            return file, page or page_in_id
        if not isinstance(name, str) or "\0" in name:
            raise UnreadableError(f'"file" must be a path, not {dumps(name)[:40]}')
        return self._finder.named(name), page

    def _meta(self, line: dict[str, Json], tabular: bool) -> dict[str, Json]:
        meta = line.get("meta")
        if type(meta) is not dict:
            meta = cell_value(meta) or {}
            if not isinstance(meta, dict):
                raise UnreadableError('"meta" must be an object, such as {"vendor": "acme"}')
        for key in self._meta_keys:
            if key in line and key not in meta:
                meta[key] = cell_value(line[key]) if tabular else line[key]
        return meta

    def _no_record(self, entry: Entry) -> InputError:
        keys = entry.data.keys() - self._about if isinstance(entry.data, dict) else ()
        return entry.error(
            f'there is no "{self._record_key}" here',
            "Every item must keep its gold under one key, which record_key names. "
            + suggest(self._record_key, keys),
        )
