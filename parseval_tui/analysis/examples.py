"""The wrong cells that best explain a decision."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from parseval_tui.analysis.causes.cells import with_cause_as_reason
from parseval_tui.analysis.faults import fault_of
from parseval_tui.config.schema import Tier
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.gate.clauses import scope_of
from parseval_tui.gate.decision import Decision
from parseval_tui.pages.target import Target
from parseval_tui.scoreboard.ledger import is_within, where_of
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.tasks.cells import Cell, CellLine
from parseval_tui.wording import around_difference


@dataclass(frozen=True, slots=True)
class Crop:
    data: bytes
    media_type: str
    page: int
    sides: tuple[str, ...]
    """Which of gold and output are framed. With neither, it is the whole page."""


@dataclass(frozen=True, slots=True)
class Example:
    """A wrong cell; of a list, table or page, its first wrong part."""

    id: str
    field: str
    tier: Tier
    part: str
    gold: str | None
    output: str | None
    reason: str
    strata: tuple[tuple[str, str], ...]
    file: str
    """The document's name, without its folder. Empty where there is none."""
    crop: Crop | None = None
    no_crop: str = ""
    """Why the document cannot be shown."""
    page: int | None = None

    @property
    def place(self) -> str:
        """Such as `a.pdf, page 2`."""
        page = self.crop.page if self.crop else self.page
        return f"{self.file}, page {page}" if self.file and page else self.file


_OF_ONE_FIELD = 3
_SHOWN_CHARACTERS = 600


def worst_examples(
    evaluation: Evaluation, decision: Decision, board: Scoreboard, most: int
) -> list[tuple[Example, Target]]:
    """Those behind a failing clause first, then those of gate fields, then one field at a time."""
    tiers = {field.name: field.tier for field in board.fields}
    wrong: defaultdict[str, list[CellLine]] = defaultdict(list)
    for line in evaluation.cell_lines(show="wrong"):
        if not line.failed and line.verdict != "unjudged":
            wrong[line.field].append(line)
    # A table's wrong cells are also those of its columns, which say more.
    tables = {field.table for field in board.fields if wrong[field.name]}
    names = [f.name for f in board.fields if f.tier != "noise" and f.name not in tables]
    names.sort(key=lambda name: tiers[name] != "gate")
    chosen = dict.fromkeys(_behind_clauses(evaluation, decision, wrong, names))
    for turn in range(_OF_ONE_FIELD):
        chosen |= dict.fromkeys(wrong[name][turn] for name in names if len(wrong[name]) > turn)
    found: dict[object, tuple[Example, Target]] = {}
    for line in _varied(list(chosen), most):
        example, target = example_of(evaluation, evaluation.cell(line.id, line.field))
        # A page's two scores of one table would show the same rows twice.
        subject = example.field.removesuffix("_teds")
        found.setdefault((example.id, subject, example.gold, example.output), (example, target))
    return list(found.values())


def _behind_clauses(
    evaluation: Evaluation,
    decision: Decision,
    wrong: defaultdict[str, list[CellLine]],
    worst_fields: Sequence[str],
) -> Iterator[CellLine]:
    items = evaluation.workspace.items
    for result in decision.clauses:
        clause, stratum = result.clause, result.worst.stratum
        if result.holds is not True and (clause.field or clause.where or stratum):
            each = {clause.each: stratum} if clause.each and stratum else {}
            scope = scope_of(clause, evaluation.workspace.scope)
            where = (*where_of({**clause.where, **each}), *scope)
            names = [clause.field] if clause.field else worst_fields
            lines = (line for name in names for line in wrong[name])
            within = (line for line in lines if is_within(items[line.id], where))
            yield from islice(within, _OF_ONE_FIELD)


def _varied(lines: Sequence[CellLine], most: int) -> list[CellLine]:
    """One bad document must not fill the report."""
    seen: defaultdict[str, int] = defaultdict(int)
    first: list[CellLine] = []
    rest: list[CellLine] = []
    for line in lines:
        seen[line.id] += 1
        (first if seen[line.id] <= 2 else rest).append(line)
    return [*first, *rest][:most]


def example_of(evaluation: Evaluation, cell: Cell) -> tuple[Example, Target]:
    workspace = evaluation.workspace
    item, fields = workspace.items[cell.id], workspace.scorer.rubric.fields
    fault = fault_of(with_cause_as_reason(evaluation, cell), workspace.scorer.rubric)
    gold, output = around_difference(fault.gold, fault.output, _SHOWN_CHARACTERS)
    example = Example(
        id=cell.id,
        field=cell.field,
        tier=fields[cell.field].tier,
        part=fault.part,
        gold=gold,
        output=output,
        reason=fault.reason,
        strata=tuple((k, ", ".join(item.strata(k))) for k in workspace.strata),
        file=cell.file.name if cell.file else "",
        page=cell.page or (cell.gold_evidence.page if cell.gold_evidence else None),
    )
    return example, fault.target
