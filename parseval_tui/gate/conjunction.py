"""The conjunction: SHIP only when every clause holds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from parseval_tui.config.schema import Config
from parseval_tui.gate.advice import next_steps
from parseval_tui.gate.checks import try_clause
from parseval_tui.gate.clauses import clauses_in_force
from parseval_tui.gate.decision import Answer, Check, ClauseResult, Decision, Sampled
from parseval_tui.gate.doubts import weigh
from parseval_tui.gate.measurements import Facts
from parseval_tui.gate.veto import veto_test
from parseval_tui.gate.weak_clauses import clause_doubts
from parseval_tui.model import Doubt

NO_CLAUSES = "gates.toml has no clauses. Add a [[gate.require]] table, or a gate-tier field."


def decide(
    facts: Facts,
    config: Config,
    pipeline: str,
    blocker: str | None = None,
    raised: Iterable[Doubt] = (),
) -> Decision:
    """`blocker` says why these scores are not those of the whole, current pipeline."""
    written = config.gate.require
    clauses = clauses_in_force(facts.rubric, written)
    results = [try_clause(facts, c, implied=n >= len(written)) for n, c in enumerate(clauses)]
    doubts = weigh([*raised, *clause_doubts(facts, config, clauses)], config.gate)
    veto = veto_test(facts.rubric, facts.ledger.within(facts.scope).totals(), written)
    if blocker or not results:
        provisional = tuple(map(_provisional, results))
        return Decision(
            "undecided", pipeline, provisional, blocker or NO_CLAUSES, veto, doubts=doubts
        )
    answer = _answer(results)
    if answer == "ship" and any(doubt.blocks for doubt in doubts):
        answer = "undecided"
    unaided = (try_clause(replace(facts, machine=True), r.clause, r.implied) for r in results)
    return Decision(
        answer,
        pipeline,
        tuple(results),
        veto=veto,
        rests_on_verdicts=answer == "ship" and _answer(list(unaided)) != "ship",
        next_steps=next_steps(facts, results),
        doubts=doubts,
        sampled=_sampled(facts, results, answer),
        untried=len(facts.survey.untried) if facts.survey else 0,
    )


def _sampled(facts: Facts, results: Sequence[ClauseResult], answer: Answer) -> Sampled | None:
    """One clause that fails for certain makes NO-SHIP certain."""
    checks = [check for result in results for check in result.strata or [result.worst]]
    if answer == "ship":
        is_sampled = any(check.sampled for check in checks)
    else:
        is_sampled = answer == "no-ship" and all(c.sampled for c in checks if c.holds is False)
    survey = facts.survey
    if not (is_sampled and survey and survey.risk):
        return None
    return Sampled(survey.risk, survey.size(), len(survey.order), bool(survey.untried))


def _answer(results: Sequence[ClauseResult]) -> Answer:
    if any(result.holds is False for result in results):
        return "no-ship"
    return "ship" if all(result.holds is True for result in results) else "undecided"


def _provisional(result: ClauseResult) -> ClauseResult:
    def unsettled(check: Check) -> Check:
        return replace(check, holds=None, leaning=check.holds)

    strata = tuple(map(unsettled, result.strata))
    return replace(result, worst=unsettled(result.worst), strata=strata)
