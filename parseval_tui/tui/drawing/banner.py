"""The answer, its clauses and the veto test."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from parseval_tui import wording
from parseval_tui.gate.decision import Check, ClauseResult, Decision
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.tui.drawing.text import (
    HOLDS_LOOKS,
    fitted,
    joined,
    plain,
    score,
    spread,
    widest,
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
    undecided = plain(f" ? {wording.ANSWERS['undecided']} ", "undecided")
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
    words = f" {wording.ANSWER_SYMBOLS[decision.answer]} {wording.ANSWERS[decision.answer]} "
    return plain(words, decision.answer), wording.decision_summary(decision)


def headline(board: Scoreboard | None) -> Text:
    if board is None or not board.items:
        return Text()
    value, machine = board.metrics["score"], board.machine_metrics["score"]
    shown, machine_shown = wording.score_text(value), wording.score_text(machine)
    beside = f"(machine {machine_shown})" if machine_shown != shown else ""
    corrected = wording.corrected_text(board.metrics)
    caveats = ["on labelled cells"] * bool(board.unlabelled) + ["provisional"] * board.provisional
    caveat = ", ".join(caveats), "doubt"
    return joined(board.headline, score(value), (beside, "muted"), corrected, caveat, gap=" ")


def brief_banner(live: Live, width: int) -> list[Text]:
    """For the top of any screen: one line, and the error if there is one."""
    line = joined(answer(live)[0], (live.pipeline, "strong"), headline(live.board), gap=" ")
    if live.decision and live.decision.answer == "no-ship" and not live.error:
        worst = wording.failing_first(live.decision.clauses)[0]
        value = wording.value_text(worst.clause, worst.worst.value, worst.worst.baseline_value)
        subject = worst.clause.field or worst.clause.metric
        needs = f"{value}, needs {wording.clause_line(worst.clause)}"
        stratum = f" ({worst.worst.stratum})" if worst.worst.stratum else ""
        forms = (
            f"  ✗ {subject}{stratum} {needs}",
            f"  ✗ {subject} {needs}",
            f"  ✗ {subject} {value}",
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
    clauses = [ClauseLine(result, result.worst) for result in results]
    shown = clauses if len(clauses) <= most else clauses[: max(most - 1, 1)]
    room = subject_width(shown)
    lines += [joined(" ", clause_line(line, room, width - 2)) for line in shown]
    if (rest := results[len(shown) :]) and most > 1:
        holds = all(result.holds for result in rest)
        more = f"{len(rest)} more clauses{' hold' * holds}"
        lines.append(plain(f" {'✓' if holds else '…'} {more}", "muted"))
    lines += _warning_lines(live, live.decision, width, max(most // 3, 1))
    if live.board.shows_judge and most > 1:
        lines.append(_audit_line(live, live.board, results, width))
    return lines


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
    corrected = wording.corrected_text(board.metrics)
    checks = (r.worst for r in results if r.clause.metric == "corrected" and r.holds is None)
    more = max((check.more_needed or 0 for check in checks), default=0)
    if not corrected:
        words, action = "No finished audit has corrected the judge.", "audit"
    elif more:
        words, action = f"; about {wording.plural(more, 'more label')} to settle", "audit"
    else:
        words, action = "", "judge"
    key = joined((first_key(live.config, action), "accent"), f" {action} ")
    return spread(joined(" · ", (corrected, "strong"), (words, "muted")), key, width)


def error_lines(live: Live, width: int) -> list[Text]:
    if live.error is None:
        return []
    message = str(live.error).removeprefix(f"{live.config.folder}/")
    return wrapped(plain(message, "bad"), width - 1, plain(" ✗ ", "bad"))


def subject_width(lines: Sequence[ClauseLine]) -> int:
    return widest(map(_subject, lines))


def clause_line(line: ClauseLine, room: int, width: int) -> Text:
    result, check = line.result, line.check
    look = "muted" if check.passed_over else HOLDS_LOOKS[check.holds]
    symbol = "–" if check.passed_over else wording.HOLDS_SYMBOLS[check.holds]
    value = wording.value_text(result.clause, check.value, check.baseline_value)
    stratum = "" if line.is_stratum or check.holds else check.stratum or ""
    pieces = (
        (symbol, look),
        fitted(plain(_subject(line), "" if check.holds else "strong"), min(room, width - 24)),
        (value.rjust(6), look),
        wording.clause_line(result.clause).ljust(6),
        (f"n={check.n:,}".ljust(6), "muted"),
        (stratum, look),
        (wording.check_remark(result, check), "muted"),
    )
    return fitted(joined(*pieces, gap=" "), width)


def veto_lines(decision: Decision, headline: str, width: int, field: str = "") -> list[Text]:
    """Of one gate field, or of all."""
    lines = []
    for veto in decision.veto:
        if field in ("", veto.field):
            lead = plain("! ", "doubt") if veto.still_clears else plain("· ", "muted")
            lines += wrapped(plain(wording.veto_text(veto, headline)), width, lead)
            if veto.feared:
                lines += wrapped(plain(f"feared: {veto.feared}", "muted"), width, "  ")
    return lines


def _subject(line: ClauseLine) -> str:
    if line.is_stratum:
        return f"  {line.check.stratum}"
    return wording.clause_subject(line.result.clause)
