"""The answer, its clauses and the veto test."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.text import Text

from parseval_tui import wording
from parseval_tui.gate.decision import Check, ClauseResult, Decision
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.tui.drawing.text import (
    HOLDS_LOOKS,
    fitted,
    joined,
    plain,
    score_look,
    shortened,
    spread,
    wrapped,
)
from parseval_tui.tui.keymap import first_key
from parseval_tui.tui.live import Live


@dataclass(frozen=True, slots=True)
class ClauseLine:
    result: ClauseResult
    check: Check
    is_stratum: bool = False


def answer(live: Live) -> tuple[Text, str]:
    """The badge, and why. It says SHIP only of scores that are final and known to be current."""
    decision, board = live.decision, live.board
    undecided = plain(f" {wording.answer_text('undecided')} ", "undecided")
    if live.error:
        return undecided, "The scores shown are the last good ones." if board else ""
    if decision is None or board is None:
        why = "Reading the data."
        if board and board.provisional:
            why += f" These scores are of {wording.plural(board.items, 'item')} only."
        elif board:
            why += " These scores are from last time."
        return plain(" … CHECKING ", "undecided"), why
    if decision.answer == "ship" and live.checking:
        return plain(" … CHECKING ", "undecided"), ""
    if live.is_running and (board.provisional or decision.answer == "ship"):
        return undecided, "Scores are provisional until the run ends."
    if decision.answer == "ship" and board.provisional and not decision.untried:
        return undecided, "These scores are provisional."
    words = f" {wording.answer_text(decision.answer)} "
    return plain(words, decision.answer), wording.decision_summary(decision)


def headline(live: Live) -> Text:
    """Of the judge's accuracies, the one that the gate goes by comes first."""
    board = live.board
    if board is None or not board.items:
        return Text()
    value, machine = board.metrics["score"], board.machine_metrics["score"]
    shown, machine_shown = wording.score_text(value), wording.score_text(machine)
    audited = board.metrics.get("corrected")
    caveats = ["on labelled cells"] if board.unlabelled else []
    if board.provisional:
        caveats.append("provisional")
    caveat = ", ".join(caveats), "doubt"
    if board.shows_judge and wording.is_audited(live.config.gate.require):
        beside = f"(judged {shown})", "muted"
        return joined("audited accuracy", _unpadded(audited), beside, caveat, gap=" ")
    others = [f"{machine_shown} before review"] if machine_shown != shown else []
    if audited is not None:
        others.append(f"audited {wording.score_text(audited)}")
    beside = f"({', '.join(others)})" if others else "", "muted"
    return joined(wording.score_title(board.headline), _unpadded(value), beside, caveat, gap=" ")


def _unpadded(value: float | None) -> Text:
    return plain(wording.score_text(value), score_look(value))


def brief_banner(live: Live, width: int) -> list[Text]:
    """For the top of any screen: one line, and the error if there is one."""
    line = joined(answer(live)[0], (live.pipeline, "strong"), headline(live), gap=" ")
    if live.decision and live.decision.answer == "no-ship" and not live.error:
        worst = wording.failing_first(live.decision.clauses)[0]
        subject, found = wording.subject_text(worst), wording.found_text(worst, scope=False)
        forms = (
            f"  ✗ {wording.clause_text(worst)}",
            f"  ✗ {subject}: {found}, {wording.needs_text(worst)}",
            f"  ✗ {subject}: {wording.value_text(worst)}, {wording.needs_text(worst)}",
            f"  ✗ {subject}: {wording.value_text(worst)}",
        )
        line.append(plain(next((f for f in forms if line.cell_len + len(f) <= width), ""), "bad"))
    return [fitted(line, width), *error_lines(live, width)[:2]]


def banner(live: Live, width: int, most: int) -> list[Text]:
    """With at most `most` lines of clauses, failing ones first."""
    badge, why = answer(live)
    lines = wrapped(why, width, joined(" ", badge, " "))[:3]
    if live.error:
        return [*lines, *error_lines(live, width)[: max(most, 2)]]
    if live.decision is None or live.board is None or not live.board.items:
        return lines
    results = wording.failing_first(live.decision.clauses)
    lines += _clause_lines(live.decision, results, width, most)
    lines += _warning_lines(live, live.decision, width, max(most // 3, 1))
    if live.board.shows_judge and most > 1:
        lines.append(_audit_line(live, live.board, results, width))
    return lines


def _clause_lines(
    decision: Decision, results: Sequence[ClauseResult], width: int, most: int
) -> list[Text]:
    """Those that hold are the first to give way, and then the harm that the worst one is about."""
    failing = {result.clause.field for result in results[:1] if result.holds is False}
    feared = [veto.feared for veto in decision.veto if veto.field in failing and veto.feared]
    open_count = sum(not result.holds for result in results)
    has_room = open_count + 1 + (open_count < len(results)) <= most
    risks = [fitted(plain(f"   At risk: {text}", "muted"), width) for text in feared if has_room]
    room = most - len(risks)
    shown = results if len(results) <= room else results[: max(room - 1, 1)]
    lines = [joined(" ", clause_line(ClauseLine(r, r.worst), width - 2)) for r in shown]
    lines[1:1] = risks
    if (rest := results[len(shown) :]) and most > 1:
        lines.append(plain(_others_text(rest), "muted"))
    return lines


def _others_text(results: Sequence[ClauseResult]) -> str:
    counts = Counter(result.holds for result in results)
    if counts.keys() == {True}:
        return f" ✓ {len(results):,} more clauses hold"
    words = {False: "failing", None: "undecided", True: "holding"}
    said = ", ".join(f"{counts[holds]:,} {word}" for holds, word in words.items() if counts[holds])
    return f" … {len(results):,} more clauses: {said}"


def _warning_lines(live: Live, decision: Decision, width: int, most: int) -> list[Text]:
    """A line each. The decision screen has them whole."""
    warnings = wording.warnings(decision)
    lines = [plain(f" ! {warning}", "doubt") for warning in warnings[:most]]
    if len(warnings) > most or any(line.cell_len > width for line in lines):
        more = joined((first_key(live.config, "decision"), "accent"), " more ")
        lines[-1] = spread(lines[-1], more, width)
    return [fitted(line, width) for line in lines]


def _audit_line(live: Live, board: Scoreboard, results: Sequence[ClauseResult], width: int) -> Text:
    """The judge's accuracy as people have corrected it, and what more labels would do."""
    low, high = (board.metrics.get(f"corrected_{end}") for end in ("low", "high"))
    corrected = ""
    if low is not None and high is not None:
        corrected = f"Audited accuracy is {low:.0%} to {high:.0%}"
    checks = (r.worst for r in results if r.clause.metric == "corrected" and r.holds is None)
    more = max((check.more_needed or 0 for check in checks), default=0)
    if not corrected:
        words, action = "No finished audit has corrected the judge.", "audit"
    elif more:
        words, action = f"; about {wording.plural(more, 'more label')} to settle", "audit"
    else:
        words, action = ".", "judge"
    key = joined((first_key(live.config, action), "accent"), f" {action} ")
    return spread(plain(f" · {corrected}{words}", "muted"), key, width)


def error_lines(live: Live, width: int) -> list[Text]:
    if live.error is None:
        return []
    message = str(live.error).removeprefix(f"{live.config.folder}/")
    return wrapped(plain(message, "bad"), width - 1, plain(" ✗ ", "bad"))


def clause_line(line: ClauseLine, width: int) -> Text:
    result, check = line.result, line.check
    look = "muted" if check.passed_over else HOLDS_LOOKS[check.holds]
    symbol = wording.check_symbol(check)
    remark = wording.check_remark(result, check)
    remark = remark and f"; {remark}"
    if line.is_stratum:
        alone = replace(result, strata=())  # So that the worst is named too.
        found = wording.found_text(alone, check)
        return fitted(joined("  ", (symbol, look), " ", found, (remark, "muted")), width)
    subject, needs = wording.subject_text(result), f", {wording.needs_text(result)}"
    found = wording.found_text(result, check)
    if len(subject) + len(found) + len(needs) + 4 > width:
        found = found.replace(f" on {wording.plural(check.n, 'item')}", "")
    # What is needed must not fall off the end.
    subject = shortened(subject, max(width - len(found) - len(needs) - 4, 20))
    room = max(width - len(subject) - len(needs) - 4, 20)
    left = width - len(subject) - len(found) - len(needs) - 4
    while len(remark) > max(left, 0) and remark.count("; ") > 1:
        remark = remark.rpartition("; ")[0]  # The decision screen has it whole.
    pieces = (
        *((symbol, look), " ", (subject, "" if check.holds else "strong"), ": "),
        *((wording.brief(found, room), "" if check.holds else look), needs, (remark, "muted")),
    )
    return fitted(joined(*pieces), width)


def veto_lines(decision: Decision, headline: str, width: int, field: str = "") -> list[Text]:
    """Of one gate field, or of all."""
    lines = []
    for veto in decision.veto:
        if field in ("", veto.field):
            lead = plain("! ", "doubt") if veto.still_clears else plain("· ", "muted")
            lines += wrapped(plain(wording.veto_text(veto, headline)), width, lead)
            if remark := wording.veto_remark(veto):
                lines += wrapped(plain(remark, "muted"), width, "  ")
    return lines
