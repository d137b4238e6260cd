"""The `markdown` task: a page's markdown against its gold."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from parseval_tui.config.patterns import with_patterns_applied
from parseval_tui.config.schema import Config
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Dataset, Verdict
from parseval_tui.tasks import markdown
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.markdown.limits import PageTooLarge
from parseval_tui.tasks.markdown.rejects import carried_rejects
from parseval_tui.tasks.page_cells import (
    is_complete,
    mean_tallies,
    page_cells,
    page_rubric,
    page_tally,
    standing_on,
)
from parseval_tui.tasks.page_detail import FIELDS, PageDetail
from parseval_tui.tasks.tally import (
    REWARD,
    ItemScore,
    Rulings,
    Tally,
    failed_item_tally,
    item_tally,
)
from parseval_tui.tasks.task import Case, DocumentFacts, Scorer, Task

_REWARDED = FIELDS[:4]


class MarkdownScorer(Scorer):
    batch = 1
    reads_documents = False

    def __init__(self, config: Config, dataset: Dataset, _: DocumentFacts) -> None:
        config = with_patterns_applied(config, FIELDS)
        self.rubric = page_rubric(config, MARKDOWN, FIELDS)
        self._rule_set = config.dataset.scoring or (
            "omnidocbench" if dataset.annotated else "strict"
        )
        if self._rule_set != "strict":
            self.rubric = replace(self.rubric, lenient_rules=self._rule_set)
        noise = [name for name, spec in self.rubric.fields.items() if not spec.weight]
        self.rules = digest(markdown.VERSION, self._rule_set, sorted(config.fields), noise)
        self._items = {item.id: item for item in dataset.items}
        # A reviewer flips several cells of one page, and each flip scores it again.
        self._compared = lru_cache(maxsize=16)(self._compare)

    def context(self, case: Case) -> object:
        return case.output.error, case.output.abstained

    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore:
        if case.failed:
            return self._failed(case, case.output.error or "abstained")
        try:
            page = self._compared(case.item.id, case.output.value)
        except PageTooLarge as error:
            return self._failed(case, error.cause)
        scores, in_gold = dict(page.scores), page.in_gold
        verdicts = standing_on(rulings, _content(case)) if rulings else {}
        for name, verdict in verdicts.items():
            if verdict == "reject" or name in in_gold:
                scores[name] = float(verdict == "accept")
            else:
                scores.pop(name, None)
        whole = item_tally(is_complete(self.rubric, scores), bool(in_gold))
        tallies = (*_tallies(scores, in_gold, False), whole)
        return ItemScore(tallies, reviewed=tuple(verdicts.items()))

    def cells(
        self,
        case: Case,
        rulings: Rulings,
        document: str,
        fields: Collection[str] | None = None,
        only: Collection[str] | None = None,
    ) -> list[Cell]:
        gold, hashes = markdown.gold_text(case.item.gold), (_content(case), document)
        cells = page_cells(self, case, rulings, hashes, fields, lambda t: (gold, _reason(t)))
        if not fields:
            return cells
        # The matched blocks are for a reviewer, who asks for one field at a time.
        output = None if cells[0].failed else case.output.value
        detail = markdown.explain_page(case.item.gold, output, self._rule_set)
        return [replace(cell, detail=detail) for cell in cells]

    def detail(self, case: Case) -> PageDetail:
        """The paired blocks of a page that did not fail."""
        return self._compared(case.item.id, case.output.value)

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        return carried_rejects(case.item.gold, case.output.value, rejects)

    def searched(self, case: Case, field: str) -> Json:
        return [markdown.gold_text(case.item.gold), case.output.value]

    def _compare(self, id: str, output: str | None) -> PageDetail:
        item = self._items[id]
        try:
            return markdown.compare_page(item.gold, output, self._rule_set)
        except ParsevalError as error:
            if isinstance(error, PageTooLarge) and error.side == "output":
                raise
            cause = f'item "{id}": {error.cause}'
            raise InputError(cause, error.remedy, item.source, item.line) from None

    def _failed(self, case: Case, error: str) -> ItemScore:
        in_gold, abstained = self._compared(case.item.id, None).scores, case.output.abstained
        whole = failed_item_tally(abstained)
        # Under the other rule set, what a page invents is free.
        invented = dict.fromkeys(FIELDS, 0.0) if self._rule_set == "strict" else {}
        return ItemScore(
            (*_tallies(in_gold, in_gold, True), whole),
            worst=(*_tallies({**invented, **in_gold}, in_gold, True), whole),
            error=error,
            abstained=abstained,
        )


def _tallies(scores: Mapping[str, float], in_gold: Collection[str], failed: bool) -> list[Tally]:
    tallies = [
        page_tally(name, score, has_gold=name in in_gold, failed=failed)
        for name, score in scores.items()
    ]
    rewarded = {name: scores[name] for name in _REWARDED if name in scores}
    return tallies + mean_tallies(REWARD, rewarded, has_gold=bool(in_gold), failed=failed)


def _content(case: Case) -> str:
    return digest(case.item.gold, case.output.value)


def _reason(cell: Tally) -> str:
    if cell.outcome != "wrong":
        return ""
    return "differs from the gold" if cell.counts.with_gold else "invented"


MARKDOWN = Task(
    name="markdown",
    output="page",
    gold="page",
    headline="reward",
    headline_field=REWARD,
    scorer=MarkdownScorer,
)
