"""The scores of the first lines of large files, for the console to paint while it reads them."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.config.schema import Config, GateSettings
from parseval_tui.datasets import load_dataset
from parseval_tui.documents import Documents
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.workspace import workspace_of
from parseval_tui.pipelines.frozen import FrozenOutputs
from parseval_tui.review.verdicts.book import Book
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.store.store import Store
from parseval_tui.tasks.table import task_of

LARGE_BYTES = 2_000_000
"""Of gold. Less than this is scored whole before the console has started."""
_HEAD_BYTES = 100_000


def first_board(config: Config, pipeline: str) -> Scoreboard | None:
    """Only of records in files of lines. Any fault is left for the full reading to report."""
    settings = config.pipelines[pipeline]
    if not isinstance(settings, OutputsPipeline) or any(r.compare for r in config.fields.values()):
        return None
    try:
        if config.dataset.path.stat().st_size < LARGE_BYTES:
            return None
        with TemporaryDirectory() as scratch:
            gold = _head(config.dataset.path, Path(scratch, "gold"))
            outputs = _head(settings.outputs, Path(scratch, "outputs"))
            short = replace(
                config,
                dataset=replace(config.dataset, path=gold, meta=None, strata=()),
                pipelines={pipeline: replace(settings, outputs=outputs, ignore_unknown=True)},
                gate=GateSettings(),
            )
            return _scored(short, pipeline, Path(scratch))
    except (OSError, ParsevalError):
        return None


def _head(path: Path, name: Path) -> Path:
    copy = name.with_suffix(path.suffix)
    with path.open("rb") as file:
        copy.write_bytes(file.read(_HEAD_BYTES).rpartition(b"\n")[0])
    return copy


def _scored(config: Config, pipeline: str, folder: Path) -> Scoreboard | None:
    documents = Documents(folder)
    with closing(documents.cache), Store.read(folder) as store:
        dataset = load_dataset(config.dataset, documents.page_count, list(config.fields))
        if dataset.has_unlabelled or not task_of(dataset).has_records:
            return None
        outputs = FrozenOutputs(config, dataset, pipeline, documents).read(files_changed=True)
        # An item whose output is further down has not failed.
        paired = tuple(item for item in dataset.items if item.id in outputs.by_id)
        if not paired:
            return None
        head = replace(dataset, items=paired)
        workspace = workspace_of(config, head, store, documents, Book(), frozenset())
        evaluation = Evaluation(workspace, pipeline, None, given=outputs)
        evaluation.follow_outputs()
        return replace(on_screen(evaluation.scoreboard()), provisional=True, notes=())
