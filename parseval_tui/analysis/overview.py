"""Every pipeline's scores and decision, side by side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from parseval_tui.config.schema import Tier
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.decision import Decision
from parseval_tui.scoreboard.costs import Costs, costs
from parseval_tui.scoreboard.ledger import Ledger
from parseval_tui.scoreboard.one_sided import tilts
from parseval_tui.scoreboard.ranking import lowest_first
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.tasks.task import Rubric
from parseval_tui.wording import plural


@dataclass(frozen=True, slots=True)
class Standing:
    """One pipeline among all. With nothing to score, it has only its `problem`."""

    pipeline: str
    board: Scoreboard | None = None
    decision: Decision | None = None
    costs: Costs | None = None
    problem: str = ""


@dataclass(frozen=True, slots=True)
class FieldRow:
    name: str
    tier: Tier
    scores: tuple[float | None, ...]
    """One for each standing."""


@dataclass(frozen=True, slots=True)
class Overview:
    """All pipelines in one table, with the field that is worst in any of them first."""

    headline: str
    signature: str
    standings: tuple[Standing, ...]
    fields: tuple[FieldRow, ...]
    notes: tuple[str, ...] = ()


_TIERS = ("gate", "credit", "noise")


def overview(
    workspace: Workspace, evaluate: Callable[[str], Evaluation], strata: bool = True
) -> Overview:
    """One pipeline's broken file or missing run does not hide the others."""
    standings = []
    for name in workspace.config.pipelines:
        try:
            standings.append(standing_of(name, evaluate(name), strata=strata))
        except ParsevalError as error:
            standings.append(Standing(name, problem=str(error)))
    scores = [{f.name: f.score for f in s.board.fields} if s.board else {} for s in standings]
    rubric = workspace.scorer.rubric
    rows = [
        FieldRow(name, spec.tier, tuple(each.get(name) for each in scores))
        for name, spec in rubric.fields.items()
        if not rubric.is_hidden(name)
    ]
    fields = tuple(sorted(rows, key=_rank))
    ledgers = {each.pipeline: evaluate(each.pipeline).ledger for each in standings if each.board}
    notes = tuple(tilt_notes(rubric, ledgers))
    return Overview(rubric.shown_headline, workspace.signature, tuple(standings), fields, notes)


def tilt_notes(rubric: Rubric, ledgers: Mapping[str, Ledger]) -> Iterator[str]:
    """Says where verdicts favour one pipeline only because people did not look at both."""
    for loser, winner in permutations(ledgers, 2):
        found = tilts(rubric, ledgers[loser], ledgers[winner])
        if cells := [f"{field} of {tilt.id}" for tilt in found for field in tilt.fields]:
            yield (
                f'Not like for like: verdicts on one side only favour "{winner}" over "{loser}" '
                f"in {plural(len(cells), 'cell')}, such as {cells[0]}. "
                "Review both, or use `compare --verdicts machine`."
            )


def standing_of(
    name: str,
    evaluation: Evaluation,
    by: Sequence[str] = (),
    *,
    strata: bool = True,
    decided: bool = True,
) -> Standing:
    board = evaluation.scoreboard(by, strata=strata)
    if not board.items:
        return Standing(name, problem=board.notes[0])
    if not decided:
        return Standing(name, board)
    try:
        decision = evaluation.decision()
    except ParsevalError as error:  # A clause's baseline cannot be read.
        decision = Decision("undecided", evaluation.pipeline, (), blocker=str(error))
    return Standing(name, board, decision, costs(evaluation.ledger.whole))


def _rank(row: FieldRow) -> tuple[object, ...]:
    return min(map(lowest_first, row.scores), default=()), _TIERS.index(row.tier), row.name
