"""What `gate` prints: the decision, each clause with failing ones first, then where to look."""

import shlex
from collections.abc import Iterator

from parseval_tui import wording
from parseval_tui.gate.decision import Decision
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.wording import commonest_causes, paragraphs

_MOST_STRATA = 8
_MOST_FAILURES = 3


def gate_lines(decision: Decision, board: Scoreboard) -> list[str]:
    board = on_screen(board)
    sections = [
        [wording.decision_line(decision), f"  {wording.counts_line(board)}"],
        list(_clauses(decision)) if board.items else [],
        wording.warnings(decision),
        list(_vetoes(decision, board)) if not decision.blocker else [],
        [f"Note: {note}" for note in wording.board_notes(board, decision)],
        list(_next_steps(decision, board)) if decision.answer != "ship" else [],
    ]
    return paragraphs(sections)


def _clauses(decision: Decision) -> Iterator[str]:
    """Under each, the other strata that keep it from holding, and those passed over."""
    for result in wording.failing_first(decision.clauses):
        yield f"  {wording.HOLDS_SYMBOLS[result.holds]} {wording.clause_text(result)}"
        if remark := wording.check_remark(result, result.worst):
            yield f"      {remark}"
        listed = wording.listed_strata(result)
        for check in listed[:_MOST_STRATA]:
            passed = "passed over" if check.passed_over else ""
            said = wording.found_text(result, check), passed, wording.check_remark(result, check)
            yield f"    {wording.check_symbol(check)} {'; '.join(filter(None, said))}"
        if len(listed) > _MOST_STRATA:
            yield f"    … and {len(listed) - _MOST_STRATA:,} more"


def _vetoes(decision: Decision, board: Scoreboard) -> Iterator[str]:
    if decision.veto:
        yield "Veto test:"
    for veto in decision.veto:
        yield f"  {'!' if veto.still_clears else '·'} {wording.veto_text(veto, board.headline)}"
        if remark := wording.veto_remark(veto):
            yield f"    {remark}"


def _next_steps(decision: Decision, board: Scoreboard) -> Iterator[str]:
    # Where only a doubt stands in the way, its remedy is the next step.
    if decision.blocker or all(result.holds for result in decision.clauses):
        return
    yield "Look at next:"
    checks = (check for result in decision.clauses for check in result.strata or [result.worst])
    if decision.answer == "undecided" and any(c.unknown and c.holds is None for c in checks):
        yield "  Label what it needs: press L in the console, or run `parseval-tui label`."
        return
    yield from (f"  {step}" for step in decision.next_steps)
    causes, others = commonest_causes(board.failures, _MOST_FAILURES)
    for cause in causes:
        items = "item" if len(cause.ids) == 1 else "items"
        yield f"  {items} {wording.some_of(cause.ids, 3)} failed: {cause.error}"
    if others:
        yield f"  … and {wording.plural(others, 'more failed item')}"
    pipeline = f"--pipeline {shlex.quote(decision.pipeline)}"
    yield f"  All causes:       parseval-tui explain {pipeline}"
    yield f"  Beside the page:  parseval-tui {pipeline}"
    yield f"  As a list:        parseval-tui export cells --show wrong {pipeline}"
