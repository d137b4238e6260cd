"""What `apply` would write into the user's own gold."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from parseval_tui.config.edit import DatasetEdit, Draft, draft_of, save
from parseval_tui.config.schema import Config
from parseval_tui.datasets.rewriting.gold_files import GoldFiles, Rewrite
from parseval_tui.datasets.rewriting.saving import save_rewrites
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.gate.decision import Answer
from parseval_tui.jsonio import Json, canonical, dumps
from parseval_tui.pipelines.project_files import portable
from parseval_tui.review.desk.gold import gold_line
from parseval_tui.review.desk.waiting import (
    GoldChange,
    Mended,
    add_labels,
    answer_with,
    corrections,
)
from parseval_tui.textio import jsonl_lines
from parseval_tui.wording import plural


@dataclass(frozen=True, slots=True)
class GoldEdit:
    path: Path
    changes: tuple[GoldChange, ...]
    left: tuple[str, ...]
    """Why each of the other corrections is not written."""
    rewrites: tuple[Rewrite, ...] = ()
    obstacle: str = ""
    """Why the files cannot be written, and what to do."""
    answer: Answer | None = None
    """The gate's, with the corrections."""
    draft: Draft | None = None
    """Where there was no gold file: gates.toml as it names the new one."""

    @property
    def summary(self) -> str:
        """Such as `2 corrections and 31 labels`."""
        labels = sum(change.is_label for change in self.changes)
        counts = {"correction": len(self.changes) - labels, "label": labels}
        return " and ".join(plural(n, noun) for noun, n in counts.items() if n)

    @property
    def diff(self) -> tuple[str, ...]:
        """By value, since a line of gold may hold a whole record."""
        lines = [line for change in self.changes for line in _lines(change)]
        if self.draft:
            lines.append(f"@@ {self.draft.path.name}")
            lines += [f"{each[0]} {each[1:]}" for each in self.draft.diff[2:] if each[0] in "+-"]
        return tuple(lines)


def gold_edit(evaluator: Evaluator, pipeline: str | None) -> GoldEdit:
    config = evaluator.config
    name = pipeline or config.gate.pipeline or next(iter(config.pipelines), None)
    evaluation, path = evaluator.evaluate(name), config.dataset.path
    if evaluation.rubric.task.is_judged:
        remedy = "`parseval-tui export gold` makes gold of the pages that people have checked."
        raise InputError("a judged dataset has no gold to write into", remedy, path)
    mended = corrections(evaluator, evaluation)
    add_labels(mended, evaluator.workspace)
    changes, left = tuple(mended.changes), tuple(mended.left)
    if not changes:
        return GoldEdit(path, (), left)
    try:
        files = GoldFiles(config.dataset, evaluator.dataset.task, list(config.fields))
        golds, draft = _new_golds(mended, evaluator, files), None
        if files.are_documents:
            rewrites = [_first_gold(config.folder, files, golds)]
            path = rewrites[0].path
            draft = _naming(config, path)
        else:
            rewrites = files.rewrites(golds)
    except ParsevalError as error:
        return GoldEdit(path, changes, left, obstacle=str(error))
    answer = answer_with(mended, evaluator, evaluation)
    return GoldEdit(path, changes, left, tuple(rewrites), answer=answer, draft=draft)


def write_edit(edit: GoldEdit) -> Path | None:
    """Gives the backup. gates.toml comes last, so that it never names a file that is not there."""
    if edit.obstacle:
        raise InputError(edit.obstacle)
    backup = save_rewrites(edit.rewrites, edit.path)
    if edit.draft:
        save(edit.draft)
    return backup


def _first_gold(folder: Path, files: GoldFiles, golds: Mapping[str, Json]) -> Rewrite:
    """With a line for every document, or a sample would turn into the whole set."""
    lines = (gold_line(i, golds.get(i.id, {}), i.meta, folder) for i in files.items.values())
    names = chain(["gold.jsonl"], (f"gold-{number}.jsonl" for number in count(2)))
    path = next(folder / name for name in names if not (folder / name).exists())
    return Rewrite(path, None, "".join(jsonl_lines(lines)).encode())


def _naming(config: Config, gold: Path) -> Draft:
    """The folder stays, as `files`, so that a document which comes later is gated too."""
    edits = [DatasetEdit("path", gold.name), DatasetEdit("absent", "unlabelled")]
    if config.dataset.path.is_dir():
        edits.append(DatasetEdit("files", portable(config.dataset.path, config.folder)))
    return draft_of(config, edits)


def _new_golds(mended: Mended, evaluator: Evaluator, files: GoldFiles) -> dict[str, Json]:
    golds = {id: item.gold for id, item in files.items.items()}
    for id in {id for id, _ in mended.cells}:
        if id not in golds or canonical(golds[id]) != canonical(evaluator.workspace.items[id].gold):
            path = evaluator.config.dataset.path
            raise InputError("has changed since it was read", "Try again.", path)
    return mended.laid_over(golds)


def _lines(change: GoldChange) -> Iterator[str]:
    yield f"@@ {change.id}  {change.field}".rstrip()
    if not change.field and isinstance(change.old, str):
        pages = change.old.split("\n"), change.new.split("\n")
        lines = list(difflib.unified_diff(*pages, n=1, lineterm=""))[3:]
        yield from ("  …" if line.startswith("@@") else f"{line[0]} {line[1:]}" for line in lines)
        return
    if not change.is_label:
        yield f"- {dumps(change.old)}"
    yield f"+ {dumps(change.new)}"
