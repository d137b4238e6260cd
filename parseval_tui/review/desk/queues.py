"""Lists of cells that are worth a reviewer's time, each with the most useful first."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from parseval_tui.audit.agreement import agreement
from parseval_tui.config.pipelines import RoutePipeline
from parseval_tui.errors import InputError, suggest
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.evaluation.listing import each_once
from parseval_tui.evaluation.page_text import page_text
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.clauses import scope_of
from parseval_tui.jsonio import Json, canonical
from parseval_tui.review.verdicts.parts import all_parts
from parseval_tui.review.verdicts.remarks import all_remarks, cells_named
from parseval_tui.scoreboard.ranking import field_scores
from parseval_tui.tasks.cells import Cell, CellLine
from parseval_tui.tasks.fields.grounding import Haystack, is_on_page, is_quotable
from parseval_tui.tasks.fields.records import is_abstention
from parseval_tui.tasks.fields.rules import item_locale
from parseval_tui.tasks.judge.scorer import NUMBERS
from parseval_tui.tasks.table import TASKS
from parseval_tui.tasks.task import FIDELITY_FIELDS, IS_ACCURATE

_NOT_THE_JUDGES = ("complete", "pinned", "fidelity", "assertions")


@dataclass(frozen=True, slots=True)
class Queue:
    name: str
    title: str
    tasks: tuple[str, ...] = tuple(TASKS)


def queue_lines(evaluator: Evaluator, name: str, pipeline: str | None) -> tuple[CellLine, ...]:
    """Without the pages that await a blind label: to be in a queue gives their verdict away."""
    finders = {queue.name: find for queue, find in FINDERS.items()}
    known = [queue.name for queue in queues_of(evaluator.dataset.task)]
    if name not in known:
        raise InputError(f'this task has no queue "{name}"', suggest(name, known))
    evaluation = evaluator.evaluate(pipeline)
    hidden = set(evaluation.auditor.labels().waiting if evaluation.auditor.has_judge else ())
    lines = list(dict.fromkeys(finders[name](evaluator, evaluation)))
    if name in ("wrong", "blocking", "gold"):  # The others list what people said on a very cell.
        lines = each_once(lines, evaluation.rubric.fields)
    return tuple(line for line in lines if line.id not in hidden)


def queues_of(task: str) -> tuple[Queue, ...]:
    return tuple(queue for queue in FINDERS if task in queue.tasks)


def _wrong(_: Evaluator, evaluation: Evaluation) -> Iterable[CellLine]:
    """Unreviewed wrong cells, worst field first."""
    return _by_worst_field(evaluation, evaluation.cell_lines(show="unreviewed"))


def _blocking(evaluator: Evaluator, evaluation: Evaluation) -> Iterator[CellLine]:
    """Unreviewed wrong cells in a clause and stratum that does not hold."""
    decision, rubric = evaluation.decision(), evaluation.rubric
    pins = evaluator.verdicts.book.pins()
    scope = evaluation.workspace.scope
    for result in sorted(decision.clauses, key=lambda result: result.holds is not False):
        clause = result.clause
        gated = {key: sorted(labels) for key, labels in scope_of(clause, scope)}
        is_judges = rubric.task.is_judged and clause.metric not in _NOT_THE_JUDGES
        field = clause.field or (IS_ACCURATE if is_judges else None)
        for check in result.strata or (result.worst,):
            if check.holds or check.leaning or check.passed_over:
                continue
            where = dict(clause.where) | gated
            where |= {clause.each: check.stratum} if clause.each and check.stratum else {}
            lines = evaluation.cell_lines(field, where, "unreviewed")
            if clause.metric == "pinned":
                lines = [line for line in lines if line.field in pins.get(line.id, ())]
            elif clause.metric == "fidelity":
                lines = [line for line in lines if line.field in FIDELITY_FIELDS]
            elif field is None:
                lines = [line for line in lines if rubric.fields[line.field].weight]
            yield from _by_worst_field(evaluation, lines)


def _passed_with_wrong_numbers(_: Evaluator, evaluation: Evaluation) -> Iterator[CellLine]:
    """Pages that the judge passed although their numbers differ from the PDF's text."""
    passed = {c.id: c for c in evaluation.cell_lines(IS_ACCURATE, show="right") if not c.human}
    differing = evaluation.cell_lines(NUMBERS, show="unreviewed")
    return (passed[line.id] for line in differing if line.id in passed)


def _against_the_gold(evaluator: Evaluator, evaluation: Evaluation) -> Iterator[CellLine]:
    """Cells where all pipelines agree on a value that is not the gold, those on the page first.

    A route only repeats its sources, and a pipeline that has not run says nothing.
    """
    pipelines = evaluator.config.pipelines
    names = [name for name in pipelines if not isinstance(pipelines[name], RoutePipeline)]
    voices = [each for each in map(evaluator.evaluate, names) if each.cases]
    if len(voices) < 2:
        return
    faults = [
        {(c.id, c.field) for c in each.cell_lines(show="wrong") if not c.failed} for each in voices
    ]
    shared, fields = set.intersection(*faults), evaluation.rubric.fields
    ranks = {}
    for line in _wrong(evaluator, evaluation):
        if (line.id, line.field) in shared:
            cells = [cell for v in voices for cell in cells_named(v, line.id, [line.field])]
            is_table = fields[line.field].family == "rows"
            first, *others = (_mistakes(cell, is_table) for cell in cells)
            agreed = [value for key, value in first.items() if all(key in o for o in others)]
            if (rank := _support(evaluation.workspace, line, agreed)) is not None:
                ranks[line] = rank
    yield from sorted(ranks, key=ranks.__getitem__)


def _support(workspace: Workspace, line: CellLine, agreed: Sequence[Json]) -> int | None:
    """0 where the page has one of the values, 1 where it cannot tell, and 2 where it has none.

    None where they agree only on giving nothing, as pipelines that miss the same value do.
    """
    form, item = workspace.form, workspace.items[line.id]
    field = form and form.fields.get(line.field)
    if not field:
        return 1 if any(isinstance(value, str) and value.strip() for value in agreed) else None
    given = [
        v for v in agreed if not (field.absence.absent(v) or is_abstention(v) or v in ([], {}))
    ]
    if not given:
        return None
    printed = [value for value in given if is_quotable(field, value)]
    if not printed or not (text := page_text(workspace.documents, item)):
        return 1
    page, locale = Haystack(text), item_locale(workspace.config, item)
    return 0 if any(is_on_page(page, field, locale, value) for value in printed) else 2


def _mistakes(cell: Cell, is_table: bool) -> dict[Hashable, Json]:
    """What the output says where it differs from the gold. A row's values are its columns'."""
    if not cell.parts:
        said = cell.output_normalised or cell.output
        return {canonical(said.split() if isinstance(said, str) else said): cell.output}
    return {
        (part.address, part.status if is_table else canonical(part.output)): part.output
        for part in all_parts(cell.parts)
        if part.field == cell.field and part.machine in ("wrong", "ambiguous")
        if not is_table or part.status != "matched"
    }


def _unresolved(evaluator: Evaluator, evaluation: Evaluation) -> Iterator[CellLine]:
    """Unresolved gold, and disputed gold that nobody has corrected."""
    remarks = list(all_remarks(evaluation, evaluator.verdicts.book, ["gold"]))
    mended = {
        (r.cell.id, r.cell.field, r.verdict.part) for r in remarks if r.verdict.action == "correct"
    }
    for remark in remarks:
        if (remark.cell.id, remark.cell.field, remark.verdict.part) not in mended:
            yield _line(remark.cell)
    entries, fields = evaluation.ledger.whole.entries, evaluation.rubric.fields
    for id, entry in entries.items():
        for cell in entry.reviewed.shown:
            is_open = cell.counts.unresolved and cell.field in fields
            if is_open and (id, cell.field, "") not in mended:
                failed = entry.machine.error is not None
                yield CellLine(id, cell.field, cell.score, cell.outcome, None, failed)


def _least_confident(_: Evaluator, evaluation: Evaluation) -> Iterator[CellLine]:
    """Unreviewed cells that have a confidence of their own, least first.

    Right ones too, as the gold may be the pipeline's draft. A table stands for its columns.
    """
    fields, known = evaluation.rubric.fields, {}
    if not any(case.output.confidences for case in evaluation.cases.values()):
        return
    for line in evaluation.cell_lines():
        if fields[line.field].weight and not (fields[line.field].table or line.human):
            confidence = evaluation.cases[line.id].output.confidence_in(line.field)
            if confidence is not None:
                known[line] = confidence
    yield from sorted(known, key=known.__getitem__)


def _between_reviewers(evaluator: Evaluator, evaluation: Evaluation) -> Iterator[CellLine]:
    """Cells with an `accept` and a `reject`, or with two different corrections or labels."""
    words = defaultdict(set)
    for remark in all_remarks(evaluation, evaluator.verdicts.book, ["ruling", "gold"]):
        verdict = remark.verdict
        if verdict.action in ("accept", "reject", "correct"):
            about = _line(remark.cell), verdict.part, verdict.action == "correct"
            words[about].add((verdict.action, verdict.value))
    yield from (line for (line, _, _), said in words.items() if len(said) > 1)
    labels = evaluation.workspace.labels
    for id in sorted(labels.ids & evaluation.cases.keys()):
        if conflicts := labels.of(id).conflicts:
            yield from map(_line, evaluation.cells_of(id, conflicts))


def _against_the_judge(_: Evaluator, evaluation: Evaluation) -> Iterator[CellLine]:
    """Pages where the judge and a blind label differ, false passes first."""
    lines = {line.id: line for line in evaluation.cell_lines(IS_ACCURATE)}
    return (lines[id] for id in agreement(evaluation.auditor).disagreements if id in lines)


def _pinned(evaluator: Evaluator, evaluation: Evaluation) -> Iterable[CellLine]:
    """Pinned cells, wrong ones first."""
    pins = sorted(evaluator.verdicts.book.pins().items())
    scored = ((id, fields) for id, fields in pins if id in evaluation.cases)
    lines = (_line(cell) for id, fields in scored for cell in cells_named(evaluation, id, fields))
    return sorted(lines, key=lambda line: line.verdict in ("right", "empty"))


def _by_worst_field(evaluation: Evaluation, lines: Iterable[CellLine]) -> list[CellLine]:
    scores = field_scores(evaluation.rubric, evaluation.ledger.whole)
    rank = {score.name: (score.tier == "noise", place) for place, score in enumerate(scores)}
    return sorted(lines, key=lambda line: rank.get(line.field, (True, len(rank))))


def _line(cell: Cell) -> CellLine:
    return CellLine(cell.id, cell.field, cell.score, cell.verdict, cell.human, cell.failed)


_JUDGED = tuple(name for name, task in TASKS.items() if task.is_judged)
_WITH_GOLD = tuple(name for name in TASKS if name not in _JUDGED)
_WITH_RECORDS = tuple(name for name, task in TASKS.items() if task.has_records)
FINDERS: Mapping[Queue, Callable[[Evaluator, Evaluation], Iterable[CellLine]]] = {
    Queue("wrong", "Wrong cells, worst field first"): _wrong,
    Queue("blocking", "Cells that block the gate"): _blocking,
    Queue("numbers", "Passed, but the numbers differ", _JUDGED): _passed_with_wrong_numbers,
    Queue("judge", "The judge against blind labels", _JUDGED): _against_the_judge,
    Queue("gold", "All pipelines agree against the gold", _WITH_GOLD): _against_the_gold,
    Queue("confidence", "Least confident cells", _WITH_RECORDS): _least_confident,
    Queue("unresolved", "Unresolved, or the gold is wrong"): _unresolved,
    Queue("reviewers", "Reviewers disagree"): _between_reviewers,
    Queue("pinned", "Pinned cells"): _pinned,
}
"""The first line of each function's docstring is its line in the manual."""
