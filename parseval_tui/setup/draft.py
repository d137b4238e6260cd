"""A first gates.toml: what was given, what was found and what was guessed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from parseval_tui.config.pipelines import BuiltinPipeline, OutputsPipeline, Pipeline
from parseval_tui.config.schema import Config, DatasetSettings, FieldRule
from parseval_tui.datasets import load_dataset
from parseval_tui.errors import InputError
from parseval_tui.jsonio import dumps
from parseval_tui.model import UNRESOLVED, Dataset, Item
from parseval_tui.setup import no_gold
from parseval_tui.setup.benchmark import benchmark_config
from parseval_tui.setup.candidates import CandidatePath, candidates, common_folder, document_folders
from parseval_tui.setup.field_rules import infer_fields
from parseval_tui.setup.find_gold import GoldReader, find_documents, find_gold
from parseval_tui.setup.find_outputs import (
    FoundOutputs,
    find_outputs,
    gated_pipeline,
    left_out_notes,
    pipeline_name,
    read_outputs,
    top_level_fields,
)
from parseval_tui.setup.first_gate import first_gate, gate_notes, size_clause
from parseval_tui.setup.json_schema import schema_rules
from parseval_tui.setup.strata import strata_columns, useful_strata, with_meta_table
from parseval_tui.setup.sums import suggested_rules
from parseval_tui.tasks.table import task_for, task_named, task_of
from parseval_tui.textio import free_path
from parseval_tui.wording import plural, some_of


@dataclass(frozen=True, slots=True, kw_only=True)
class Given:
    """What the user named. Every path is absolute."""

    config: Path
    folder: Path
    """Where the rest is looked for."""
    gold: Path | None = None
    outputs: Sequence[Path] = ()
    files: Path | None = None
    schema: Path | None = None
    id_key: str | None = None
    task: str | None = None


@dataclass(frozen=True, slots=True)
class FirstConfig:
    config: Config
    notes: Sequence[str]
    """What was guessed, a sentence each."""
    starters: Mapping[Path, str] = field(default_factory=dict)
    """Files that the config names and the user does not have yet, with their first content."""
    suggestions: Sequence[str] = ()
    """Tables of gates.toml, commented out."""


def draft(given: Given, count_pages: Callable[[Path], int]) -> FirstConfig:
    if not (given.gold or given.schema or given.task):
        places = given.config, given.folder, given.files, given.outputs
        if benchmark := benchmark_config(*places, count_pages):
            return FirstConfig(*benchmark)
    found = candidates(given.folder, {*given.outputs, *filter(None, [given.schema])})
    reader = GoldReader(count_pages, given.id_key, given.task)
    notes: list[str] = []
    is_plain = given.gold is None and no_gold.has_only_pipelines(found)
    if is_plain and (sampled := _without_gold(given, None, found, count_pages, notes)):
        return sampled
    gold = given.gold or find_gold(given.folder, found, reader, notes)
    if sampled := _without_gold(given, gold, found, count_pages, notes):
        return sampled
    gold = gold or given.files
    if gold is None and given.schema is None:
        remedy = "Name them: `parseval-tui init FOLDER`, --gold PATH or --schema FILE."
        raise InputError("found no gold and no documents", next(iter(notes), remedy), given.folder)
    if gold is None:
        return _from_schema(given, None)
    gold = reader.narrowed(gold)
    others = given.outputs or [
        one.path for one in found if one.path != gold and one.gold_rank is None
    ]
    settings, dataset = reader.read(gold, others)
    if task_of(dataset).is_judged and given.schema:
        return _from_schema(given, dataset)
    notes += _about_reading(settings, dataset)

    outputs = [one for path in given.outputs for one in read_outputs(path, dataset)]
    left_out: dict[Path, str] = {}
    if not outputs:
        outputs, left_out = find_outputs(found, settings, dataset)
    columns = strata_columns(settings, dataset, outputs)
    files = given.files or find_documents(given.folder, dataset)
    settings = replace(settings, strata=columns, files=None if files == gold else files)
    used = {gold, *(one.pipeline.outputs for one in outputs)}
    settings = with_meta_table(settings, load_dataset(settings, count_pages), found, used)
    dataset = load_dataset(settings, count_pages)
    settings = replace(settings, strata=useful_strata(dataset.items), task=dataset.task)
    notes = [*_about_dataset(settings, dataset, columns), *notes]

    rules: dict[str, FieldRule] = {}
    task = task_of(dataset)
    if task.has_records:
        dataset = load_dataset(settings, count_pages)
        from_schema = _schema(given.schema, found, dataset, notes)
        settings, rules = infer_fields(settings, dataset, outputs, from_schema, notes)
        if settings.absent == "unlabelled":
            dataset = load_dataset(settings, count_pages)
    pipelines = _frozen_pipelines(outputs, dataset, notes)
    left_out.pop(settings.meta or gold, None)
    if not given.outputs:
        documents = {item.file for item in dataset.items}
        notes += left_out_notes(left_out, given.folder, documents)
    is_doubtful = any(one.is_named_as_outputs and one.path in left_out for one in found)
    has_pdfs = any(item.file and item.file.suffix.lower() == ".pdf" for item in dataset.items)
    if task.is_judged or (not task.has_records and has_pdfs and not pipelines):
        pipelines.setdefault("pymupdf4llm", BuiltinPipeline(builtin="pymupdf4llm"))
        pipelines.setdefault("pymupdf", BuiltinPipeline(builtin="pymupdf"))
        notes.append("Pipelines pymupdf4llm and pymupdf: built in, and they need no key.")
    config = Config(path=given.config, dataset=settings, pipelines=pipelines, fields=rules)
    return _with_gate(config, dataset, outputs, notes, {}, is_any_left_out=is_doubtful)


def _without_gold(
    given: Given,
    gold: Path | None,
    found: Sequence[CandidatePath],
    count_pages: Callable[[Path], int],
    suspects: Sequence[str],
) -> FirstConfig | None:
    """None unless there are records and no gold. `suspects` tell of gold that cannot be read."""
    if given.task and not task_named(given.task).has_records:
        return None
    if gold and not no_gold.has_only_documents(gold):
        return None
    documents = given.files or gold or common_folder(document_folders(given.folder))
    left_out: list[str] = []
    paths = no_gold.with_records(given.outputs)
    if not given.outputs:
        paths = no_gold.find_records(found, documents, left_out)
    if not paths:
        return None
    listing = free_path(given.config.parent / "items.jsonl")
    unlabelled = no_gold.read_unlabelled(paths, documents, listing, count_pages)
    items = plural(len(unlabelled.dataset.items), "item")
    where = f"with their documents in {documents.name}" if documents else "and no documents"
    notes = [f"No gold: {items}, {where}. A few labels will decide.", *suspects, *left_out]
    from_schema = schema_rules(given.schema) if given.schema else {}
    settings, rules = no_gold.declared_fields(unlabelled, from_schema, notes)
    pipelines = _frozen_pipelines(unlabelled.outputs, unlabelled.dataset, notes)
    outputs = dict(zip(pipelines, unlabelled.outputs, strict=True))
    gate = no_gold.sampled_gate(outputs, rules, notes, is_ordered=bool(given.outputs))
    gate = replace(gate, require=(*gate.require, size_clause(unlabelled.dataset)))
    config = Config(
        path=given.config, dataset=settings, pipelines=pipelines, fields=rules, gate=gate
    )
    return FirstConfig(config, notes, unlabelled.starters)


def _from_schema(given: Given, documents: Dataset | None) -> FirstConfig:
    """With no gold yet, a form to fill in: unresolved values count neither for nor against."""
    assert given.schema is not None
    rules = schema_rules(given.schema)
    form = {name.partition(".")[0]: {UNRESOLVED: "not labelled yet"} for name in rules}
    paths = dict.fromkeys(item.file for item in documents.items if item.file) if documents else {}
    ids = dict.fromkeys(path.stem for path in paths) or ["example"]
    gold = free_path(given.config.parent / "gold.jsonl")
    task = task_for("record").name
    settings = DatasetSettings(path=gold, task=task, files=given.files)
    if paths and not given.files:
        settings = replace(settings, files=given.gold or given.folder)
    notes = [
        f"Fields: {len(rules)}, from {given.schema.name}.",
        f"No gold yet: {gold.name} has a line to fill in for each document.",
    ]
    starter = "".join(dumps({"id": id, "gold": form}) + "\n" for id in ids)
    pipelines: dict[str, Pipeline] = {}
    for path in given.outputs:
        name = pipeline_name(path, given.outputs, pipelines)
        pipelines[name] = OutputsPipeline(outputs=path, ignore_unknown=True)
    config = Config(path=given.config, dataset=settings, pipelines=pipelines, fields=rules)
    unlabelled = Dataset(task, tuple(map(Item, ids)), "")
    return _with_gate(config, unlabelled, (), notes, {gold: starter})


def _with_gate(
    config: Config,
    dataset: Dataset,
    outputs: Sequence[FoundOutputs],
    notes: list[str],
    starters: dict[Path, str],
    *,
    is_any_left_out: bool = False,
) -> FirstConfig:
    path, pipelines = config.path, dict(config.pipelines)
    gated = gated_pipeline([*pipelines], is_any_left_out=is_any_left_out)
    if gated is None:
        # The gold could stand in for outputs, but a project must never begin by saying SHIP.
        empty = free_path(path.parent / "outputs.jsonl")
        gated, lacking = "candidate", "No candidate" if pipelines else "No outputs"
        pipelines[gated], starters[empty] = OutputsPipeline(outputs=empty), ""
        notes.append(
            f"{lacking} found: every item fails until {empty.name} has its line, "
            'such as {"id": "a", "output": …}.'
        )
    given = next((one.by_id for one in outputs if one.pipeline == pipelines[gated]), {})
    gate = first_gate(gated, dataset, given)
    notes += gate_notes(gate)
    if others := [name for name in pipelines if name != gated]:
        notes.append(f"Not gated: {some_of(others)}. To decide on one, name it under [gate].")
    config = replace(config, pipelines=pipelines, gate=gate)
    has_gold = task_of(dataset).has_records and any(item.gold for item in dataset.items)
    sums = suggested_rules(config, dataset) if has_gold else []
    if sums:
        notes.append(f"The gold keeps {plural(len(sums), 'sum')}: see the end of {path.name}.")
    return FirstConfig(config, notes, starters, sums)


def _about_reading(settings: DatasetSettings, dataset: Dataset) -> Iterator[str]:
    if settings.id_key:
        yield f"Ids: under {settings.id_key}, such as {dataset.items[0].id}."
    if settings.format:
        yield f"The gold is read in the format {settings.format}."
    if settings.record_key:
        yield f'The gold is read from "{settings.record_key}".'


def _about_dataset(
    settings: DatasetSettings, dataset: Dataset, columns: Sequence[str]
) -> list[str]:
    items = dataset.items
    documents = sum(bool(item.file and item.file.exists()) for item in items)
    gold = "No gold, so the pages of" if task_of(dataset).is_judged else "Gold:"
    notes = [
        f"{gold} {settings.path.name}. Task {dataset.task}, {plural(len(items), 'item')}, "
        f"{documents:,} with a document."
    ]
    notes += dataset.notes
    if settings.strata:
        table = f" (meta from {settings.meta.name})" if settings.meta else ""
        notes.append(f"Strata: {', '.join(settings.strata)}{table}.")
    if unscored := [column for column in columns if column in settings.strata]:
        notes.append(f"Taken as strata, so not scored as fields: {', '.join(unscored)}.")
    return notes


def _schema(
    named: Path | None, found: Sequence[CandidatePath], dataset: Dataset, notes: list[str]
) -> dict[str, FieldRule]:
    """The named schema, or the one beside the gold that has most of its fields."""
    if named:
        return schema_rules(named)
    fields = top_level_fields(dataset)
    for path in (one.path for one in found if one.is_schema and one.path.is_file()):
        try:
            rules = schema_rules(path)
        except InputError:
            continue
        if 2 * len(fields & {name.partition(".")[0] for name in rules}) > len(fields):
            notes.append(f"Schema: {path.name}.")
            return rules
    return {}


def _frozen_pipelines(
    outputs: Sequence[FoundOutputs], dataset: Dataset, notes: list[str]
) -> dict[str, Pipeline]:
    pipelines: dict[str, Pipeline] = {}
    paths = [found.pipeline.outputs for found in outputs]
    of_all = plural(len(dataset.items), "item")
    for found in outputs:
        name = pipeline_name(found.pipeline.outputs, paths, pipelines, found.label)
        pipelines[name] = found.pipeline
        readable = sum(output.error is None for output in found.by_id.values())
        notes.append(f"Pipeline {name}: outputs for {readable:,} of {of_all}.")
        if found.pipeline.ignore_unknown:
            notes[-1] += " Its outputs for other ids are passed over."
        notes += [f"  {note}" for note in found.notes]
    return pipelines
