"""The words and digits for differences, costs, times and versions."""

from datetime import UTC, datetime
from itertools import takewhile

from parseval_tui.gate.decision import Answer
from parseval_tui.jsonio import Json, dumps
from parseval_tui.reports import wording
from parseval_tui.scoreboard.costs import Costs
from parseval_tui.stats.wilson import Interval
from parseval_tui.store.evaluations import Versions

NOTHING = "(nothing)"


def answer_text(answer: Answer) -> str:
    return f"{wording.ANSWER_SYMBOLS[answer]} {wording.ANSWERS[answer]}"


def delta_text(delta: float | None) -> str:
    """Never rounded to 0 from anything else."""
    if delta is None:
        return "n/a"
    if abs(delta) < 1e-12:
        return "0"
    return ("+" if delta > 0 else "−") + wording.score_text(abs(delta))


def delta_interval_text(interval: Interval | None) -> str:
    return f"{delta_text(interval.low)} to {delta_text(interval.high)}" if interval else ""


def share_text(share: float | None) -> str:
    return "n/a" if share is None else f"{float(wording.score_text(share)):.1%}".replace(".0%", "%")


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
