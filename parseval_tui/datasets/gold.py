"""A dataset from its settings: the form of its gold, its task and its checksum."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from operator import itemgetter
from pathlib import Path

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import folders
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.document_files import DocumentFinder, document_items, page_items
from parseval_tui.datasets.entries import Entry, with_ids
from parseval_tui.datasets.formats import read_entries
from parseval_tui.datasets.gold_lines import ITEM_KEYS, GoldLines, meta_keys
from parseval_tui.datasets.meta import join_meta
from parseval_tui.datasets.omnidocbench import annotated_items, is_annotated
from parseval_tui.datasets.passed_over import passed_over_notes
from parseval_tui.datasets.tables import Names
from parseval_tui.datasets.unwrap import kind_of, unwrap_record
from parseval_tui.datasets.vendors.table import as_gold, own_id_key, vendor_entries
from parseval_tui.errors import InputError
from parseval_tui.jsonio import digest_in_parts
from parseval_tui.machine import without_garbage_collection
from parseval_tui.model import Dataset, Item
from parseval_tui.tasks.table import task_for, task_named
from parseval_tui.tasks.task import Content, Task

_OPENS_AS_RECORD = re.compile(r'\s*(?:```\w*\s*)?\{\s*["}]')


def load_dataset(
    settings: DatasetSettings,
    count_pages: Callable[[Path], int],
    known_fields: Collection[str] = (),
) -> Dataset:
    """`known_fields` are the declared fields' names. Raises `InputError`."""
    with without_garbage_collection():
        given = task_named(settings.task) if settings.task else None
        items, annotated = _items(settings, given, count_pages, known_fields)
        if not items:
            raise InputError(
                "the dataset has no items",
                "Point [dataset] path at gold (JSONL, JSON, CSV, xlsx, or a folder of <id>.json "
                "or <id>.md) or at a folder of PDFs.",
                settings.path,
            )
        _refuse_repeats(items)
        if annotated and given and given.gold == "record":
            raise InputError("OmniDocBench has no records", 'Set task = "markdown".', settings.path)
        has_gaps = settings.absent == "unlabelled"
        content = "page" if annotated else _content_of(items) or ("record" if has_gaps else None)
        task = given or task_for(content)
        has_unlabelled = task.gold == "record" and (has_gaps or _are_documents(items))
        if has_unlabelled:
            items += _documents_without_gold(settings, items)
            items = list(map(_with_record, items))
        elif task.gold is None or not annotated:
            items = _with_gold_for(task, items)
        if settings.meta:
            items = join_meta(items, settings.meta, settings.id_key, meta_keys(settings))
        hashed = sorted(((item.id, item.gold, item.meta) for item in items), key=itemgetter(0))
        notes = () if annotated else passed_over_notes(settings, items)
        annotated = annotated and task.gold == "page"
        checksum = digest_in_parts(hashed)
        return Dataset(task.name, tuple(items), checksum, annotated, notes, has_unlabelled)


def _documents_below(folder: Path) -> list[str]:
    return folders.with_suffix(folders.file_names(folder, deep=True), folders.DOCUMENT_SUFFIXES)


def _are_documents(items: Sequence[Item]) -> bool:
    return all(item.file is not None and item.source == item.file for item in items)


def _documents_without_gold(settings: DatasetSettings, items: Sequence[Item]) -> list[Item]:
    """From `files` or a folder of gold. Without them, the labelled part would pass for all."""
    if _are_documents(items):
        return []
    real = cache(os.path.realpath)

    def place(file: Path) -> tuple[str, str]:
        """The same for a PDF and the picture of it that lies beside it."""
        return real(file.parent), file.stem

    ids, places = {item.id for item in items}, {place(item.file) for item in items if item.file}
    found: dict[str, Item] = {}
    for folder in (p.absolute() for p in (settings.path, settings.files) if p and p.is_dir()):
        for each in document_items(folder, _documents_below(folder)):
            if each.file and each.id not in ids and place(each.file) not in places:
                found.setdefault(each.id, each)
    return list(found.values())


def _items(
    settings: DatasetSettings,
    task: Task | None,
    count_pages: Callable[[Path], int],
    declared: Collection[str],
) -> tuple[list[Item], bool]:
    """The items, and whether they are OmniDocBench's."""
    path = settings.path.absolute()
    folder = path if path.is_dir() else path.parent
    wants_records = task.gold == "record" if task else settings.absent == "unlabelled"

    def of_documents(names: Sequence[str]) -> list[Item]:
        if wants_records:
            return document_items(folder, names)
        return page_items(folder, names, count_pages)

    if folder == path:
        names = _gold_names(path, settings, task)
        if not names:
            documents = _documents_below(path)
            # Text files beside documents may be anything, unless a task says that there is gold.
            if (task and task.gold) or not documents:
                names = folders.with_suffix(folders.file_names(path), (".txt",))
            if not names:
                return of_documents(documents), False
        entries = [folders.read_file(path, name) for name in names]
    elif path.suffix.lower() in folders.DOCUMENT_SUFFIXES and path.exists():
        return of_documents([path.name]), False
    else:
        known = (*declared, *meta_keys(settings), settings.record_key or "gold", *ITEM_KEYS)
        entries = read_entries(path, Names(own_id_key(settings.format, settings.id_key), known))
    for entry in entries:
        if entry.flaw:
            _unwrap_or_refuse(entry)
    if settings.format:
        has_records = task is None or task.has_records
        keys = settings.id_key, settings.record_key
        lines = vendor_entries(
            settings.format, entries, *keys, has_records=has_records, labels=True
        )
        entries, settings = list(map(as_gold, lines)), replace(settings, record_key="gold")
    files = settings.files.absolute() if settings.files else None
    if is_annotated(entries):
        return annotated_items(entries, folder, files), True
    finder = DocumentFinder(folder, files)
    return GoldLines(entries, settings, finder, declared).items() if entries else [], False


def _unwrap_or_refuse(entry: Entry) -> None:
    """A gold file may have a fence around its JSON. Any other flaw stops the reading."""
    error = entry.error(entry.flaw or "", "Correct it.")
    if not (isinstance(entry.data, str) and entry.data.lstrip().startswith("```")):
        raise error
    try:
        entry.data = unwrap_record(entry.data)
    except UnreadableError:
        raise error from None


def _gold_names(folder: Path, settings: DatasetSettings, task: Task | None) -> list[str]:
    """The gold files of a folder: none if it is a folder of documents."""
    names = folders.file_names(folder)
    if settings.meta and settings.meta.absolute().parent == folder:
        names = [name for name in names if name != settings.meta.name]
    documents = {*map(folders.stem, folders.with_suffix(names, folders.DOCUMENT_SUFFIXES))}
    if task and task.gold is None and documents:
        return []
    names = folders.with_suffix(names, folders.GOLD_SUFFIXES) or names
    records = folders.with_suffix(names, (".json",))
    pages = folders.with_suffix(names, folders.MARKDOWN_SUFFIXES)
    if records and pages and task is None:
        raise InputError(
            f"the folder has both records ({records[0]}) and markdown ({pages[0]})",
            'Set task = "fields" or task = "markdown" under [dataset].',
            folder,
        )
    gold = (pages or records) if task and task.gold == "page" else (records or pages)
    # A manifest or some notes among many documents are not their gold.
    named = {folders.stem(name).partition(":")[0] for name in gold}
    is_stray = task is None and len(documents) > len(gold) and not documents & named
    return [] if is_stray else gold


def _refuse_repeats(items: Sequence[Item]) -> None:
    if len({item.id for item in items}) < len(items):
        entries = (Entry(None, item.source or Path(), item.line, name=item.id) for item in items)
        list(with_ids(entries, "id"))  # Raises at the first repeat.


def _content_of(items: Sequence[Item]) -> Content | None:
    if any(isinstance(item.gold, dict | list) for item in items):
        return "record"
    golds = [item.gold for item in items if item.gold is not None]
    texts = [gold for gold in golds if isinstance(gold, str) and gold.strip()]
    if texts and 2 * sum(bool(_OPENS_AS_RECORD.match(text)) for text in texts) >= len(texts):
        return "record"
    return "page" if golds else None


def _with_gold_for(task: Task, items: list[Item]) -> list[Item]:
    if task.gold is None:
        return [item if item.gold is None else replace(item, gold=None) for item in items]
    if all(item.gold is None for item in items):
        cause = f'the task is "{task.name}", but no item has gold'
        instead = 'absent = "unlabelled"' if task.has_records else 'task = "judge"'
        raise InputError(cause, f"Add the gold, or set {instead}.", items[0].source)
    if task.gold == "record":
        return list(map(_with_record, items))
    for item in items:
        if not isinstance(item.gold, str):
            raise InputError(
                f'the gold of "{item.id}" is {kind_of(item.gold)}, not markdown text',
                'A blank page has the gold "". If a column holds the text, set record_key to it.',
                item.source,
                item.line,
            )
    return items


def _with_record(item: Item) -> Item:
    if type(item.gold) is dict:
        return item
    try:
        return replace(item, gold={} if item.gold in (None, "") else unwrap_record(item.gold))
    except UnreadableError as error:
        raise InputError(
            f'the gold of "{item.id}" cannot be read: {error}',
            'Write it as one JSON object, such as {"total": "12.50"} or {"rows": [ … ]}.',
            item.source,
            item.line,
        ) from None
