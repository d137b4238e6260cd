"""The causes of each item's wrong cells, worked out once for an output and its verdicts."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from parseval_tui.analysis.causes.kinds import CellCause, ItemCauses
from parseval_tui.analysis.causes.pages import PageCauses, number_causes
from parseval_tui.analysis.causes.records import REJECTED, RecordCauses
from parseval_tui.checks.scorer import ScorerWithChecks
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.forks import in_forks
from parseval_tui.evaluation.page_text import page_text
from parseval_tui.scoreboard.ledger import Scored
from parseval_tui.tasks import markdown
from parseval_tui.tasks.fields.grades import FAULTS
from parseval_tui.tasks.fields.scorer import FieldsScorer
from parseval_tui.tasks.judge.scorer import JudgeScorer
from parseval_tui.tasks.markdown.scorer import MarkdownScorer
from parseval_tui.tasks.page_detail import FIELDS, Numbers
from parseval_tui.tasks.tally import Rulings
from parseval_tui.tasks.task import Case, Rubric

_SHOWN_ERROR = 80


class _Known(NamedTuple):
    case: Case
    rulings: Rulings
    causes: ItemCauses


_known: WeakKeyDictionary[Evaluation, dict[bool, dict[str, _Known]]] = WeakKeyDictionary()


def causes_by_item(
    evaluation: Evaluation, ids: Iterable[str], *, opens: bool = True
) -> dict[str, ItemCauses]:
    """`opens` lets it read the text of a PDF that is not in the cache. The gate never does."""
    known, wanted = _known.setdefault(evaluation, {}).setdefault(opens, {}), list(ids)
    now = {id: (evaluation.cases[id], evaluation.rulings(id)) for id in wanted}
    new = [id for id in wanted if id not in known or not _is_same(known[id], *now[id])]
    scorer = evaluation.workspace.scorer
    batches = [new[at : at + scorer.batch] for at in range(0, len(new), scorer.batch)]

    def work(batch: Sequence[str]) -> list[ItemCauses]:
        return [_causes(evaluation, *now[id], opens) for id in batch]

    # The documents' cache has an open connection, which a fork must not share.
    has_files = evaluation.rubric.task.has_records and any(now[id][0].item.file for id in new)
    found = map(work, batches) if has_files or scorer.reads_documents else in_forks(work, batches)
    for batch, causes in zip(batches, found, strict=True):
        known.update((id, _Known(*now[id], each)) for id, each in zip(batch, causes, strict=True))
    if new:
        evaluation.workspace.documents.flush()
    return {id: known[id].causes for id in wanted}


def forget_causes(evaluation: Evaluation) -> None:
    """After more of the documents has become known."""
    _known.pop(evaluation, None)


def wrong_fields(rubric: Rubric, entry: Scored) -> list[str]:
    """With no judge, its field is wrong only where a person says so."""
    cells, ruled = entry.reviewed.shown, dict(entry.reviewed.reviewed)
    wrong = (cell.field for cell in cells if cell.outcome in FAULTS and cell.field in rubric.fields)
    return [name for name in wrong if name in ruled or not rubric.is_hidden(name)]


def _is_same(known: _Known, case: Case, rulings: Rulings) -> bool:
    is_same_case = known.case.output is case.output and known.case.judgement == case.judgement
    return is_same_case and known.case.item is case.item and known.rulings == rulings


def _causes(evaluation: Evaluation, case: Case, rulings: Rulings, opens: bool) -> ItemCauses:
    rubric, entry = evaluation.rubric, evaluation.ledger.whole.entries[case.item.id]
    wrong = wrong_fields(rubric, entry)
    if not wrong:
        return {}
    if (error := entry.reviewed.error) is not None:
        said = error.strip().partition("\n")[0][:_SHOWN_ERROR]
        return {name: (CellCause(rubric.outermost(name), "failed", said),) for name in wrong}
    found = _of_task(evaluation, case, rulings, wrong, opens)
    scorer = evaluation.workspace.scorer
    if isinstance(scorer, ScorerWithChecks) and not found.keys() >= set(wrong):
        stated = scorer.results(case).items()
        found |= {name: (CellCause(name, s.cause, s.how),) for name, s in stated if s.cause}
    overruled = set(wrong) if entry.reviewed is not entry.machine else set()
    overruled -= {cell.field for cell in entry.machine.shown if cell.outcome in FAULTS}
    causes: ItemCauses = {}
    for name in wrong:
        other = (CellCause(name, "other", REJECTED if name in overruled else ""),)
        is_rejected_page = name in overruled and not rubric.task.has_records
        causes[name] = other if is_rejected_page else found.get(name) or other
    return causes


def _of_task(
    evaluation: Evaluation, case: Case, rulings: Rulings, wrong: Collection[str], opens: bool
) -> ItemCauses:
    workspace, (item, output, _) = evaluation.workspace, case
    scorer = workspace.scorer
    scorer = scorer.inner if isinstance(scorer, ScorerWithChecks) else scorer
    text = partial(page_text, workspace.documents, item, opens=opens)
    if isinstance(scorer, FieldsScorer):
        own = {key: said for key, said in rulings.items() if key[0] in scorer.form.fields}
        compared = scorer.compared(case)
        pairs = compared.ruled(own) if own else compared.pairs
        return RecordCauses(pairs, compared.comparison.locale, text).by_field()
    if isinstance(scorer, MarkdownScorer):
        page = PageCauses(scorer.detail(case), markdown.gold_text(item.gold), output.value)
        return {name: page.of(name) for name in wrong if name in FIELDS}
    if isinstance(scorer, JudgeScorer) and "numbers" in wrong:
        return {"numbers": _of_numbers(scorer.numbers(case) or Numbers())}
    return {}


def _of_numbers(numbers: Numbers) -> tuple[CellCause, ...]:
    counts = Counter(cause for cause, _, _ in number_causes(numbers))
    return tuple(CellCause("numbers", cause) for cause, _ in counts.most_common())
