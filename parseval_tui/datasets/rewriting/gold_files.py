"""The gold's files as they would be with other gold for some items. Nothing is written here."""

import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import folders, load_dataset
from parseval_tui.datasets.delimited import delimited_rows
from parseval_tui.datasets.entries import MISSING, Entry, composed, lookup, with_key
from parseval_tui.datasets.formats import format_of, read_entries
from parseval_tui.datasets.gold_lines import ITEM_KEYS, meta_keys
from parseval_tui.datasets.rewriting.csv_text import CsvText
from parseval_tui.datasets.rewriting.json_text import (
    JsonStyle,
    Span,
    inside,
    respelled,
    values_in,
    with_value,
)
from parseval_tui.datasets.tables import OWN_EXPORTS, Names, cell_value, header_position
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.jsonio import Json, canonical, dumps, loads
from parseval_tui.model import Item
from parseval_tui.textio import decode, encoded_like, splice, with_endings

BY_HAND = (
    "Type the new values in yourself, or write all of the gold as JSONL with "
    "`parseval-tui export gold --all -o new-gold.jsonl` and name that under [dataset]."
)


@dataclass(frozen=True, slots=True)
class Rewrite:
    path: Path
    before: bytes | None = field(repr=False)
    """None for a file that is new."""
    after: bytes = field(repr=False)


class GoldFiles:
    """The gold as its files have it now."""

    def __init__(self, settings: DatasetSettings, task: str, declared: Collection[str]) -> None:
        if settings.format:
            raise InputError(f"{settings.format} exports are not rewritten", BY_HAND, settings.path)
        self._settings = replace(settings, task=task, meta=None)
        self._declared = declared
        self._record_key = settings.record_key or "gold"
        known = (*declared, *meta_keys(settings), self._record_key, *ITEM_KEYS)
        self._names = Names(settings.id_key or "id", known)
        self.items = self._read(settings.path)

    @property
    def are_documents(self) -> bool:
        """There is no gold file yet."""
        return all(item.source == item.file for item in self.items.values())

    def rewrites(self, golds: Mapping[str, Json]) -> list[Rewrite]:
        """Raises `InputError` unless the files would be read back as just that."""
        by_file: defaultdict[Path, list[Item]] = defaultdict(list)
        gold = self._settings.path.absolute()
        for item in self.items.values():
            by_file[item.source if item.source and gold.is_dir() else gold].append(item)
        found = [
            self._rewrite(path, items, golds)
            for path, items in by_file.items()
            if any(item.id in golds for item in items)
        ]
        if found:
            self._check(found, golds)
        return found

    def _read(self, path: Path) -> dict[str, Item]:
        dataset = load_dataset(replace(self._settings, path=path), lambda _: 1, self._declared)
        if dataset.annotated:
            raise InputError("OmniDocBench's annotations are not rewritten", BY_HAND, path)
        return {item.id: item for item in dataset.items}

    def _rewrite(self, path: Path, items: Sequence[Item], golds: Mapping[str, Json]) -> Rewrite:
        if path == items[0].file:
            return self._new_file(items[0].id, golds[items[0].id])
        if format_of(path) not in (None, "json", "csv") or not path.is_file():
            raise InputError(f"{path.suffix or 'such'} files are not rewritten", BY_HAND, path)
        before = path.read_bytes()
        try:
            text = decode(before)
            if encoded_like(before, text) != before:
                raise InputError("its encoding cannot be kept", "Save it as UTF-8.", path)
            after = encoded_like(before, self._text(text, path, items, golds, before))
        except UnicodeEncodeError as error:
            cause = f'its encoding has no "{error.object[error.start : error.end]}"'
            raise InputError(cause, "Save it as UTF-8 and try again.", path) from None
        except (ValueError, LookupError):
            raise InputError("its layout does not allow these changes", BY_HAND, path) from None
        return Rewrite(path, before, after)

    def _new_file(self, id: str, gold: Json) -> Rewrite:
        """For a document that lies in a folder of gold and has none yet."""
        suffix = ".gold.json" if self._some_file().name.endswith(".gold.json") else ".json"
        path = self._settings.path / f"{id}{suffix}"
        return Rewrite(path, None, f"{JsonStyle.of('').spelled(gold)}\n".encode())

    def _some_file(self) -> Path:
        return next(i.source for i in self.items.values() if i.source and i.source != i.file)

    def _text(
        self, text: str, path: Path, items: Sequence[Item], golds: Mapping[str, Json], data: bytes
    ) -> str:
        added = [item.id for item in items if item.source == item.file and item.id in golds]
        items = [item for item in items if item.source != item.file]
        if added and path.suffix.lower() != ".jsonl":
            raise InputError(f'there is no item "{added[0]}"', "Add it, and try again.", path)
        if not self._settings.path.is_dir():
            entries = read_entries(path, self._names)
        elif isinstance(items[0].gold, str) and format_of(path) != "json":
            return with_endings(text, golds[items[0].id])
        else:
            entry = folders.read_file(path.parent, path.name)
            entries = [replace(entry, data=loads(values_in(text)[0].of(text)))]
        is_enveloped = any(map(self._is_envelope, entries, items))
        is_line = not (entries[0].name or entries[0].tabular)
        is_enveloped |= is_line and not any(item.gold for item in items)
        changed = {
            number: self._data(entry, item.gold, golds[item.id], is_enveloped)
            for number, (entry, item) in enumerate(zip(entries, items, strict=True))
            if item.id in golds
        }
        if entries[0].tabular:
            return splice(text, self._rows(text, path, entries, changed))
        # What the encoding lacks is written as an escape.
        style = JsonStyle.of(text, is_ascii=not _can_hold(data, dumps(list(golds.values()))))
        spans = values_in(text) if self._settings.path.is_dir() else _entry_spans(text, entries)
        new = [(*spans[n], respelled(spans[n].of(text), changed[n], style)) for n in changed]
        text = splice(text, new)
        ending = "\r\n" if "\r\n" in text else "\n"
        for id in added:
            line = Entry({self._settings.id_key or "id": id}, path, None)
            text += "" if text.endswith("\n") else ending
            text += style.spelled(self._data(line, {}, golds[id], is_enveloped)) + ending
        return text

    def _is_envelope(self, entry: Entry, item: Item) -> bool:
        held = lookup(entry.data, self._record_key) if isinstance(entry.data, dict) else MISSING
        is_a_field = (
            isinstance(item.gold, dict) and item.gold.get(self._record_key, MISSING) == held
        )
        return held is not MISSING and not is_a_field

    def _data(self, entry: Entry, old: Json, new: Json, is_enveloped: bool) -> Json:
        """The line, row or file with this gold."""
        if not isinstance(entry.data, dict):
            return new
        if not is_enveloped:
            values = _differing(old, new)
            if entry.tabular and self._settings.absent == "unlabelled":  # A blank would be that.
                values = {key: "null" if each is None else each for key, each in values.items()}
            return entry.data | values
        held = lookup(entry.data, self._record_key)
        if isinstance(held, str) and held.strip() and isinstance(new, dict):
            new = with_value(held, new, JsonStyle.of(held))  # a record inside a text
        return with_key(entry.data, self._record_key, new)

    def _rows(
        self, text: str, path: Path, entries: Sequence[Entry], changed: Mapping[int, Json]
    ) -> Iterator[tuple[int, int, str]]:
        rows, separator = delimited_rows(re.sub(r"\r\n?", "\n", text), path, self._names)
        header = rows[header_position(rows, self._names) or 0][1]
        columns = {self._names.spelled(str(name)): n for n, name in enumerate(header)}
        table = CsvText.of(text, separator, is_guarded=not OWN_EXPORTS.isdisjoint(columns))
        for number, data in changed.items():
            cells = _differing(entries[number].data, data)
            for name in cells.keys() - columns.keys():
                raise InputError(f'there is no column "{name}"', "Add it, and try again.", path)
            if cells:
                values = {columns[name]: value for name, value in cells.items()}
                yield table.with_cells(entries[number].line or 0, values)

    def _check(self, rewrites: Sequence[Rewrite], golds: Mapping[str, Json]) -> None:
        """The reader has the last word: it must find the new gold, and all else as it was."""
        path, sources = self._settings.path, {each.path for each in rewrites}
        with tempfile.TemporaryDirectory() as scratch:
            if any(each.before is None for each in rewrites):  # It must suit the other files.
                shutil.copyfile(self._some_file(), Path(scratch, self._some_file().name))
            for each in rewrites:
                Path(scratch, each.path.name).write_bytes(each.after)
            try:
                found = self._read(Path(scratch) if path.is_dir() else Path(scratch, path.name))
            except ParsevalError as error:
                raise InputError(f"with these changes, {error.cause}", BY_HAND, path) from None
        for item in self.items.values():
            if item.source not in sources and item.id not in golds:
                continue
            now = found.get(item.id)
            if now is None or not _reads_as(now.gold, golds.get(item.id, item.gold), item.gold):
                cause = f'with these changes, item "{item.id}" would be read as something else'
                raise InputError(cause, BY_HAND, item.source, item.line)


def _entry_spans(text: str, entries: Sequence[Entry]) -> list[Span]:
    """In the forms that `read_json` reads."""
    spans = values_in(text)
    if len(spans) > 1:
        return spans
    if text[spans[0].start] == "[":
        return inside(text, spans[0])
    values = inside(text, spans[0])[1::2]
    if entries[0].name is not None:
        return values
    if entries[0].line is not None:
        return spans
    wanted = canonical([entry.data for entry in entries])
    contents = [canonical(loads(each.of(text))) for each in values]
    return inside(text, values[contents.index(wanted)])


def _can_hold(data: bytes, text: str) -> bool:
    try:
        encoded_like(data, text)
    except UnicodeEncodeError:
        return False
    return True


def _differing(old: Mapping[str, Json], new: Mapping[str, Json]) -> dict[str, Json]:
    return {k: v for k, v in new.items() if k not in old or canonical(old[k]) != canonical(v)}


def _reads_as(found: Json, wanted: Json, old: Json) -> bool:
    if canonical(found) == canonical(wanted):
        return True
    if not (isinstance(found, dict) and isinstance(wanted, dict)):
        return isinstance(found, str) and found.split() == composed(wanted).split()
    new = _differing(old, wanted)
    return found.keys() == wanted.keys() and all(
        name in new and _as_cell(found[name]) == _as_cell(new[name])
        for name in _differing(found, wanted)
    )


def _as_cell(value: Json) -> str:
    """A table has no types and no padding, and may have decimal commas."""
    value = cell_value(value)
    text = value if isinstance(value, str) else "" if value is None else dumps(value)
    return " ".join(composed(text).replace(",", ".").split())
