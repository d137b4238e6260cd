"""A first gates.toml for a folder that is laid out as olmOCR-bench is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from parseval_tui.checks.assertions.assertion import KEYS
from parseval_tui.checks.assertions.files import AUTOMATIC, read_assertions
from parseval_tui.config.pipelines import BuiltinPipeline, OutputsPipeline, Pipeline
from parseval_tui.config.schema import Clause, Config, DatasetSettings, GateSettings
from parseval_tui.datasets import folders, load_dataset, load_outputs
from parseval_tui.errors import InputError
from parseval_tui.jsonio import loads
from parseval_tui.model import Dataset
from parseval_tui.scoreboard.metrics import ASSERTIONS
from parseval_tui.setup.find_outputs import pipeline_name
from parseval_tui.setup.first_gate import FIRST_THRESHOLD, most_of
from parseval_tui.tasks.table import task_for
from parseval_tui.textio import read_text
from parseval_tui.wording import plural

_DEPTH = 2


def benchmark_config(
    path: Path,
    folder: Path,
    files: Path | None,
    outputs: Sequence[Path],
    count_pages: Callable[[Path], int],
) -> tuple[Config, list[str]] | None:
    """With notes on what was guessed. None where the folder has no assertions."""
    tests = next((each for each in (folder, *_below(folder)) if _test_files(each)), None)
    if tests is None:
        return None
    documents = files or next((p for p in (tests / "pdfs", folder / "pdfs") if p.is_dir()), None)
    if documents is None:
        _refuse_without_documents(folder, tests)
        return None
    found, others = _test_files(tests), folders.assertion_files(tests)
    assertions = tests if len(found) > 1 or found == others else found[0]
    settings = DatasetSettings(
        path=documents, task=task_for(None).name, assertions=assertions, assertion_rules="olmocr"
    )
    dataset = load_dataset(settings, count_pages)
    placed = read_assertions(assertions, dataset.items, "olmocr")
    automatic = sum(each.group == AUTOMATIC for each in placed)
    notes = [
        f"An olmOCR-bench folder: {plural(len(placed) - automatic, 'assertion')} in "
        f"{plural(len(found), 'file')}, on the {plural(len(dataset.items), 'page')} of "
        f"{documents.name}. Its rules add {plural(automatic, 'baseline test')}."
    ]
    named = outputs or list(_candidates(folder, documents))
    pipelines = _pipelines(named, dataset, notes)
    pages = len({each.item for each in placed})
    gate = GateSettings(
        pipeline=next(iter(pipelines)),
        require=(Clause(metric=ASSERTIONS, min=FIRST_THRESHOLD, min_items=most_of(pages)),),
        strict=True,
        allow=("lenient-rules",),
    )
    notes += [
        f"Gate: {gate.pipeline} must reach {FIRST_THRESHOLD} on the benchmark's overall score. "
        "Set your own threshold.",
        "Allowed doubt lenient-rules: these are the benchmark's own rules. "
        'To decide on a release, set assertion_rules = "strict".',
    ]
    return Config(path=path, dataset=settings, pipelines=pipelines, gate=gate), notes


def _refuse_without_documents(folder: Path, tests: Path) -> None:
    """Assertions beside some gold are no benchmark. Beside its candidates, they lack the PDFs."""
    if any(_candidates(folder, tests)):
        remedy = "Put them in a folder pdfs/ beside the assertions, or pass --files FOLDER."
        raise InputError("found assertions and outputs, but not their PDFs", remedy, folder)


def _below(folder: Path) -> list[Path]:
    try:
        return sorted(p for p in folder.iterdir() if p.is_dir() and not folders.is_hidden(p.name))
    except OSError:
        return []


def _test_files(folder: Path) -> list[Path]:
    with suppress(InputError):
        return list(filter(_has_assertions, folders.assertion_files(folder)))
    return []


def _has_assertions(file: Path) -> bool:
    with suppress(InputError, OSError, ValueError, RecursionError):
        line = loads(read_text(file).lstrip().partition("\n")[0])
        is_test = isinstance(line, dict) and {"pdf", "page", "type"} <= line.keys()
        return is_test and str(line["type"]) in KEYS
    return False


def _candidates(folder: Path, documents: Path, depth: int = _DEPTH) -> Iterator[Path]:
    """A candidate's subfolders are those of the PDFs. Any other holds candidates, as outputs/."""
    own = {path.name for path in _below(documents)}
    for below in _below(folder):
        names = [] if below == documents else folders.repeat_names(below)
        if any("/" not in name or name.partition("/")[0] in own for name in names):
            yield below
        elif names and depth > 1:
            yield from _candidates(below, documents, depth - 1)


def _pipelines(paths: Sequence[Path], dataset: Dataset, notes: list[str]) -> dict[str, Pipeline]:
    pipelines: dict[str, Pipeline] = {}
    for path in paths:
        name, passed_over = pipeline_name(path, paths, pipelines), ""
        try:
            outputs = load_outputs(path, dataset)
        except InputError:
            outputs = load_outputs(path, dataset, ignore_unknown=True)
            passed_over = " Its outputs for other pages are passed over."
        pipelines[name] = OutputsPipeline(outputs=path, ignore_unknown=bool(passed_over))
        of_all = plural(len(dataset.items), "page")
        notes.append(f"Pipeline {name}: outputs for {len(outputs):,} of {of_all}.{passed_over}")
    if not pipelines:
        pipelines["pymupdf4llm"] = BuiltinPipeline(builtin="pymupdf4llm")
        notes.append("Pipeline pymupdf4llm: built in, and it needs no key.")
    return pipelines
