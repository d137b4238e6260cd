"""Frozen outputs, from a file or a folder, matched to a dataset's items."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from parseval_tui.config.pipelines import VendorName
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.entries import (
    MISSING,
    Entry,
    folded,
    id_key_in,
    lookup,
    with_ids,
    without,
)
from parseval_tui.datasets.formats import is_table, read_entries
from parseval_tui.datasets.output_folders import folder_entries
from parseval_tui.datasets.repeat_files import repeat_outputs
from parseval_tui.datasets.replies import (
    FAILURE_KEYS,
    NOTE_KEYS,
    noted_output,
    read_output,
    unreadable,
)
from parseval_tui.datasets.spreadsheet_values import refuse_date_serials, refuse_mixed_marks
from parseval_tui.datasets.tables import Names, cell_value
from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.datasets.vendors.table import MISFIT, has_only_labels, own_id_key, vendor_entries
from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import Json
from parseval_tui.machine import without_garbage_collection
from parseval_tui.model import Dataset, Output
from parseval_tui.tasks.table import task_of

_LINE_KEYS = NOTE_KEYS | FAILURE_KEYS | {"id", "file", "page", "meta"}


def load_outputs(
    path: Path,
    dataset: Dataset,
    *,
    id_key: str | None = None,
    record_key: str | None = None,
    ignore_unknown: bool = False,
    null_values: Collection[str] = (),
    known_fields: Collection[str] = (),
    form: VendorName | None = None,
) -> dict[str, Output]:
    """Outputs by item id. One that cannot be read has an `error`; a bad file is an `InputError`.

    `known_fields` are the declared fields and the keys that the pipeline's `rename` maps.
    """
    with without_garbage_collection():
        if path.is_dir():
            repeated = repeat_outputs(path, dataset, ignore_unknown=ignore_unknown)
            if repeated is not None:
                return repeated
            entries = folder_entries(path, dataset, ignore_unknown=ignore_unknown)
        else:
            nested = _dotted_names(dataset) if is_table(path) else ()
            known = (*known_fields, *nested, record_key or "output", *NOTE_KEYS, *FAILURE_KEYS)
            entries = read_entries(path, Names(own_id_key(form, id_key), known))
        if form:
            entries = _vendors_lines(form, entries, dataset, id_key, record_key)
            named = _by_id(entries, "id", dataset, ignore_unknown).items()
            return {id: read_output(id, e.data, task_of(dataset), "output") for id, e in named}
        key = id_key_in([entry for entry in entries if entry.name is None], id_key)
        lines = _OutputLines(entries, dataset, key, record_key, null_values, known_fields)
        outputs = {
            id: lines.output(id, entry)
            for id, entry in _by_id(entries, key, dataset, ignore_unknown).items()
        }
        if record_key:
            _refuse_unused_key(record_key, entries, outputs.values())
        if task_of(dataset).has_records and (is_table(path) or is_table(dataset.items[0].source)):
            refuse_mixed_marks(dataset, outputs, known_fields, path)
            refuse_date_serials(dataset, outputs, path)
        return outputs


def _vendors_lines(
    form: VendorName,
    entries: Sequence[Entry],
    dataset: Dataset,
    id_key: str | None,
    record_key: str | None,
) -> list[Entry]:
    """A `format` or `record_key` that fits no reply is a slip in gates.toml."""
    has_records, labels = task_of(dataset).has_records, has_only_labels(form, entries)
    lines = vendor_entries(
        form, entries, id_key, record_key, has_records=has_records, labels=labels
    )
    errors = [line.data.get("error", "") for line in lines]
    slips = (MISFIT, f'unreadable output: "{record_key}" is missing')
    if lines and all(error.startswith(slips) for error in errors):
        raise lines[0].error(errors[0], "Check the pipeline's `format` and `record_key`.")
    return lines


class _OutputLines:
    """Parts an entry's record from its notes. A key that the gold has is always the record's."""

    def __init__(
        self,
        entries: Sequence[Entry],
        dataset: Dataset,
        id_key: str,
        record_key: str | None,
        null_values: Collection[str],
        known_fields: Collection[str],
    ) -> None:
        self._task = task_of(dataset)
        self._record_key = record_key
        self._nulls = {folded(value) for value in null_values}
        golds = (item.gold for item in dataset.items if task_of(dataset).has_records)
        names = {*chain.from_iterable(golds), *known_fields}
        self._fields = {name.partition(".")[0] for name in names}
        self._notes = NOTE_KEYS - self._fields
        self._about = self._notes | ({id_key, "file", "page", "meta"} - self._fields)
        # A spreadsheet's header may have been retyped, and then the outputs have the true names.
        self._headers = Names(id_key, sorted(names)) if is_table(dataset.items[0].source) else None
        self._respelled: dict[str, str] = {}
        lines = (entry.data for entry in entries if isinstance(entry.data, dict))
        self._has_envelopes = any(map(self._is_envelope, lines))

    def output(self, id: str, entry: Entry) -> Output:
        line = entry.data
        if entry.flaw and not (isinstance(line, str) and self._task.has_records):
            return unreadable(id, entry.flaw)
        try:
            if isinstance(line, str) and self._task.has_records:
                line = unwrap_record(line)
            if not isinstance(line, dict):
                return read_output(id, line, self._task)
            raw, notes = self._split(line, entry)
        except UnreadableError as error:
            return unreadable(id, str(error))
        if self._nulls:
            notes = {key: note for key, note in notes.items() if not self._is_null(note)}
        try:
            output = noted_output(id, raw, notes, self._task, self._record_key or "output")
        except UnreadableError as error:
            raise entry.error(str(error), "Correct it, or leave it out.") from None
        if self._headers and isinstance(output.value, dict):
            self._respell(output.value, self._headers)
        return output

    def _split(self, line: dict[str, Json], entry: Entry) -> tuple[Json, dict[str, Json]]:
        if self._record_key or not self._task.has_records or self._is_envelope(line):
            raw = lookup(line, self._record_key or "output")
            is_blank_page = raw is None and entry.tabular and not self._task.has_records
            return "" if is_blank_page else raw, line
        # Among lines with an `output`, one without it and without a field is a call that failed.
        if self._has_envelopes and self._fields.isdisjoint(line.keys() - _LINE_KEYS):
            return MISSING, line
        record = without(line, self._about if entry.name is None else self._notes)
        if entry.tabular:
            record = {key: cell_value(cell) for key, cell in record.items()}
        is_empty_file = entry.name is not None and not line
        return record if record or is_empty_file else MISSING, without(line, self._fields)

    def _is_envelope(self, line: dict[str, Json]) -> bool:
        if "output" not in self._fields:
            return "output" in line
        return isinstance(line.get("output"), dict) and not self._fields.isdisjoint(line["output"])

    def _is_null(self, note: Json) -> bool:
        return isinstance(note, str) and len(note) < 80 and folded(note) in self._nulls

    def _respell(self, record: dict[str, Json], headers: Names) -> None:
        for key in [key for key in record if key not in self._fields]:
            if key not in self._respelled:
                self._respelled[key] = headers.spelled(key)
            if self._respelled[key] not in record:
                record[self._respelled[key]] = record.pop(key)


def _by_id(
    entries: Sequence[Entry], id_key: str, dataset: Dataset, ignore_unknown: bool
) -> dict[str, Entry]:
    ids = {item.id for item in dataset.items}
    known = {}
    for id, entry in with_ids(entries, id_key):
        if id in ids:
            known[id] = entry
        elif not ignore_unknown:
            raise _unknown(id, entry, dataset)
    return known


def _unknown(id: str, entry: Entry, dataset: Dataset) -> InputError:
    cause = f'the id "{id}" is not in the dataset'
    for item in dataset.items:
        if item.id.lstrip("0") == id.lstrip("0"):
            return entry.error(
                f'{cause}, but "{item.id}" is',
                "A spreadsheet may have dropped leading zeros: format the id column as text.",
            )
    nearest = suggest(id, (item.id for item in islice(dataset.items, 2000)))
    return entry.error(
        cause, f"Correct it, or set ignore_unknown = true on the pipeline. {nearest}"
    )


def _refuse_unused_key(key: str, entries: Sequence[Entry], outputs: Collection[Output]) -> None:
    """A `record_key` that no line has is a slip in gates.toml, not a pipeline that failed."""
    missing = f'no output: "{key}" is missing'
    if outputs and all(output.error == missing for output in outputs):
        keys = entries[0].data if isinstance(entries[0].data, dict) else ()
        raise entries[0].error(f'no output has the record_key "{key}"', suggest(key, keys))


def _dotted_names(dataset: Dataset) -> list[str]:
    def names(record: dict[str, Json], prefix: str) -> Iterator[str]:
        for key, value in record.items():
            yield prefix + key
            if isinstance(value, dict):
                yield from names(value, f"{prefix}{key}.")

    golds = (item.gold for item in dataset.items if task_of(dataset).has_records)
    return sorted({name for gold in golds for name in names(gold, "")})
