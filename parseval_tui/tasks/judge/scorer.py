"""The `judge` task: an LLM's verdict on a page's markdown, and its numbers against the PDF's."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from parseval_tui.config.patterns import with_patterns_applied
from parseval_tui.config.schema import Config
from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Dataset, Item, Verdict
from parseval_tui.tasks import markdown
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.markdown.limits import PageTooLarge
from parseval_tui.tasks.markdown.rejects import carried_rejects
from parseval_tui.tasks.page_cells import (
    is_complete,
    page_cells,
    page_rubric,
    page_tally,
    standing_on,
)
from parseval_tui.tasks.page_detail import Numbers
from parseval_tui.tasks.tally import (
    Counts,
    ItemScore,
    Rulings,
    Tally,
    failed_item_tally,
    item_tally,
    tally,
)
from parseval_tui.tasks.task import IS_ACCURATE, Case, DocumentFacts, Scorer, Task
from parseval_tui.tasks.text_layer import TextLayer

NUMBERS = "numbers"

_UNJUDGED = tally(IS_ACCURATE, "unjudged", 0.0, Counts(n=1, open=1))


class JudgeScorer(Scorer):
    batch = 16
    reads_documents = True

    def __init__(self, config: Config, _: Dataset, documents: DocumentFacts) -> None:
        config = with_patterns_applied(config, (IS_ACCURATE, NUMBERS))
        self.rubric = page_rubric(config, JUDGE, (IS_ACCURATE, NUMBERS))
        self._documents = documents
        self._declared = sorted(config.fields)
        noise = [name for name, spec in self.rubric.fields.items() if not spec.weight]
        self.rules = digest("judge", markdown.VERSION, self._declared, noise)

    def context(self, case: Case) -> object:
        item, output, judgement = case
        page = self._documents.digest(item.file), item.page
        return page, output.error, output.abstained, judgement and judgement.accurate

    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore:
        found = self.numbers(case)
        has_numbers = bool(found and (found.matched or found.missed))
        if case.failed:
            return self._failed(case, found is not None, has_numbers)
        scores: dict[str, float] = {}
        if case.judgement and case.judgement.accurate is not None:
            scores[IS_ACCURATE] = float(case.judgement.accurate)
        if found and found.f1 is not None:
            scores[NUMBERS] = found.f1
        verdicts = standing_on(rulings, _content(case)) if rulings else {}
        scores |= {name: float(verdict == "accept") for name, verdict in verdicts.items()}
        if verdicts.get(NUMBERS) == "accept" and not has_numbers:
            del scores[NUMBERS]
        cells = [page_tally(n, s, has_gold=n != NUMBERS or has_numbers) for n, s in scores.items()]
        complete, reviewed = is_complete(self.rubric, scores), tuple(verdicts.items())
        if IS_ACCURATE in scores:
            return ItemScore((*cells, item_tally(complete, True)), reviewed=reviewed)
        passed = page_tally(IS_ACCURATE, 1.0, has_gold=False)
        return ItemScore(
            (_UNJUDGED, *cells, item_tally(False, False, unjudged=True)),
            best=(passed, *cells, item_tally(complete, False, unjudged=True)),
            reviewed=reviewed,
        )

    def cells(
        self,
        case: Case,
        rulings: Rulings,
        document: str,
        fields: Collection[str] | None = None,
        only: Collection[str] | None = None,
    ) -> list[Cell]:
        def describe(cell: Tally) -> tuple[Json, str]:
            phrases = self._layer(case.item) if cell.field == NUMBERS else ()
            gold = "\n".join(phrase.text for phrase in phrases) if phrases else None
            return gold, "" if case.failed else self._reason(case, cell)

        cells = page_cells(self, case, rulings, (_content(case), document), fields, describe)
        return [self._with_lines(case, cell) for cell in cells] if fields else cells

    def numbers(self, case: Case) -> Numbers | None:
        """None for a scan, whose numbers cannot be checked."""
        from parseval_tui.tasks.judge.numbers import page_numbers

        if not (layer := self._layer(case.item)):
            return None
        try:
            return page_numbers(layer, "" if case.failed else case.output.value)
        except PageTooLarge as error:
            return Numbers(missed=(f"all, as {error.cause}",))

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        return carried_rejects(None, case.output.value, rejects)

    def searched(self, case: Case, field: str) -> Json:
        return [case.output.value, case.judgement and case.judgement.reason]

    def _layer(self, item: Item) -> TextLayer:
        try:
            return self._documents.layer(item.file, item.page)[0] if item.file else ()
        except ParsevalError:
            return ()

    def _with_lines(self, case: Case, cell: Cell) -> Cell:
        from parseval_tui.tasks.judge.numbers import numbers_detail

        if cell.field != NUMBERS or cell.failed or cell.machine != "wrong":
            return cell
        with suppress(PageTooLarge):
            return replace(cell, detail=numbers_detail(self._layer(case.item), case.output.value))
        return cell

    def _failed(self, case: Case, has_text: bool, has_numbers: bool) -> ItemScore:
        whole = failed_item_tally(case.output.abstained)
        accurate, numbers = (page_tally(name, 0.0, failed=True) for name in self.rubric.fields)
        return ItemScore(
            (accurate, numbers, whole) if has_numbers else (accurate, whole),
            worst=(accurate, numbers, whole) if has_text else (accurate, whole),
            error=case.output.error or "abstained",
            abstained=case.output.abstained,
        )

    def _reason(self, case: Case, cell: Tally) -> str:
        if cell.field == IS_ACCURATE:
            return case.judgement.reason if case.judgement else "not judged"
        from parseval_tui.tasks.judge.lines import listed

        found = self.numbers(case) if cell.outcome == "wrong" else None
        return listed(found.missed, found.invented) if found else ""


def _content(case: Case) -> str:
    """Without the judge's reply, so that a label outlives a change of prompt."""
    return digest(None, case.output.value)


JUDGE = Task(
    name="judge",
    output="page",
    gold=None,
    headline="accuracy",
    headline_field=IS_ACCURATE,
    metrics=("unjudged",),
    scorer=JudgeScorer,
)
