"""Gold in another tool's form as a dataset, with the settings that it takes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import folders, load_dataset
from parseval_tui.datasets.omnidocbench import is_annotated
from parseval_tui.errors import InputError, suggest
from parseval_tui.model import Dataset
from parseval_tui.setup.id_keys import gold_id_key, has_own_ids
from parseval_tui.setup.record_keys import gold_record_key
from parseval_tui.setup.sample import Sample, sample
from parseval_tui.tasks.table import task_named
from parseval_tui.tasks.task import Content
from parseval_tui.wording import brief, some_of


@dataclass(frozen=True, slots=True)
class GoldReader:
    """Its errors name options of `init`, where the loader's name keys of a file yet to be made."""

    count_pages: Callable[[Path], int]
    id_key: str | None = None
    task: str | None = None

    def read(self, path: Path, others: Iterable[Path] = ()) -> tuple[DatasetSettings, Dataset]:
        """`others` may be outputs, whose ids settle which of several keys is the id."""
        settings = DatasetSettings(path=path, task=self.task)
        kinds = _kinds_in(path) if path.is_dir() else set()
        is_pages = "page" in kinds and self.task and task_named(self.task).gold == "page"
        if path.suffix.lower() not in folders.DOCUMENT_SUFFIXES and not is_pages:
            found = sample(path)
            id_key = self._id_key(path, found, others)
            settings = replace(settings, id_key=id_key, record_key=gold_record_key(found, id_key))
        if len(kinds) > 1 and self.task is None:
            remedy = "Say which is the gold with --task fields or --task markdown."
            raise InputError("the folder has both JSON and markdown", remedy, path)
        return settings, load_dataset(settings, self.count_pages)

    def _id_key(self, path: Path, found: Sample, others: Iterable[Path]) -> str | None:
        if self.id_key:
            if {self.id_key, self.id_key.partition(".")[0]}.isdisjoint(found.keys):
                cause = f'there is no "{self.id_key}"'
                raise InputError(cause, suggest(self.id_key, found.keys), path)
            return self.id_key
        id_key = gold_id_key(found, others)
        if id_key or has_own_ids(found) or not found.entries or is_annotated(found.entries):
            return id_key
        keys = some_of((brief(key, 40) for key in found.keys), 8)
        remedy = f'Give each item an "id", or pass --id-key with one of: {keys}.'
        raise InputError("cannot tell where the items' ids are", remedy, path)


def _kinds_in(folder: Path) -> set[Content]:
    names = folders.file_names(folder)
    names = folders.with_suffix(names, folders.GOLD_SUFFIXES) or names
    suffixes: dict[Content, tuple[str, ...]] = {
        "record": (".json",),
        "page": folders.MARKDOWN_SUFFIXES,
    }
    return {kind for kind in suffixes if folders.with_suffix(names, suffixes[kind])}
