"""The frozen outputs among a folder's files, and how to read each."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import load_outputs, rename_keys
from parseval_tui.datasets.entries import Entry
from parseval_tui.datasets.folders import stem
from parseval_tui.datasets.output_folders import output_files
from parseval_tui.errors import InputError
from parseval_tui.model import Dataset, Output
from parseval_tui.pipelines.origins import is_the_gold
from parseval_tui.pipelines.whole_documents import pages_by_document, with_documents
from parseval_tui.setup import roles
from parseval_tui.setup.candidates import CandidatePath, unread_files
from parseval_tui.setup.glimpse import Glimpse, glimpse
from parseval_tui.setup.id_keys import shared_id_key
from parseval_tui.setup.likeness import repeats_gold
from parseval_tui.setup.record_keys import OutputPlace, record_places, text_places
from parseval_tui.setup.renames import guess_renames
from parseval_tui.setup.vendor_formats import Replies, replies_in
from parseval_tui.setup.words import words
from parseval_tui.tasks.table import task_of
from parseval_tui.textio import numbered
from parseval_tui.wording import some_of

_MOST_NOTES = 8
_OUTPUTS_SAMPLED = 2000


@dataclass(frozen=True, slots=True)
class FoundOutputs:
    pipeline: OutputsPipeline
    by_id: dict[str, Output]
    """Under the gold's names."""
    notes: tuple[str, ...] = ()
    """What was chosen, a sentence each."""
    label: str = ""
    """What tells it from the other pipelines of the same file."""


def sampled(found: Iterable[FoundOutputs]) -> Iterator[Output]:
    """Enough of each pipeline's outputs to guess from."""
    for one in found:
        yield from islice(one.by_id.values(), _OUTPUTS_SAMPLED)


class _NotOutputsError(Exception):
    """Its argument says why."""


def find_outputs(
    found: Sequence[CandidatePath], settings: DatasetSettings, dataset: Dataset
) -> tuple[list[FoundOutputs], dict[Path, str]]:
    """All that has the items' ids and the gold's form, and why each other file is left out."""
    outputs: list[FoundOutputs] = []
    left_out = {}
    wider = with_documents(dataset)
    ids = {item.id for item in wider.items}
    gold = settings.path
    folders, nested = {gold}, set[Path]()
    for candidate in found:
        path = candidate.path
        is_item = candidate.could_be_an_item and (path.parent in folders or stem(path.name) in ids)
        if is_item or candidate.is_schema or not nested.isdisjoint(path.parents):
            continue
        try:
            if path != gold and candidate.gold_rank is not None:
                raise _NotOutputsError(f"it is named as gold, and the gold is {gold.name}.")
            read = _by_page(_outputs_at(candidate, wider, is_gold=path == gold), dataset)
            # A second copy of the gold would ship.
            outputs += [one for one in read if not is_the_gold(one.pipeline, settings, dataset)]
            folders.add(path)
            if candidate.is_outputs_only:
                nested.add(path)
        except (_NotOutputsError, InputError) as error:
            if path != gold and "candidate" in candidate.words:
                # Left out, it would leave the gate to decide on some other pipeline.
                note = f"It fails, as {_why(error)}"
                outputs.append(FoundOutputs(OutputsPipeline(outputs=path), {}, (note,)))
                folders.add(path)
            elif path != gold:
                left_out[path] = _why(error)
    # A folder of <id>.json is named once, and a folder of whole files by each of them.
    items = {one.path for one in found if one.could_be_an_item}
    wholes = {gold, *(one.pipeline.outputs for one in outputs), *(left_out.keys() - items)}
    around = {parent for path in wholes for parent in path.parents}
    named = {path: why for path, why in left_out.items() if path not in around}
    return outputs, {path: why for path, why in named.items() if path.parent not in named}


def _why(error: Exception) -> str:
    return f"it cannot be read: {error}" if isinstance(error, InputError) else str(error)


def _outputs_at(candidate: CandidatePath, dataset: Dataset, *, is_gold: bool) -> list[FoundOutputs]:
    path, is_named = candidate.path, candidate.is_named_as_outputs
    ids = {item.id for item in dataset.items}
    other_ids = f'it has none of the gold\'s ids, such as "{dataset.items[0].id}".'
    if path.is_dir() and not output_files(path, dataset, ignore_unknown=True):
        raise _NotOutputsError(other_ids if any(path.iterdir()) else "it is empty.")
    found = glimpse(path)
    if is_named and not found.entries:
        return [FoundOutputs(OutputsPipeline(outputs=path), {})]
    if replies := replies_in(found):
        one = _of_vendor(path, found, replies, dataset)
        if not one.by_id:
            raise _NotOutputsError(other_ids)
        return [one]
    if not found.is_folder and not shared_id_key(found, ids)[1]:
        raise _NotOutputsError(other_ids)
    places = _places(found, dataset)
    has_records = task_of(dataset).has_records
    if is_gold:
        places = [
            place
            for place in places
            if place.words and not place.rename
            if not has_records or roles.says(roles.PERHAPS_PREDICTED, place.words)
        ]
    if places and all(place.is_gold for place in places):
        raise _NotOutputsError(f"it has only {places[0].shown}, which is named as gold.")
    if not places and (is_gold or not (has_records or is_named)):
        raise _NotOutputsError("no key of it is known to hold markdown.")
    read = _read(path, found, places, dataset)
    if has_records:
        fields = top_level_fields(dataset)
        # A table of meta may share a column or two with the gold.
        is_plain = is_named or found.is_folder or any(place.words for place in places)
        least = 1 if is_plain else len(fields) / 2
        read = [
            one
            for one in read
            if len(fields & _keys(one)) >= least or (is_plain and not _keys(one))
        ]
    if not read:
        remedy = "Name it with --outputs, then give its pipeline a `rename` table."
        raise _NotOutputsError(f"it has too few of the gold's fields. {remedy}")
    return read


def read_outputs(path: Path, dataset: Dataset) -> list[FoundOutputs]:
    """Of a path that the user named as outputs: a pipeline for each place that could hold them."""
    found, wider = glimpse(path), with_documents(dataset)
    if replies := replies_in(found):
        return _by_page([_of_vendor(path, found, replies, wider)], dataset)
    return _by_page(_read(path, found, _places(found, wider), wider), dataset)


def _by_page(read: Sequence[FoundOutputs], dataset: Dataset) -> list[FoundOutputs]:
    """A whole document's output stands for each of its pages. It is split when it is scored."""
    ids, documents = {item.id for item in dataset.items}, pages_by_document(dataset)
    outputs = []
    for one in read:
        whole = [id for id in one.by_id if id not in ids]
        by_id = {page.id: one.by_id[id] for id in whole for page in documents[id]}
        by_id |= {id: output for id, output in one.by_id.items() if id in ids}
        is_split = any(len(documents[id]) > 1 for id in whole)
        notes = ("Whole documents are split into pages.",) if is_split else ()
        outputs.append(replace(one, by_id=by_id, notes=(*one.notes, *notes)))
    return outputs


def _of_vendor(path: Path, found: Glimpse, replies: Replies, dataset: Dataset) -> FoundOutputs:
    form, key = replies.format, replies.record_key
    ids = {item.id for item in dataset.items}
    id_key = None if replies.have_ids else shared_id_key(found, ids)[0]
    by_id = load_outputs(
        path, dataset, id_key=id_key, record_key=key, ignore_unknown=True, form=form
    )
    if replies.have_ids and (fields := top_level_fields(dataset)):
        # A model may wrap its record. Of several places, the user must choose.
        written = Glimpse([Entry(output.value, path) for output in by_id.values()], False)
        places = [place for place in record_places(written, fields) if not place.is_gold]
        key = places[0].record_key if len(places) == 1 else None
    total = len(found.entries)
    if found.is_folder:
        total = len(output_files(path, dataset, ignore_unknown=False))
    pipeline = OutputsPipeline(
        outputs=path, format=form, id_key=id_key, ignore_unknown=len(by_id) < total
    )
    one = _at(pipeline, OutputPlace(key), dataset)
    under = f', from "{key}"' if key else ""
    return replace(one, notes=(f"Read in the format {form}{under}.", *one.notes))


def _places(found: Glimpse, dataset: Dataset) -> list[OutputPlace]:
    fields = top_level_fields(dataset)
    return record_places(found, fields) if fields else text_places(found)


def _read(
    path: Path, found: Glimpse, places: Sequence[OutputPlace], dataset: Dataset
) -> list[FoundOutputs]:
    """A place is never preferred for agreeing with the gold: results often carry a copy of it."""
    ids = {item.id for item in dataset.items}
    id_key, shared = shared_id_key(found, ids)
    total = len(found.entries)
    if found.is_folder:
        names = [id for id, _ in output_files(path, dataset, ignore_unknown=False)]
        shared, total = sum(name in ids for name in names), len(names)
    pipeline = OutputsPipeline(outputs=path, id_key=id_key, ignore_unknown=0 < shared < total)

    tried = [place for place in places if not place.is_gold] or places[:1] or [OutputPlace()]
    if len(tried) > 1 and any(place.words == ("output",) for place in tried):
        tried = [place for place in tried if place.words and not place.rename]
    read = [(place, _at(pipeline, place, dataset)) for place in tried]
    differing = [pair for pair in read if not repeats_gold(dataset, pair[1].by_id)]
    named = [pair for pair in read if roles.says(roles.PERHAPS_PREDICTED, pair[0].words)]
    if any(roles.says(roles.PREDICTED, place.words) for place, _ in read):
        differing = [pair for pair in differing if pair[0].words]
    elif not task_of(dataset).has_records:
        # A parser's column, such as `text_docling`, may be right on every page.
        named += [pair for pair in read if len(pair[0].words) > 1]
    kept = [*differing, *named]
    kept.sort(key=lambda pair: (pair not in differing, pair not in named))
    kept = [pair for at, pair in enumerate(kept) if pair not in kept[:at]] or read
    others = [place.shown for place in places if all(place != each for each, _ in kept)]
    outputs = []
    for place, one in kept:
        notes = one.notes
        if place.record_key or place.rename or others:
            instead = f", not from {some_of(others)}" if others else ""
            notes = (f"Read from {place.shown}{instead}.", *notes)
        label = place.record_key or "_".join(place.words) if len(kept) > 1 else ""
        outputs.append(replace(one, notes=notes, label=label))
    return outputs


def _at(pipeline: OutputsPipeline, place: OutputPlace, dataset: Dataset) -> FoundOutputs:
    fields = top_level_fields(dataset)
    by_id = load_outputs(
        pipeline.outputs,
        dataset,
        id_key=pipeline.id_key,
        record_key=place.record_key,
        ignore_unknown=pipeline.ignore_unknown,
        known_fields=(*fields, *place.rename),
        form=pipeline.format,
    )
    rename, notes = place.rename, []
    if fields and not rename:
        guessed = guess_renames(dataset, by_id)
        rename = guessed.table
        if rename:
            notes.append(f"Renamed {some_of((f'{a} to {b}' for a, b in rename.items()), 12)}.")
        notes += [
            f"Not renamed: {name} could be {' or '.join(keys)}. Say which under `rename`."
            for name, keys in guessed.open.items()
        ]
    by_id = {id: rename_keys(output, rename) for id, output in by_id.items()}
    pipeline = replace(pipeline, record_key=place.record_key, rename=rename)
    return FoundOutputs(pipeline, by_id, tuple(notes))


def _keys(found: FoundOutputs) -> set[str]:
    records = (output.value or () for output in found.by_id.values())
    return {key.partition(".")[0] for record in records for key in record}


def gated_pipeline(names: Sequence[str], *, is_any_left_out: bool) -> str | None:
    """A baseline is gated only where nothing suggests that there is a candidate."""

    def rank(name: str) -> tuple[bool, ...]:
        said = words(name)
        is_new = roles.says(roles.CANDIDATE, said)
        return name != "candidate", roles.says(roles.BASELINE, said), not is_new

    best = min(names, key=rank, default=None)
    return None if best and is_any_left_out and rank(best)[1] else best


def left_out_notes(
    left_out: Mapping[Path, str], root: Path, documents: Collection[Path | None]
) -> list[str]:
    """Those that are named as outputs first."""
    unread = dict.fromkeys(unread_files(root), "save it as JSON, CSV, xlsx or Parquet.")
    names = {
        path.relative_to(root).as_posix(): why
        for path, why in {**left_out, **unread}.items()
        if path not in documents
    }
    ordered = sorted(names, key=lambda name: not roles.says(roles.PERHAPS_PREDICTED, words(name)))
    notes = [f"Left out {name}: {names[name]}" for name in ordered[:_MOST_NOTES]]
    if rest := ordered[_MOST_NOTES:]:
        notes.append(f"Also left out: {some_of(rest, 20)}. Pass one as --outputs to see why.")
    return notes


def top_level_fields(dataset: Dataset) -> set[str]:
    golds = (item.gold for item in dataset.items if task_of(dataset).has_records)
    return {key.partition(".")[0] for gold in golds for key in gold}


def pipeline_name(
    path: Path, others: Collection[Path], taken: Collection[str], label: str = ""
) -> str:
    """Its file's name, or its folder's where several files have one name."""
    own = path.name if path.is_dir() else path.stem
    is_shared = sum(other.name == path.name for other in set(others)) > 1
    own = label or (path.parent.name if is_shared else own)
    base = re.sub(r"[^\w.-]+", "-", own).strip("-") or "outputs"
    return next(name for name in numbered(base) if name not in taken)
