"""Which meta keys and columns are worth breaking scores down by."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets.entries import folded
from parseval_tui.datasets.gold_lines import ITEM_KEYS
from parseval_tui.datasets.meta import join_meta
from parseval_tui.errors import InputError
from parseval_tui.model import NO_STRATUM, Dataset, Item
from parseval_tui.setup.candidates import CandidatePath
from parseval_tui.setup.find_outputs import FoundOutputs
from parseval_tui.setup.glimpse import glimpse
from parseval_tui.setup.id_keys import shared_id_key
from parseval_tui.setup.vendor_formats import replies_in
from parseval_tui.setup.words import vocabulary, words
from parseval_tui.tasks.table import task_of

_MOST_KEYS = 6
_MOST_STRATA = 30
_LONGEST_LABEL = 40
_ABOUT_THE_DOCUMENT = vocabulary("split subset difficulty layout template scan scanned locale")


def useful_strata(items: Sequence[Item]) -> tuple[str, ...]:
    keys = dict.fromkeys(key for item in items for key in item.meta)
    return tuple(key for key in keys if _groups(items, key))[:_MOST_KEYS]


def _groups(items: Sequence[Item], key: str) -> bool:
    """Whether a key parts the items into a few groups, and is not a name, a note or a count."""
    if any(isinstance(item.meta.get(key), dict) for item in items):
        return False
    labels = {label for item in items for label in item.strata(key)}
    named = labels - {NO_STRATUM}
    is_count = all(label.replace(".", "", 1).isdecimal() for label in named)
    most = 5 if is_count else min(_MOST_STRATA, max(3, len(items) // 2))
    return len(labels) > 1 and len(named) <= most and max(map(len, named)) <= _LONGEST_LABEL


def strata_columns(
    settings: DatasetSettings, dataset: Dataset, outputs: Sequence[FoundOutputs]
) -> tuple[str, ...]:
    """The columns of flat gold that describe a document rather than stand on it.

    Where there are outputs, those are the columns that no output has.
    """
    if not task_of(dataset).has_records or settings.path.is_dir() or settings.format:
        return ()
    keys = glimpse(settings.path).keys
    record_key = settings.record_key or next((key for key in keys if folded(key) == "gold"), None)
    if record_key:
        used = (record_key, *(one.pipeline.record_key or "output" for one in outputs))
        taken = {settings.id_key or "id", *used, *(key.partition(".")[0] for key in used)}
        beside = [key for key in keys if key not in taken]
        return tuple(key for key in beside if key not in ITEM_KEYS)
    records = [output.value or {} for found in outputs for output in found.by_id.values()]
    given = {folded(key.partition(".")[0]) for record in records for key in record}
    as_meta = [replace(item, meta=item.gold) for item in dataset.items]
    columns = dict.fromkeys(key for item in as_meta for key in item.meta)
    is_same_form = 2 * sum(folded(key) in given for key in columns) >= len(columns)
    return tuple(
        key
        for key in columns
        if folded(key.partition(".")[0]) not in given
        and (is_same_form or not _ABOUT_THE_DOCUMENT.isdisjoint(words(key)))
        and all(isinstance(item.meta.get(key), str | bool | None) for item in as_meta)
        and _groups(as_meta, key)
    )


def with_meta_table(
    settings: DatasetSettings,
    dataset: Dataset,
    found: Sequence[CandidatePath],
    used: Collection[object],
) -> DatasetSettings:
    """The settings with the first table beside the gold that gives the items further strata."""
    ids = {item.id for item in dataset.items}
    ids |= {
        name for item in dataset.items if item.file for name in (item.file.stem, item.file.name)
    }
    own = set(useful_strata(dataset.items))
    for candidate in found:
        path = candidate.path
        is_other = candidate.is_named_as_outputs or candidate.gold_rank is not None
        if path.is_dir() or path in used or is_other or candidate.is_schema:
            continue
        try:
            seen = glimpse(path)
            id_key, shared = shared_id_key(seen, ids)
            if not shared or replies_in(seen) or (id_key and settings.id_key not in (None, id_key)):
                continue
            if set(useful_strata(join_meta(dataset.items, path, id_key, ()))) - own:
                return replace(settings, meta=path, id_key=id_key or settings.id_key)
        except InputError:
            continue
    return settings
