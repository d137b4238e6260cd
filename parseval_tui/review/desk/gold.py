"""A new dataset from what people have verified and corrected. The user's own is only read."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.datasets import read_output
from parseval_tui.datasets.entries import without
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.evaluation.gold_doubts import DRAFT, draft_ids
from parseval_tui.jsonio import Json, canonical
from parseval_tui.model import Dataset, Item, Output, Verdict
from parseval_tui.pipelines.frozen import FrozenOutputs
from parseval_tui.pipelines.judging import is_judged
from parseval_tui.pipelines.project_files import portable
from parseval_tui.review.desk.corrections import CorrectedRecord, corrected_page
from parseval_tui.review.desk.gold_types import GoldTypes
from parseval_tui.review.verdicts.actions import Topic
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.remarks import Remark, cells_named, item_remarks, remarked_ids
from parseval_tui.tasks.markdown import gold_text
from parseval_tui.tasks.table import task_for, task_of

_VERIFYING: tuple[Topic, ...] = ("ruling", "gold")


@dataclass(frozen=True, slots=True)
class GoldSet:
    task: str
    lines: tuple[Mapping[str, Json], ...]
    changed: int
    """Items whose gold is new or differs from the old."""
    left_out: int
    refused: tuple[str, ...] = ()
    """For each value that did not become gold as it does not parse, its item and the reason."""


def grown_gold(evaluation: Evaluation, book: Book, folder: Path, everything: bool) -> GoldSet:
    """With `everything`, items that nobody reviewed keep their gold. `folder` is the new file's.

    Where cells are unlabelled, every item is kept, or a sample would turn into the whole set.
    """
    dataset = evaluation.workspace.dataset
    reviewed = set(remarked_ids(evaluation, book, _VERIFYING))
    drafts = draft_ids(evaluation.workspace.config, dataset)
    lines, changed = [], 0
    refused: list[str] = []
    for item in dataset.items:
        remarks = item_remarks(evaluation, book, item.id, _VERIFYING) if item.id in reviewed else []
        old = gold_text(item.gold) if task_of(dataset).gold == "page" else item.gold
        labelled = evaluation.workspace.labels.of(item.id)
        if remarks:
            gold = _settled(evaluation, labelled.item, remarks, item.id in drafts, refused)
        elif dataset.has_unlabelled:
            gold = labelled.item.gold
        else:
            gold = old if everything and item.id not in drafts else None
        if gold is not None:
            meta = without(item.meta, [DRAFT]) if remarks and item.id in drafts else item.meta
            line = gold_line(item, gold, meta, folder)
            said = [label for name in labelled.values for label in labelled.labels[name]]
            said += [remark.verdict for remark in remarks]
            lines.append({**line, "verified": list(map(_credit, said))})
            changed += canonical(gold) != canonical(old)
    task = task_for(task_of(dataset).output).name
    return GoldSet(task, tuple(lines), changed, len(dataset.items) - len(lines), tuple(refused))


def draft_gold(evaluator: Evaluator, pipeline: str | None, folder: Path) -> GoldSet:
    """A `fields` set whose gold is one pipeline's records, for people to check and correct."""
    config, dataset = evaluator.config, evaluator.dataset
    if any(item.gold for item in dataset.items):
        cause = "a draft is for documents that have no gold, and this dataset has some"
        raise InputError(cause, "Leave --draft out.")
    name = config.pipeline_name(pipeline)
    items = _with_whole_documents(dataset.items)
    if isinstance(config.pipelines[name], OutputsPipeline):
        outputs = _frozen_records(evaluator, name, items)
    else:
        made = evaluator.current(name).outputs.by_id
        outputs = {
            id: read_output(id, output.value, task_for("record"))
            for id, output in made.items()
            if is_judged(output)
        }
    records = {id: out.value for id, out in outputs.items() if is_judged(out) and out.value}
    if not records:
        remedy = f"Run `parseval-tui run {name}`, and check that it gives JSON objects."
        raise InputError(f'"{name}" has given no record to start from', remedy)
    # A value that the pipeline left out has to be a cell too, or nobody could correct it.
    blank = dict.fromkeys(key for record in records.values() for key in record)
    drafted = [item for item in items if item.id in records]
    lines = [
        gold_line(item, blank | records[item.id], {**item.meta, DRAFT: True}, folder)
        for item in drafted
    ]
    left_out = {item.file or item.id for item in items} - {i.file or i.id for i in drafted}
    return GoldSet("fields", tuple(lines), len(lines), len(left_out))


def _with_whole_documents(pages: Sequence[Item]) -> list[Item]:
    """A folder's items are pages, and an extractor's outputs are as often named for the file."""
    items = {item.id: item for item in pages}
    for item in pages:
        if item.id.endswith(":1"):
            id = item.id.removesuffix(":1")
            items.setdefault(id, replace(item, id=id, page=None))
    return list(items.values())


def _frozen_records(evaluator: Evaluator, name: str, items: Sequence[Item]) -> Mapping[str, Output]:
    dataset = Dataset("fields", tuple(replace(item, gold={}) for item in items), "")
    config, documents = evaluator.config, evaluator.workspace.documents
    return FrozenOutputs(config, dataset, name, documents).read(files_changed=True).by_id


def _settled(
    evaluation: Evaluation,
    item: Item,
    remarks: Sequence[Remark],
    is_draft: bool,
    refused: list[str],
) -> Json:
    """Adds to `refused`."""
    if not evaluation.rubric.task.has_records:
        return corrected_page(evaluation.cells_of(item.id), remarks)
    fields = evaluation.rubric.fields
    listed = {cell.field for cell in evaluation.cells_of(item.id)}
    named = listed.union(remark.cell.field for remark in remarks)
    cells = cells_named(evaluation, item.id, (name for name in named if not fields[name].table))
    record = CorrectedRecord(remarks, GoldTypes.of(evaluation.workspace, item.id))
    gold = record.of(item.gold, [cell for cell in cells if not cell.lacks_gold], is_draft)
    refused += [f"item {item.id}: {why}" for why in record.refused]
    return gold


def gold_line(item: Item, gold: Json, meta: Mapping[str, Json], folder: Path) -> dict[str, Json]:
    about = {
        "file": item.file and portable(item.file, folder),
        "page": item.page,
        "meta": dict(meta),
        "evidence": {name: asdict(place) for name, place in item.evidence.items()},
    }
    return {"id": item.id, **{key: value for key, value in about.items() if value}, "gold": gold}


def _credit(verdict: Verdict) -> dict[str, Json]:
    names = "field", "part", "action", "author", "time", "note"
    return {name: value for name in names if (value := getattr(verdict, name))}
