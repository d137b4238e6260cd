"""Notices when files change, by their stamps: nothing is read and no thread is needed."""

from collections.abc import Callable, Iterable
from pathlib import Path

from parseval_tui.config.schema import Config, compare_target
from parseval_tui.datasets import input_files
from parseval_tui.datasets.folders import assertion_files
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.splits import splits_path
from parseval_tui.model import Dataset
from parseval_tui.pipelines.features import FREE_FEATURES
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.watched import pipeline_files
from parseval_tui.scoreboard.metrics import GROUNDING
from parseval_tui.stamps import Stamp, stamp


class Watch:
    """Made before the files are read, so that a change during the reading is not missed."""

    def __init__(self, paths: Callable[[], Iterable[Path]]) -> None:
        self._paths = paths
        self._stamps = self._read()

    def changed(self) -> bool:
        """Since it was made."""
        return self._read() != self._stamps

    def again(self) -> "Watch":
        """From now on."""
        return Watch(self._paths)

    def _read(self) -> list[tuple[Path, Stamp | None]] | None:
        try:
            return [(path, stamp(path)) for path in self._paths()]
        except (ParsevalError, OSError):
            return None


def output_files(data: ProjectData, pipeline: str, outputs: Path | None) -> Iterable[Path]:
    """`outputs` is a file that stands in for the pipeline's own."""
    if outputs:
        return input_files(outputs)
    return pipeline_files(data.config, pipeline, data.dataset.items)


def document_files(dataset: Dataset) -> list[Path]:
    return list({item.file: None for item in dataset.items if item.file})


def rests_on_documents(config: Config) -> bool:
    """Whether a clause reads them, so that one changed in place has everything read again."""
    return any(
        clause.metric in GROUNDING or not {clause.each, *clause.where}.isdisjoint(FREE_FEATURES)
        for clause in config.gate.require
    )


def dataset_files(config: Config) -> list[Path]:
    """The `files` folder stands for itself: its stamp changes when a document comes or goes."""
    settings = config.dataset
    files = [*input_files(settings.path), settings.meta, settings.files, splits_path(config)]
    files += assertion_files(settings.assertions) if settings.assertions else ()
    prompts = [model.prompt for model in (config.judge, config.features) if model]
    compares = filter(None, (rule.compare for rule in config.fields.values()))
    code = [compare_target(compare, config.folder)[0] for compare in compares]
    return [path for path in (*files, *prompts, *code) if path]
