"""The frozen outputs among a folder's files, and how to read each."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import load_outputs
from parseval_tui.datasets.folders import stem
from parseval_tui.datasets.output_folders import folder_entries
from parseval_tui.errors import InputError
from parseval_tui.model import Dataset, Output
from parseval_tui.pipelines.origins import is_the_gold
from parseval_tui.setup.candidates import Candidate
from parseval_tui.setup.glimpse import glimpse
from parseval_tui.setup.id_keys import shared_id_key
from parseval_tui.setup.record_keys import output_record_key, output_text_key
from parseval_tui.tasks.table import task_of

_MOST_NOTES = 3


@dataclass(frozen=True, slots=True)
class FoundOutputs:
    pipeline: OutputsPipeline
    by_id: dict[str, Output]


def find_outputs(
    found: Sequence[Candidate], settings: DatasetSettings, dataset: Dataset, notes: list[str]
) -> list[FoundOutputs]:
    """All that has the items' ids and the gold's form. A second copy of the gold would ship."""
    outputs: list[FoundOutputs] = []
    unlike = []
    ids = {item.id for item in dataset.items}
    gold = settings.path
    folders = {gold}
    for candidate in found:
        path, named = candidate.path, candidate.is_named_as_outputs
        is_item = candidate.could_be_an_item and (path.parent in folders or stem(path.name) in ids)
        if path == gold or is_item or candidate.is_schema or candidate.gold_rank is not None:
            continue
        try:
            if objection := _objection(path, dataset, named=named):
                if named and not candidate.could_be_an_item:
                    unlike.append(f"Left out {path.name}: {objection}")
            else:
                read = read_outputs(path, dataset)
                if not is_the_gold(read.pipeline, settings, dataset):
                    outputs.append(read)
                folders.add(path)
        except InputError as error:
            if named and not candidate.could_be_an_item:
                notes.append(f"Left out, as it cannot be read: {error}")
    notes += [] if outputs else unlike[:_MOST_NOTES]
    return outputs


def read_outputs(path: Path, dataset: Dataset) -> FoundOutputs:
    found = glimpse(path)
    ids = {item.id for item in dataset.items}
    id_key, shared = shared_id_key(found, ids)
    fields = top_level_fields(dataset)
    record_key = (output_record_key(found, fields) if fields else output_text_key(found))[0]
    if found.is_folder:
        names = [entry.name for entry in folder_entries(path, dataset, ignore_unknown=False)]
        shared, total = sum(name in ids for name in names), len(names)
    else:
        total = len(found.entries)
    pipeline = OutputsPipeline(
        outputs=path, id_key=id_key, record_key=record_key, ignore_unknown=0 < shared < total
    )
    by_id = load_outputs(
        path,
        dataset,
        id_key=id_key,
        record_key=record_key,
        ignore_unknown=pipeline.ignore_unknown,
        known_fields=fields,
    )
    return FoundOutputs(pipeline, by_id)


def _objection(path: Path, dataset: Dataset, *, named: bool) -> str | None:
    """Why it does not look like outputs."""
    other_ids = f'it has none of the gold\'s ids, such as "{dataset.items[0].id}".'
    if path.is_dir() and not folder_entries(path, dataset, ignore_unknown=True):
        return other_ids
    found = glimpse(path)
    if not found.is_folder:
        if not shared_id_key(found, {item.id for item in dataset.items})[1]:
            return other_ids
        if "gold" in found.keys:
            return "it holds gold."
    if not task_of(dataset).has_records:
        return None if output_text_key(found)[1] else "no key of it is known to hold markdown."
    fields = top_level_fields(dataset)
    record_key, has_fields = output_record_key(found, fields)
    if not (named or record_key or found.is_folder or "output" in found.keys):
        # A table of meta may share a column or two with the gold.
        has_fields = 2 * len(fields.intersection(found.keys)) >= len(fields)
    remedy = "Name it with --outputs, then give its pipeline a `rename` table."
    return None if has_fields else f"it has none of the gold's fields. {remedy}"


def top_level_fields(dataset: Dataset) -> set[str]:
    golds = (item.gold for item in dataset.items if task_of(dataset).has_records)
    return {key.partition(".")[0] for gold in golds for key in gold}


def pipeline_name(path: Path, others: Collection[Path], taken: Collection[str]) -> str:
    """Its file's name, or its folder's where several files have one name."""
    own = path.name if path.is_dir() else path.stem
    is_shared = sum(other.name == path.name for other in others) > 1
    base = re.sub(r"[^\w.-]+", "-", path.parent.name if is_shared else own).strip("-") or "outputs"
    name, number = base, 1
    while name in taken:
        number += 1
        name = f"{base}-{number}"
    return name
