"""The rows that the HTML, Markdown and JUnit reports share, as plain text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from parseval_tui import wording
from parseval_tui.analysis.dossier import Dossier
from parseval_tui.gate.decision import Check, ClauseResult, Decision
from parseval_tui.scoreboard.results import FieldScore, Scoreboard

_STATES = {True: "holds", False: "fails", None: "undecided"}
_MOST_STRATA = 12


@dataclass(frozen=True, slots=True)
class ClauseRow:
    state: str
    """holds, fails, undecided or passed over."""
    symbol: str
    subject: str
    found: str
    needs: str
    remark: str
    feared: str = ""
    strata: tuple["ClauseRow", ...] = ()
    """Besides the worst, those that keep the clause from holding, and those passed over."""
    more_strata: int = 0

    @property
    def text(self) -> str:
        return f"{self.subject}: {self.found}, {self.needs}"


def clause_row(decision: Decision, result: ClauseResult) -> ClauseRow:
    listed = wording.listed_strata(result)
    row = _check_row(result, result.worst)
    feared = next((veto.feared for veto in decision.veto if veto.field == result.clause.field), "")
    return replace(
        row,
        state=_STATES[result.holds],
        symbol=wording.HOLDS_SYMBOLS[result.holds],
        feared=feared if result.holds is False else "",
        strata=tuple(_check_row(result, check) for check in listed[:_MOST_STRATA]),
        more_strata=max(len(listed) - _MOST_STRATA, 0),
    )


def clause_rows(decision: Decision) -> list[ClauseRow]:
    """Failing ones first."""
    return [clause_row(decision, result) for result in wording.failing_first(decision.clauses)]


def _check_row(result: ClauseResult, check: Check) -> ClauseRow:
    return ClauseRow(
        state="passed over" if check.passed_over else _STATES[check.holds],
        symbol=wording.check_symbol(check),
        subject=wording.subject_text(result),
        found=wording.found_text(result, check),
        needs=wording.needs_text(result),
        remark=wording.check_remark(result, check),
    )


def leading_fields(board: Scoreboard, most: int) -> list[FieldScore]:
    """The worst that count, and every gate field, in the scoreboard's order."""
    if len(board.fields) <= most:
        return list(board.fields)
    worst = {field.name for field in [f for f in board.fields if f.tier != "noise"][:most]}
    return [field for field in board.fields if field.name in worst or field.tier == "gate"]


def report_notes(decision: Decision, board: Scoreboard) -> Iterator[str]:
    yield from wording.board_notes(board, decision)
    if board.unscored_keys:
        yield f"{wording.unscored_text(board)}."
    if board.nothing_to_score:
        yield f"Nothing to score: {wording.some_of(board.nothing_to_score)}."


def provenance_rows(dossier: Dossier) -> dict[str, str]:
    board, made = dossier.board, dossier.provenance
    commit = made.git_commit.replace("+", ", with uncommitted changes")
    rows = {
        "pipeline": f"{board.pipeline}: {made.source}",
        "run": str(made.run or ""),
        **wording.version_rows(made.versions),
        "dataset": f"{made.dataset}, {wording.plural(board.dataset_items, 'item')}",
        "dataset checksum": made.dataset_checksum,
        "signature": board.signature,
        "verdicts": "people's verdicts are left out" if made.machine else "",
        "git commit": commit,
        "made": f"{wording.time_text(made.time)} by parseval-tui {made.tool_version}",
    }
    return {label: text for label, text in rows.items() if text}
