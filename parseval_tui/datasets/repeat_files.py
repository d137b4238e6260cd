"""Outputs as olmOCR-bench keeps them: page P of `dir/x.pdf` is `dir/x_pgP_repeatK.md`."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from parseval_tui.datasets import folders
from parseval_tui.datasets.page_names import PageNames
from parseval_tui.datasets.replies import read_output, unreadable
from parseval_tui.errors import InputError
from parseval_tui.model import Dataset, Output
from parseval_tui.tasks.table import task_of


def repeat_outputs(
    folder: Path, dataset: Dataset, *, ignore_unknown: bool
) -> dict[str, Output] | None:
    """A page's first repeat is its output. None for a folder that is laid out in another way."""
    names = [] if task_of(dataset).has_records else folders.repeat_names(folder)
    # Gold may have been named in this way too, and then these are plain `<id>.md`.
    if not names or not {*map(folders.stem, names)}.isdisjoint(item.id for item in dataset.items):
        return None
    pages = PageNames(dataset.items)
    repeats: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for found in filter(None, map(folders.REPEAT.fullmatch, names)):
        try:
            item = pages.item(f"{found[1]}.pdf", int(found[2]))
        except InputError as error:
            if ignore_unknown:
                continue
            remedy = "Remove the file, or set ignore_unknown = true on the pipeline."
            raise InputError(error.cause, remedy, folder / found[0]) from None
        repeats[item.id].append((int(found[3]), found[0]))
    outputs = {}
    for id, own in repeats.items():
        entries = [folders.read_file(folder, name) for _, name in sorted(own)]
        first, *others = (
            unreadable(id, entry.flaw)
            if entry.flaw
            else read_output(id, entry.data, task_of(dataset))
            for entry in entries
        )
        failed = next((each for each in (first, *others) if each.error), None)
        outputs[id] = failed or replace(first, repeats=tuple(each.value for each in others))
    return outputs
