"""A decision in words: the answer, why, and what to know before trusting it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import Answer, Decision, Veto, Waiting
from parseval_tui.gate.phrases import plural, some_of
from parseval_tui.model import Doubt
from parseval_tui.scoreboard.results import Failure, Scoreboard, Stratum
from parseval_tui.wording.clauses import HEADLINES
from parseval_tui.wording.figures import score_text

ANSWERS: Mapping[Answer, str] = {"ship": "SHIP", "no-ship": "NO-SHIP", "undecided": "CANNOT DECIDE"}

WOULD: Mapping[Answer, str] = {
    "ship": "this ships",
    "no-ship": "this does not ship",
    "undecided": "the gate cannot decide",
}

_STILL: Mapping[Answer, str] = {
    "no-ship": "this still does not ship",
    "undecided": "the gate still cannot decide",
}

ANSWER_SYMBOLS: Mapping[Answer, str] = {"ship": "✓", "no-ship": "✗", "undecided": "?"}

_TITLES = {
    "composed": "overall",
    "reward": "overall",
    "corrected": "audited",
    "complete": "items with no error",
}
_MOST_CHANGES = 8

_SHOWN_CHARACTERS = 200


def answer_text(answer: Answer) -> str:
    return f"{ANSWER_SYMBOLS[answer]} {ANSWERS[answer]}"


def decision_line(decision: Decision) -> str:
    return f"{answer_text(decision.answer)}  {decision.pipeline}: {decision_summary(decision)}"


def decision_summary(decision: Decision) -> str:
    """Why the answer is what it is, in one sentence."""
    if decision.blocker:
        return decision.blocker
    holds = [result.holds for result in decision.clauses]
    on_split = f" on {decision.split}" if decision.split else ""
    of_all = f"of {plural(len(holds), 'clause')}{on_split}"
    if len(holds) == 1 and not holds[0]:
        state = "is undecided" if holds[0] is None else "fails"
        return f"Its only clause {state}{on_split}. {sample_text(decision)}".rstrip()
    if decision.answer == "no-ship":
        fail = "fails" if holds.count(False) == 1 else "fail"
        return f"{holds.count(False)} {of_all} {fail}. {sample_text(decision)}".rstrip()
    if decision.answer == "undecided" and None not in holds:
        codes = dict.fromkeys(doubt.code for doubt in decision.doubts if doubt.blocks)
        there = "there is a doubt" if len(codes) == 1 else "there are doubts"
        return f"Every clause holds{on_split}, but {there}: {', '.join(codes)}."
    if decision.answer == "undecided":
        return (
            f"{holds.count(None)} {of_all} {'is' if holds.count(None) == 1 else 'are'} undecided."
        )
    resting = " This rests on human verdicts." if decision.rests_on_verdicts else ""
    return f"Every clause holds{on_split}.{resting} {sample_text(decision)}".rstrip()


def sample_text(decision: Decision) -> str:
    """Empty unless the answer rests on a sample."""
    if (sampled := decision.sampled) is None:
        return ""
    size = f"{plural(sampled.labels, 'label')} for {plural(sampled.items, 'item')}"
    if sampled.is_of_run:
        size = f"{sampled.labels:,} of {plural(sampled.items, 'item')}"
    return f"This rests on a sample of {size}, at a risk of {sampled.risk * 100:.6g}%."


def doubt_text(doubt: Doubt) -> str:
    """Such as `Doubt (leakage, blocks SHIP): …`."""
    effect = ", blocks SHIP" if doubt.blocks else ", allowed" if doubt.allowed else ""
    return f"Doubt ({doubt.code}{effect}): {doubt.text}"


def warnings(decision: Decision) -> list[str]:
    """What to know before trusting a decision: its doubts, then what has been made easier."""
    changes = [f"Since the last evaluation: {change}" for change in decision.changes]
    if len(changes) > _MOST_CHANGES:
        more = f"… and {len(changes) - _MOST_CHANGES:,} more changes, which `gate --json` lists."
        changes[_MOST_CHANGES:] = [more]
    waiting = [waiting_text(decision.waiting, decision.answer)] if decision.waiting else []
    return [*waiting, *map(doubt_text, decision.doubts), *_tries(decision), *changes]


def _tries(decision: Decision) -> list[str]:
    if decision.sampled is None or not decision.earlier_tries:
        return []
    tries = decision.earlier_tries + 1
    together = min(tries * decision.sampled.risk, 1) * 100
    return [
        f"This is try {tries:,} on a sample, after other outputs or rules. Each try spends the "
        f"risk again: together, up to {together:.6g}%."
    ]


def waiting_text(waiting: Waiting, now: Answer) -> str:
    verb, them = ("is", "it") if waiting.corrections == 1 else ("are", "them")
    would = _STILL[now] if waiting.answer == now != "ship" else WOULD[waiting.answer]
    return (
        f"{plural(waiting.corrections, 'correction')} {verb} waiting; with {them}, "
        f"{would}. `parseval-tui apply` writes {them} into the gold."
    )


def counts_line(board: Scoreboard) -> str:
    """Such as `60 items, 1 failed, 2 unresolved`."""
    items = plural(board.items, "item")
    if board.items < board.dataset_items:
        items = f"{board.items:,} of {plural(board.dataset_items, 'item')}"
    counts = [items, f"{board.failed:,} failed", f"{unresolved_count(board):,} unresolved"]
    rarer = {"abstained": board.abstained, "unjudged": board.unjudged, "reviewed": board.reviewed}
    rarer["unlabelled"] = board.unlabelled
    rarer["with no text layer"] = board.no_text_layer
    return ", ".join(counts + [f"{count:,} {word}" for word, count in rarer.items() if count])


def board_notes(board: Scoreboard, decision: Decision | None) -> list[str]:
    """Without the one that the decision already gives as its reason."""
    return [note for note in board.notes if decision is None or note != decision.blocker]


def unscored_text(board: Scoreboard, most: int = 5) -> str:
    return f"Not scored, as no gold has them: {some_of(board.unscored_keys, most)}"


def worst_fields(stratum: Stratum) -> list[str]:
    """Such as `total 0.583`, for each field that counts and has a wrong cell."""
    wrong = (field for field in stratum.fields if field.tier != "noise" and field.wrong)
    return [f"{field.name} {score_text(field.score)}" for field in wrong]


def unresolved_count(board: Scoreboard) -> int:
    return sum(int(field.metrics.get("unresolved") or 0) for field in board.fields)


def headline_name(headline: str) -> str:
    return HEADLINES.get(headline, headline)


def score_title(name: str) -> str:
    """A metric of the whole dataset, short enough for the head of a column."""
    return _TITLES.get(name, name)


def is_audited(clauses: Iterable[Clause]) -> bool:
    """Whether the gate goes by the judge's accuracy as an audit corrects it. That then leads."""
    return any(clause.metric == "corrected" for clause in clauses)


def veto_text(veto: Veto, headline: str) -> str:
    """Would the headline alone notice a gate field that is always wrong?"""
    is_plural = veto.field.endswith("s")
    wrong = f"{veto.field} were wrong everywhere" if is_plural else f"every {veto.field} were wrong"
    start = f"If {wrong}, the {headline_name(headline)} would"
    score = score_text(veto.headline_if_zero)
    if veto.still_clears is None:
        return f"{start} be {score}."
    return f"{start} {'still pass' if veto.still_clears else 'fail'} ({score})."


def veto_remark(veto: Veto) -> str:
    """Empty where there is nothing to add to `veto_text`."""
    weight = f"It would fail if {veto.field} had a weight above {veto.weight_needed or 0:.3g}."
    said = (veto.weight_needed and weight, veto.feared and f"At risk: {veto.feared}")
    return " ".join(text for text in said if text)


@dataclass(frozen=True, slots=True)
class Cause:
    error: str
    abstained: bool
    ids: tuple[str, ...]


def commonest_causes(failures: Sequence[Failure], most: int) -> tuple[list[Cause], int]:
    """And how many items failed otherwise."""
    ids: dict[tuple[str, bool], list[str]] = {}
    for failure in failures:
        error = failure.error.strip()[:_SHOWN_CHARACTERS]
        ids.setdefault((error, failure.abstained), []).append(failure.id)
    causes = [Cause(error, abstained, tuple(some)) for (error, abstained), some in ids.items()]
    causes.sort(key=lambda cause: -len(cause.ids))
    return causes[:most], sum(len(cause.ids) for cause in causes[most:])
