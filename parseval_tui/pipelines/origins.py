"""Which files frozen outputs are read from, whatever paths and links lead to them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from parseval_tui.config.pipelines import OutputsPipeline, Pipeline
from parseval_tui.config.schema import Config, DatasetSettings
from parseval_tui.datasets.entries import MISSING, lookup
from parseval_tui.datasets.folders import read_file
from parseval_tui.datasets.formats import read_entries
from parseval_tui.datasets.output_folders import output_files
from parseval_tui.datasets.tables import Names
from parseval_tui.datasets.vendors.table import VENDOR_FORMATS, has_only_labels
from parseval_tui.model import Dataset
from parseval_tui.pipelines.routes import leaf_pipelines
from parseval_tui.pipelines.whole_documents import with_documents
from parseval_tui.tasks.table import task_of


@dataclass(frozen=True, slots=True)
class Origin:
    """A file or folder of outputs. Two are equal if they read the same key of the same files."""

    files: frozenset[Hashable]
    record_key: str


@dataclass(frozen=True, slots=True)
class Origins:
    frozen: frozenset[Origin]
    gold: tuple[Path, ...]
    """The paths of outputs that are the gold itself."""
    is_all_frozen: bool
    """No branch of it is made by a run."""
    made_by: Pipeline | None = None
    """Its settings, where runs make its outputs."""


def origins_of(config: Config, dataset: Dataset, name: str, replacement: Path | None) -> Origins:
    """`replacement` is a path that is read in place of the pipeline's own outputs."""
    pipeline, sources = config.pipelines[name], leaf_pipelines(config, name)
    if replacement and isinstance(pipeline, OutputsPipeline):
        sources = [replace(pipeline, outputs=replacement)]
    elif replacement:
        sources = [OutputsPipeline(outputs=replacement)]
    frozen = [source for source in sources if isinstance(source, OutputsPipeline)]
    found, gold = set(), []
    for source in frozen:
        files = _files(source.outputs, dataset)
        found.add(Origin(frozenset(files), source.record_key or "output"))
        if _reads_gold(source, files, config.dataset, dataset):
            gold.append(source.outputs)
    made_by = None if frozen else pipeline
    return Origins(frozenset(found), tuple(gold), len(frozen) == len(sources), made_by)


def is_the_gold(source: OutputsPipeline, settings: DatasetSettings, dataset: Dataset) -> bool:
    return _reads_gold(source, _files(source.outputs, dataset), settings, dataset)


def _files(path: Path, dataset: Dataset) -> Mapping[Hashable, Path]:
    if not path.is_dir():
        return {_identity(path): path}
    paths = (
        path / name for _, name in output_files(path, with_documents(dataset), ignore_unknown=True)
    )
    return {_identity(file): file for file in paths}


def _reads_gold(
    source: OutputsPipeline,
    files: Mapping[Hashable, Path],
    settings: DatasetSettings,
    dataset: Dataset,
) -> bool:
    if task_of(dataset).is_judged:
        return False
    gold = {_identity(path) for path in {item.source for item in dataset.items} if path}
    shared = next((path for identity, path in files.items() if identity in gold), None)
    return shared is not None and not _has_own_key(settings, source, shared)


def _identity(path: Path) -> Hashable:
    try:
        status = path.stat()
    except OSError:
        return path
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _has_own_key(settings: DatasetSettings, source: OutputsPipeline, file: Path) -> bool:
    """One table may have the gold in one column and the outputs in another."""
    key, gold_key = source.record_key or "output", settings.record_key or "gold"
    form = settings.format
    if key == gold_key or (form and source.format != form):
        return False
    if source.outputs.is_dir():
        entries = [read_file(file.parent, file.name)]
    else:
        entries = read_entries(file, Names(settings.id_key or "id", (key, gold_key)))
    if form and VENDOR_FORMATS[form].labels:
        return not has_only_labels(form, entries)
    lines = [entry.data for entry in entries if isinstance(entry.data, dict)]
    return all(any(lookup(line, each) is not MISSING for line in lines) for each in (key, gold_key))
