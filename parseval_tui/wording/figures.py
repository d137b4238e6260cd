"""Scores, counts, times and costs in digits."""

from collections.abc import Mapping
from datetime import UTC, datetime

from parseval_tui.gate.phrases import plural
from parseval_tui.scoreboard.costs import Costs
from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.stats.wilson import Interval
from parseval_tui.store.evaluations import Versions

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
    return f"audited {score_text(value)} (95%: {interval_text(Interval(low, high))})"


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


def whole_percent(share: float | None) -> str:
    """Only none is 0%, and only all is 100%."""
    if share is None:
        return "n/a"
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def part_text(count: int, whole: int) -> str:
    return f"{count:,} ({count / whole:.0%})" if count else "0"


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


def versions_text(versions: Versions) -> str:
    return ", ".join(f"{label} {text}" for label, text in version_rows(versions).items())
