"""A run: what it would take, and how it is going."""

from collections.abc import Mapping

from rich.text import Text

from parseval_tui.runner.estimate import Estimate
from parseval_tui.runner.status import Progress, RunStatus
from parseval_tui.tui.drawing.text import bar, fitted, joined, plain, wrapped
from parseval_tui.wording import duration_text, money_text, plural, saved_text

_STATE_LOOKS = {"running": "accent", "failed": "bad", "died": "bad"}
_STATE_LOOKS |= dict.fromkeys(("finished", "decided"), "good")


def progress_lines(run: RunStatus, width: int) -> list[Text]:
    progress, look = run.progress, _STATE_LOOKS.get(run.state, "doubt")
    going = run.state == "running"
    pieces = (
        (run.state, look),
        bar(progress.done / (progress.total or 1), max(min(width - 62, 30), 6), look),
        f"{progress.done:,} of {progress.total:,}",
        f"{progress.rate:.3g}/s" if going and progress.rate else "",
        f"ETA {duration_text(progress.eta_s)}" if progress.eta_s is not None else "",
        _spend(progress),
    )
    lines = [fitted(joined(*pieces, gap="  "), width)]
    troubles = joined(
        (_by_cause("failed", progress.failures), "bad"),
        (_by_cause("retried", progress.retried), "doubt"),
        gap="  ",
    )
    if troubles:
        lines.append(fitted(troubles, width))
    if run.state == "decided" and progress.saved_calls:
        lines += wrapped(plain(saved_text(progress.saved_calls, progress.saved_usd), look), width)
    elif run.message and not going:
        lines += wrapped(plain(run.message, look), width)[:3]
    return lines


def run_details(run: RunStatus, width: int) -> list[Text]:
    progress, lines = run.progress, progress_lines(run, width)
    for name, stage in progress.stages.items():
        counts = f"{stage.made:,} made, {stage.reused:,} reused, {stage.failed:,} failed"
        lines.append(joined((f"{name:9}", "muted"), counts))
    tokens = f", {plural(progress.tokens, 'token')}" if progress.tokens else ""
    lines.append(joined((f"{'so far':9}", "muted"), plural(progress.calls, "call"), tokens))
    if progress.first_error:
        lines += wrapped(progress.first_error.strip()[:600], width, plain("error    ", "bad"))[:4]
    return lines


def estimate_lines(estimate: Estimate, width: int) -> list[Text]:
    rooms = (8, 8, 12, 10, 9) if width > 60 else (6, 0, 0, 8, 8)

    def line(name: str, *figures: str, look: str = "") -> Text:
        shown = (figure.rjust(room) for figure, room in zip(figures, rooms, strict=True) if room)
        columns = "".join(shown)
        return joined(fitted(plain(name, look), max(width - len(columns), 6)), (columns, look))

    lines = [line("", "calls", "reused", "tokens", "cost", "time", look="muted")]
    for stage in estimate.stages:
        tokens = stage.input_tokens + stage.output_tokens
        counts = (f"{count:,}" for count in (stage.calls, stage.reused, tokens))
        price = money_text(stage.cost_usd), duration_text(stage.seconds)
        lines.append(line(f"{stage.stage} {stage.model}", *counts, *price))
    totals = f"{estimate.calls:,}", "", f"{estimate.tokens:,}"
    price = money_text(estimate.cost_usd), duration_text(estimate.seconds)
    lines.append(line(plural(estimate.items, "item"), *totals, *price, look="strong"))
    for note in estimate.notes:
        lines += wrapped(plain(note, "doubt"), width)
    return lines


def _spend(progress: Progress) -> str:
    if progress.unpriced:
        known = f"{money_text(progress.spend_usd)} + " if progress.spend_usd else ""
        return f"{known}{progress.unpriced:,} unpriced"
    return f"{money_text(progress.spend_usd)} spent" if progress.spend_usd else ""


def _by_cause(word: str, counts: Mapping[str, int]) -> str:
    causes = sorted(counts.items(), key=lambda entry: -entry[1])
    return f"{word}: {', '.join(f'{n:,} {cause}' for cause, n in causes)}" if causes else ""
