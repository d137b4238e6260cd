"""The words and digits for scores, costs and decisions, the same in every report and screen."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from math import inf

from rich.cells import cell_len

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import (
    SLACK,
    Answer,
    Check,
    ClauseResult,
    Decision,
    Veto,
    Waiting,
    side,
)
from parseval_tui.jsonio import Json, dumps
from parseval_tui.model import Doubt
from parseval_tui.scoreboard.costs import Costs
from parseval_tui.scoreboard.ledger import where_of
from parseval_tui.scoreboard.results import THIN_BELOW, Failure, Scoreboard
from parseval_tui.stats.wilson import Interval
from parseval_tui.store.evaluations import Versions
from parseval_tui.textio import visible

ANSWERS: Mapping[Answer, str] = {"ship": "SHIP", "no-ship": "NO-SHIP", "undecided": "CANNOT DECIDE"}
WOULD: Mapping[Answer, str] = {
    "ship": "this ships",
    "no-ship": "this does not ship",
    "undecided": "the gate cannot decide",
}
ANSWER_SYMBOLS: Mapping[Answer, str] = {"ship": "✓", "no-ship": "✗", "undecided": "?"}
HOLDS_SYMBOLS: Mapping[bool | None, str] = {True: "✓", False: "✗", None: "?"}
_MOST_CHANGES = 8
THIN = "~"
THIN_LEGEND = f"{THIN} thin: under {THIN_BELOW} items"


def score_text(score: float | None, digits: int = 3) -> str:
    """Rounded, but never to a perfect 1 or to 0 from anything else."""
    if score is None:
        return "n/a"
    step = 10**-digits
    if 1e-12 < score < 1 - 1e-12:
        score = min(max(score, step), 1 - step)
    return f"{score:.{digits}f}"


def interval_text(interval: Interval | None) -> str:
    return f"{interval.low:.2f}–{interval.high:.2f}" if interval else ""


def corrected_text(metrics: Mapping[str, float | None]) -> str:
    """Empty until an audit has corrected the judge."""
    value, low, high = (metrics.get(f"corrected{end}") for end in ("", "_low", "_high"))
    if low is None or high is None:
        return ""
    return f"corrected {score_text(value)} [{interval_text(Interval(low, high))}]"


def count_text(count: float | None) -> str:
    """Part credit makes a count fractional."""
    if count is None:
        return ""
    return f"{count:,.0f}" if count == int(count) else f"{count:,.1f}"


def duration_text(seconds: float | None) -> str:
    if seconds is None:
        return "unknown"
    if seconds < 90:
        return f"{max(seconds, 1) if seconds else 0:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def size_text(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:,.0f} kB"


def money_text(usd: float | None) -> str:
    """Never rounded to nothing from something."""
    if usd is None:
        return "unknown"
    if 0 < usd < 1e-4:
        return "<$0.0001"
    return f"${usd:.2g}" if 0 < usd < 0.01 else f"${usd:,.2f}"


def saved_text(calls: int, usd: float | None) -> str:
    money = f", about {money_text(usd)}" if usd else ""
    return f"Stopping early saved {plural(calls, 'call')}{money}."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def value_text(clause: Clause, value: float | None, baseline: float | None = None) -> str:
    """With enough digits to show on which side of the clause's lines it is."""
    if value is None or isinstance(value, int):
        return score_text(None) if value is None else count_text(value)
    floor = -inf if baseline is None else baseline - (clause.max_drop or 0) - SLACK
    for digits in range(3, 16):
        shown = float(text := score_text(value, digits))
        if side(clause, shown) == side(clause, value) and (shown < floor) == (value < floor):
            break
    return text


def clause_subject(clause: Clause) -> str:
    """Such as `total exact, each vendor`."""
    words = [f"{clause.field} {clause.metric}" if clause.field else clause.metric]
    words += [f"{key} = {' or '.join(sorted(labels))}" for key, labels in where_of(clause.where)]
    return ", ".join([*words, f"each {clause.each}"] if clause.each else words)


def clause_line(clause: Clause) -> str:
    lines = (("≥", clause.min), ("≤", clause.max))
    words = [f"{sign} {line:.15g}" for sign, line in lines if line is not None]
    if clause.max_drop is not None:
        words.append(f"≥ {clause.baseline} − {clause.max_drop:.15g}")
    elif clause.baseline:
        words[-1] += f" against {clause.baseline}"
    sure = f" at {clause.confidence * 100:.6g}%" if clause.confidence else ""
    return ", ".join(words) + sure


def check_remark(result: ClauseResult, check: Check) -> str:
    """All that there is to say of a check besides its value, line and n."""
    clause, remarks = result.clause, [check.reason]
    if check.baseline_value is not None and check.value is not None:
        change = f"{check.value - check.baseline_value:+.4g}"
        remarks.append(f"{change} from {clause.baseline}'s {score_text(check.baseline_value)}")
    if check.holds and check.bound is not None:
        remarks.append(f"bound {check.bound:.4g}")
    if None not in (check.machine_value, check.value) and check.machine_value != check.value:
        remarks.append(f"machine: {value_text(clause, check.machine_value)}")
    if result.implied:
        remarks.append("implied by its gate tier")
    return "; ".join(filter(None, remarks))


def failing_first(results: Iterable[ClauseResult]) -> list[ClauseResult]:
    def rank(result: ClauseResult) -> int:
        holds = result.worst.leaning if result.holds is None else result.holds
        return {False: 0, None: 1, True: 2}[holds]

    return sorted(results, key=rank)


def listed_strata(result: ClauseResult) -> list[Check]:
    """Those that keep the clause from holding, and those passed over."""
    return [c for c in result.strata if c.holds is not True and c.leaning is not True]


def decision_summary(decision: Decision) -> str:
    """Why the answer is what it is, in one sentence."""
    if decision.blocker:
        return decision.blocker
    holds = [result.holds for result in decision.clauses]
    on_split = f" on {decision.split}" if decision.split else ""
    of_all = f"of {plural(len(holds), 'clause')}{on_split}"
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
    waiting = [waiting_text(decision.waiting)] if decision.waiting else []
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


def waiting_text(waiting: Waiting) -> str:
    verb, them = ("is", "it") if waiting.corrections == 1 else ("are", "them")
    return (
        f"{plural(waiting.corrections, 'correction')} {verb} waiting; with {them}, "
        f"{WOULD[waiting.answer]}. `parseval-tui apply` writes {them} into the gold."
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


def unresolved_count(board: Scoreboard) -> int:
    return sum(int(field.metrics.get("unresolved") or 0) for field in board.fields)


def veto_text(veto: Veto, headline: str) -> str:
    text = f"{veto.field} always wrong: {headline} {score_text(veto.headline_if_zero)}"
    if not veto.still_clears:
        return text + ("" if veto.still_clears is None else ", below its line")
    weight = veto.weight_needed
    fix = f" (not with weight > {weight:.3g})" if weight else ""
    return f"{text}, still passing{fix}"


def some_of(names: Iterable[str], most: int = 5) -> str:
    listed = list(names)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


NOTHING = "(nothing)"


def answer_text(answer: Answer) -> str:
    return f"{ANSWER_SYMBOLS[answer]} {ANSWERS[answer]}"


def delta_text(delta: float | None) -> str:
    """Never rounded to 0 from anything else."""
    if delta is None:
        return "n/a"
    if abs(delta) < 1e-12:
        return "0"
    return ("+" if delta > 0 else "−") + score_text(abs(delta))


def delta_interval_text(interval: Interval | None) -> str:
    return f"{delta_text(interval.low)} to {delta_text(interval.high)}" if interval else ""


def share_text(share: float | None) -> str:
    return "n/a" if share is None else f"{float(score_text(share)):.1%}".replace(".0%", "%")


def time_text(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")


def seconds_text(seconds: float | None) -> str:
    return "n/a" if seconds is None else f"{seconds:,.{3 if seconds < 0.1 else 2}f} s"


def cost_text(usd: float | None) -> str:
    if usd is None:
        return "n/a"
    return f"${usd:,.2f}" if usd >= 0.1 or not usd else f"${usd:.6f}".rstrip("0").ljust(5, "0")


def cost_rows(costs: Costs) -> dict[str, str]:
    """By label. A label is left out where there is nothing to say."""
    rows = {"failed": f"{costs.failed:,} ({share_text(costs.failed_share)})"}
    if costs.cost_usd is not None:
        rows["cost an item"] = cost_text(costs.cost_usd)
        rows["cost in all"] = cost_text(costs.total_cost_usd)
        if costs.unpriced:
            rows["items with no cost"] = f"{costs.unpriced:,}"
    if costs.latency_median_s is not None:
        rows["latency, median"] = seconds_text(costs.latency_median_s)
        rows["latency, 95th percentile"] = seconds_text(costs.latency_p95_s)
    if costs.cached:
        rows["cached items"] = f"{costs.cached:,}"
        rows["cached latency, median"] = seconds_text(costs.cached_latency_median_s)
    return rows


def version_rows(versions: Versions) -> dict[str, str]:
    rows = {
        "model": versions.model,
        "answered as": ", ".join(versions.returned_models),
        "prompt": versions.prompt,
        "version": versions.version,
        "judge": versions.judge_model,
        "judge prompt": versions.judge_prompt,
    }
    return {label: text for label, text in rows.items() if text}


def brief(value: Json, most: int = 60) -> str:
    """A value short enough for a table."""
    if value is None:
        return NOTHING
    text = value if isinstance(value, str) else dumps(value)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def around_difference(gold: str | None, output: str | None, most: int) -> list[str | None]:
    """Both, cut to a length. Cut only at their ends, two long values could look the same."""
    pairs = zip(gold or "", output or "", strict=False)
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    fits = max(len(gold or ""), len(output or "")) <= most
    start = 0 if fits or same < most * 3 // 4 else same - most // 4
    return [text and brief("…" * bool(start) + text[start:], most) for text in (gold, output)]


def paragraphs(sections: Sequence[Sequence[str]]) -> list[str]:
    """Their lines, safe to print, with a blank one between those that have any."""
    return [visible(line) for section in sections if section for line in ("", *section)][1:]


def aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """`sides` has `<` or `>` for each column. Nothing is cut, so nothing is lost in a log."""
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = [
            cell + " " * gap if side == "<" else " " * gap + cell
            for cell, width, side in zip(row, widths, sides, strict=True)
            if width
            for gap in [width - cell_len(cell)]
        ]
        lines.append("  ".join(padded).rstrip())
    return lines


_SHOWN_CHARACTERS = 200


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
