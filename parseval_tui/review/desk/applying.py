"""What `apply` would write into the user's own gold."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets.rewriting.gold_files import GoldFiles, Rewrite
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.gate.decision import Answer
from parseval_tui.jsonio import Json, canonical, dumps
from parseval_tui.review.desk.waiting import GoldChange, Mended, answer_with, corrections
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

    @property
    def summary(self) -> str:
        """Such as `2 corrections and 31 labels`."""
        labels = sum(change.is_label for change in self.changes)
        counts = {"correction": len(self.changes) - labels, "label": labels}
        return " and ".join(plural(count, noun) for noun, count in counts.items() if count)

    @property
    def diff(self) -> tuple[str, ...]:
        """By value, since a line of gold may hold a whole record."""
        return tuple(line for change in self.changes for line in _lines(change))


def gold_edit(evaluator: Evaluator, pipeline: str | None) -> GoldEdit:
    config = evaluator.config
    name = pipeline or config.gate.pipeline or next(iter(config.pipelines), None)
    evaluation, path = evaluator.evaluate(name), config.dataset.path
    if evaluation.rubric.task.is_judged:
        remedy = "`parseval-tui export gold` makes gold of the pages that people have checked."
        raise InputError("a judged dataset has no gold to write into", remedy, path)
    mended = corrections(evaluator, evaluation)
    changes, left = tuple(mended.changes), tuple(mended.left)
    if not changes:
        return GoldEdit(path, (), left)
    try:
        files = GoldFiles(config.dataset, evaluator.dataset.task, list(config.fields))
        rewrites = files.rewrites(_new_golds(mended, evaluator, files))
    except InputError as error:
        return GoldEdit(path, changes, left, obstacle=str(error))
    answer = answer_with(mended, evaluator, evaluation)
    return GoldEdit(path, changes, left, tuple(rewrites), answer=answer)


def _new_golds(mended: Mended, evaluator: Evaluator, files: GoldFiles) -> dict[str, Json]:
    golds = {id: item.gold for id, item in files.items.items()}
    for id in {id for id, _ in mended.cells}:
        if id not in golds or canonical(golds[id]) != canonical(evaluator.workspace.items[id].gold):
            raise InputError(
                "has changed since it was read", "Try again.", evaluator.config.dataset.path
            )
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
