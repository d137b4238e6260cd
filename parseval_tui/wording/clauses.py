"""A clause in words: what was counted, what was found and what is needed."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import inf

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import SLACK, Check, ClauseResult, side
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.gate.phrases import plural
from parseval_tui.scoreboard.ledger import where_of
from parseval_tui.wording.figures import count_text, score_text

HOLDS_SYMBOLS: Mapping[bool | None, str] = {True: "✓", False: "✗", None: "?"}
HEADLINES = {"composed": "overall score", "reward": "overall score", "accuracy": "judged accuracy"}


@dataclass(frozen=True, slots=True)
class _Unit:
    before: str = ""
    after: str = ""
    scale: int = 1
    digits: int = 3
    """The fewest decimals that are shown."""

    def exactly(self, value: float) -> str:
        is_cents = self.before and round(value, 2) == value
        return f"{self.before}{value * self.scale:{',.2f' if is_cents else ',.12g'}}{self.after}"

    def rounded(self, value: float, side_of: Callable[[float], object] = bool) -> str:
        """With enough digits to be on the same side of every threshold, and of 0 and 1."""

        def place(number: float) -> object:
            return side_of(number), abs(number) < SLACK, self.scale > 1 and number > 1 - SLACK

        for digits in range(self.digits, 16):
            if place(round(value * self.scale, digits) / self.scale) == place(value):
                break
        return f"{self.before}{value * self.scale:,.{digits}f}{self.after}"


_SCORE, _SHARE, _COUNT = _Unit(), _Unit("", "%", 100, 0), _Unit(digits=0)
_MONEY, _SECONDS = _Unit("$", digits=2), _Unit("", " s", digits=2)

# By metric: the subject where the clause has no field, the unit, and what was found.
# `{}` is the value, or "7 of 12"; `{s}` makes a plural.
_ALL = "all fields"
_PHRASES: Mapping[str, tuple[str, _Unit, str]] = {
    "composed": (HEADLINES["composed"], _SCORE, "{}"),
    "reward": (HEADLINES["reward"], _SCORE, "{}"),
    "accuracy": (HEADLINES["accuracy"], _SHARE, "{} passed"),
    "corrected": ("audited accuracy", _SHARE, "about {}"),
    "fidelity": ("fidelity to the page's text", _SCORE, "{}"),
    "assertions": ("assertions", _SHARE, "{} passed"),
    "complete": ("whole items", _SHARE, "{} without an error"),
    "pinned": ("pinned cells", _SHARE, "{} right"),
    "failed": ("items", _COUNT, "{} failed"),
    "failed_share": ("items", _SHARE, "{} failed"),
    "abstained": ("items", _COUNT, "{} abstained"),
    "unjudged": ("pages", _COUNT, "{} not judged"),
    "cost_usd": ("cost", _MONEY, "{} an item"),
    "total_cost_usd": ("cost", _MONEY, "{} in all"),
    "latency_median_s": ("latency", _SECONDS, "a median of {}"),
    "latency_p95_s": ("latency", _SECONDS, "{} at the 95th percentile"),
    "review_share": ("items", _SHARE, "{} sent to review"),
    "auto_error": ("items accepted unseen", _SHARE, "{} with an error"),
    "correction_share": ("items", _SHARE, "{} to be corrected"),
    "correction_time_s": ("time to correct an item", _SECONDS, "a median of {}"),
    "score": (_ALL, _SCORE, "score {}"),
    "exact": (_ALL, _SHARE, "{} right"),
    "partial": (_ALL, _SCORE, "similarity {}"),
    "f1": (_ALL, _SCORE, "F1 {}"),
    "precision": (_ALL, _SHARE, "{} given values right"),
    "recall": (_ALL, _SHARE, "{} gold values found"),
    "grounded": (_ALL, _SHARE, "{} values found in the document"),
    "source_valid": (_ALL, _SHARE, "{} cited places right"),
    "row_f1": (_ALL, _SCORE, "row F1 {}"),
    "exact_row": (_ALL, _SHARE, "{} rows wholly right"),
    "tp": (_ALL, _COUNT, "{} right value{s}"),
    "fp": (_ALL, _COUNT, "{} wrong or invented value{s}"),
    "fn": (_ALL, _COUNT, "{} wrong or missing value{s}"),
    "mismatched": (_ALL, _COUNT, "{} wrong value{s}"),
    "missing": (_ALL, _COUNT, "{} missing value{s}"),
    "invented": (_ALL, _COUNT, "{} invented value{s}"),
    "ambiguous": (_ALL, _COUNT, "{} ambiguous value{s}"),
    "unresolved": (_ALL, _COUNT, "{} unresolved value{s}"),
    "duplicates": (_ALL, _COUNT, "{} duplicate row{s}"),
    "passed": (_ALL, _COUNT, "{} assertion{s} passed"),
    NET_BROKEN: (_ALL, _SHARE, "a net {} broken"),
}
_OF_KINDS: Mapping[tuple[str, str], tuple[_Unit, str]] = {
    ("values", "abstained"): (_COUNT, "{} value{s} abstained on"),
    ("rows", "abstained"): (_COUNT, "{} value{s} abstained on"),
    ("rows", "exact"): (_SHARE, "{} tables wholly right"),
    ("page", "exact"): (_SHARE, "{} pages wholly right"),
    ("verdict", "score"): (_SHARE, "{} passed"),
    ("verdict", "exact"): (_SHARE, "{} passed"),
    ("assertions", "score"): (_SHARE, "{} assertions passed"),
    ("assertions", "exact"): (_SHARE, "{} pages passed every assertion"),
    ("assertions", "assertions"): (_COUNT, "{} assertion{s}"),
}


def _of_metric(metric: str) -> tuple[str, _Unit, str]:
    """A new task's headline needs no line in the table."""
    return _PHRASES.get(metric, (metric, _SCORE, "{}"))


def _phrase(result: ClauseResult) -> tuple[_Unit, str]:
    unit, words = _OF_KINDS.get((result.kind, result.metric)) or _of_metric(result.metric)[1:]
    return unit, words.replace("value", "row") if result.kind == "rows" else words


def clause_text(result: ClauseResult, check: Check | None = None) -> str:
    """Such as `total: 7 of 12 right for vendor acme (58%), needs 98%`. By default, of the worst."""
    return f"{subject_text(result)}: {found_text(result, check)}, {needs_text(result)}"


def subject_text(result: ClauseResult) -> str:
    """What was counted, such as `total` or `overall score`."""
    return result.clause.field or _of_metric(result.metric)[0]


def found_text(result: ClauseResult, check: Check | None = None, *, scope: bool = True) -> str:
    """Such as `7 of 12 right for vendor acme (58%)`. `scope` is the `for vendor acme`."""
    check, clause = check or result.worst, result.clause
    where = _scope(result, check) if scope else ""
    if check.value is None:
        return f"{'not known yet' if check.unknown else 'n/a'}{where}"
    (unit, words), value = _phrase(result), value_text(result, check)
    so_far = " so far" if check.unknown else ""
    if counted := _counted(check):
        found = f"{words.format(counted)}{so_far}{where} ({value})"
    else:
        if result.metric == NET_BROKEN and not check.value:
            words = "no net change"
        elif result.metric == NET_BROKEN and check.value < 0:
            words, value = "a net {} fixed", value.removeprefix("-")
        elif unit is _SHARE and result.metric in ("precision", "recall"):
            words = f"{result.metric} {{}}"  # Part credit leaves nothing whole to count.
        if result.metric == NET_BROKEN and check.unknown:
            words, so_far = f"probably {words}", ""  # The labelled cells stand for the rest.
        found = words.format(value, s="" if check.value == 1 else "s")
        size = f" {'in' if unit is _COUNT else 'on'} {plural(check.n, 'item')}"
        if clause.field is None and result.metric in ("failed", "abstained", "unjudged"):
            found, size = words.format(f"{value} of {check.n:,}"), ""
        found += f"{size}{so_far}{where}"
    if result.metric == NET_BROKEN:
        return f"{found} against {clause.baseline}"
    if check.baseline_value is None:
        return found
    before = _figure(unit, check.baseline_value, _side_of_baseline(clause, check.value))
    return f"{found} against {before} for {clause.baseline}"


def needs_text(result: ClauseResult) -> str:
    """Such as `needs 98%` or `allows 2`."""
    clause, unit = result.clause, _phrase(result)[0]
    needs = []
    if clause.min is not None and clause.max is not None:
        needs.append(f"needs {unit.exactly(clause.min)} to {unit.exactly(clause.max)}")
    elif clause.min is not None:
        needs.append(f"needs {unit.exactly(clause.min)}")
    elif result.metric == NET_BROKEN and clause.max is not None:
        most = unit.exactly(abs(clause.max))
        needs.append(f"needs {most} fixed" if clause.max < 0 else f"allows {most} broken")
    elif clause.max is not None:
        needs.append(f"allows {unit.exactly(clause.max) if clause.max else 'none'}")
    if clause.max_drop is not None:
        drop = unit.exactly(clause.max_drop)
        drop = drop.replace("%", " point" if drop == "1%" else " points")
        needs.append(f"allows a drop of {drop}" if clause.max_drop else "allows no drop")
    sure = f" with {_SHARE.exactly(clause.confidence)} confidence" if clause.confidence else ""
    return " and ".join(needs) + sure


def value_text(
    result: ClauseResult, check: Check | None = None, *, as_written: bool = False
) -> str:
    """The figure alone, such as `58%`, or `0.583` as gates.toml would have it written."""
    check, unit = check or result.worst, _phrase(result)[0]
    unit = _SCORE if as_written and unit is _SHARE else unit
    return _value(result.clause, unit, check.value, check.baseline_value)


def check_symbol(check: Check) -> str:
    return "–" if check.passed_over else HOLDS_SYMBOLS[check.holds]


def check_remark(result: ClauseResult, check: Check) -> str:
    """All that there is to say of a check besides `clause_text`."""
    remarks = [check.reason]
    if check.holds and check.bound is not None:
        is_drop = result.clause.max_drop is not None
        worst = _figure(_phrase(result)[0], check.bound, lambda v: side(result.clause, v))
        remarks.append(f"at worst a drop of {check.bound:.4g}" if is_drop else f"at worst {worst}")
    if None not in (check.machine_value, check.value) and check.machine_value != check.value:
        unreviewed = _value(result.clause, _phrase(result)[0], check.machine_value)
        remarks.append(f"{unreviewed} before review")
    if result.implied and not check.holds:
        remarks.append("its tier is gate")
    return "; ".join(filter(None, remarks))


def _value(clause: Clause, unit: _Unit, value: float | None, baseline: float | None = None) -> str:
    if value is None:
        return score_text(None)
    floor = -inf if baseline is None else baseline - (clause.max_drop or 0) - SLACK
    return _figure(unit, value, lambda shown: (side(clause, shown), shown < floor))


def _figure(unit: _Unit, value: float, side_of: Callable[[float], object]) -> str:
    if unit is _SCORE:
        return unit.rounded(value, lambda shown: (side_of(shown), shown > 1 - SLACK))
    if unit is _COUNT and value != int(value):
        return _Unit(digits=1).rounded(value, side_of)
    return unit.rounded(value, side_of)


def _side_of_baseline(clause: Clause, value: float) -> Callable[[float], bool]:
    return lambda baseline: baseline - value > (clause.max_drop or 0) + SLACK


def _counted(check: Check) -> str:
    """Such as `7 of 12`. Empty where there are no whole things to count."""
    if check.value is None or not check.whole:
        return ""
    part = check.value * check.whole
    if any(abs(number - round(number)) > 1e-6 for number in (part, check.whole)):
        return ""
    return f"{count_text(round(part))} of {count_text(round(check.whole))}"


def _scope(result: ClauseResult, check: Check) -> str:
    clause = result.clause
    scope = ""
    if clause.each and check.stratum is None:
        scope = f" for any {clause.each}"
    elif clause.each and check.holds and check == result.worst and len(result.strata) > 1:
        scope = f" for the worst {clause.each}"
    elif clause.each:
        scope = f" for {clause.each} {check.stratum}"
    conditions = [f"{key} is {' or '.join(sorted(some))}" for key, some in where_of(clause.where)]
    return f"{scope} where {' and '.join(conditions)}" if conditions else scope


def clause_subject(clause: Clause) -> str:
    """In the terms of gates.toml, for where a clause is edited or must keep its name."""
    words = [f"{clause.field} {clause.metric}" if clause.field else clause.metric]
    words += [f"{key} = {' or '.join(sorted(labels))}" for key, labels in where_of(clause.where)]
    return ", ".join([*words, f"each {clause.each}"] if clause.each else words)


def failing_first(results: Iterable[ClauseResult]) -> list[ClauseResult]:
    def rank(result: ClauseResult) -> int:
        holds = result.worst.leaning if result.holds is None else result.holds
        return {False: 0, None: 1, True: 2}[holds]

    return sorted(results, key=rank)


def listed_strata(result: ClauseResult) -> list[Check]:
    """Besides the worst, those that keep the clause from holding, and those passed over."""
    others = (check for check in result.strata if check != result.worst)
    return [check for check in others if check.holds is not True and check.leaning is not True]
