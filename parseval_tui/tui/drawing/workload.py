"""The review workload: what a confidence threshold would let through, and what it would cost."""

from math import ceil

from rich.text import Text

from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.scoreboard.workload import Load, Workload
from parseval_tui.tui.drawing.plot import MARGIN, Plot
from parseval_tui.tui.drawing.text import fitted, joined, plain, rule, wrapped
from parseval_tui.wording import THIN, THIN_LEGEND, seconds_text, share_text, some_of

_NO_CONFIDENCE = (
    "These outputs have no confidence, so none can be accepted unseen and there is nothing to "
    'plot. Give each line of the outputs one, such as {"id": "a", "output": {…}, "confidence": '
    "0.93}. How many items need correcting is below."
)
_FLATTERED = "were chosen on these same items, which flatters them: run `split` first."


def summary_lines(workload: Workload, width: int) -> list[Text]:
    threshold, at = workload.threshold, workload.whole.operating
    if not at.items:
        return wrapped("Nothing is scored yet.", width)
    if not workload.has_confidence:
        return wrapped(_NO_CONFIDENCE, width)
    allowed = share_text(workload.max_error)
    if threshold.value is None:
        on = " on dev" if threshold.chosen_on == "dev" else ""
        said = f"No threshold keeps the errors among accepted items within {allowed}{on}, "
        said += "so every item needs review. The limit is [review] max_error."
        if workload.fields and threshold.chosen_on == "all":
            return wrapped(joined(said, (f" The fields' thresholds {_FLATTERED}", "doubt")), width)
        return wrapped(said, width)
    is_over = (at.auto_error or 0) > workload.max_error + 1e-9
    found = joined(
        f"Accepting from confidence {threshold.value:g} sends ",
        (share_text(at.review_share), "strong"),
        " to review; ",
        (f"{at.errors:,} of {at.accepted:,}", "bad" if is_over else "strong"),
        f" accepted are wrong ({'over the ' if is_over else ''}limit {allowed}). ",
    )
    if threshold.chosen_on == "all":
        how = "It was chosen on these same items, which flatters it: run `split` first.", "doubt"
    else:
        source = "Chosen on dev" if threshold.chosen_on == "dev" else "Set in gates.toml"
        how = f"{source}, reported on {workload.reported_on} items.", "muted"
    return wrapped(joined(found, how), width)


def field_lines(workload: Workload, width: int) -> list[Text]:
    unseen, seen = [], []
    for each in reversed(workload.fields):
        at = each.operating
        if at.accepted and (at.auto_error or 0) <= workload.max_error + 1e-9:
            unseen.append(f"{each.value} from {at.threshold:g}")
        else:
            seen.append(each.value)
    said = [
        joined((title, "strong"), f" {some_of(names)}. ")
        for title, names in (("May go unseen:", unseen), ("Always review:", seen))
        if names
    ]
    return wrapped(joined(*said), width) if said else []


def curve_lines(workload: Workload, load: Load, width: int, height: int) -> list[Text]:
    plot = Plot(width, height - 2)
    worst = max((point.auto_error or 0 for point in load.curve), default=0)
    top = max(ceil(max(worst, workload.max_error) * 20) / 20, 0.05)
    limit = workload.max_error / top
    plot.line([(0, limit), (1, limit)], "muted", every=4)
    plot.line([(p.review_share or 0, (p.auto_error or 0) / top) for p in load.curve], "output")
    if (at := load.operating).accepted:
        plot.mark(at.review_share or 0, (at.auto_error or 0) / top, "◆", "accent")
    legend = "◆ threshold ⠄⠄ limit" if at.accepted else "⠄⠄ limit"
    heading = rule("Errors among accepted", width, legend)
    return [heading, *plot.lines("0%", share_text(top)), plot.axis("0%", "sent to review", "100%")]


def reliability_lines(load: Load, width: int, height: int) -> list[Text]:
    plot = Plot(width, height - 3)
    scale = 100 if load.bins and load.bins[-1].high > 1.001 else 1
    counts = [""] * 10
    edges = [plot.columns * tenth // 10 for tenth in range(11)]
    plot.line([(0, 0), (1, 1)], "muted", every=3)
    for each in load.bins:
        tenth = round(each.low / scale * 10)
        columns = range(edges[tenth], max(edges[tenth + 1] - 1, edges[tenth] + 1))
        plot.bar(columns, each.complete, "output", hollow=each.items < THIN_BELOW)
        plot.mark((tenth + 0.45) / 10, each.confidence / scale, "◆", "accent")
        counts[tenth] = f"{each.items:,}"
    sizes = "".join(text.center(edges[n + 1] - edges[n]) for n, text in enumerate(counts))
    return [
        rule("Items with no error", width, "◆ as claimed ░ thin"),
        *plot.lines("0%", "100%"),
        plot.axis("0", "confidence", str(scale)),
        plain(f"{'items ':>{MARGIN}}{sizes}", "muted"),
    ]


def load_header(names: int, width: int, has_fields: bool) -> list[Text]:
    titles = (
        f"{'items':>6}  {'to review':>9} {'accepted wrong':>15}  {'to correct':>10} {'time':>8}"
    )
    heading = rule("By field and stratum" if has_fields else "By stratum", width, THIN_LEGEND)
    first = "" if has_fields else "stratum"
    return [heading, plain(f"{first:{_names(names, width)}}{titles}", "muted")]


def load_line(load: Load, max_error: float, names: int, width: int, is_field: bool) -> Text:
    at = load.operating
    wrong = f"{at.errors:,}/{at.accepted:,} {share_text(at.auto_error):>5}" if at.accepted else "–"
    seconds = load.correction_time_s
    label = joined((f"{load.by} ", "muted"), load.value) if load.by else plain("all", "strong")
    if is_field and at.threshold is not None:
        label = joined(label, (f" ≥ {at.threshold:g}", "muted"))
    return joined(
        fitted(label, _names(names, width)),
        f"{at.items:6,}",
        (THIN if at.items < THIN_BELOW else " ", "doubt"),
        f" {share_text(at.review_share):>9} ",
        (wrong.rjust(15), "bad" if (at.auto_error or 0) > max_error + 1e-9 else ""),
        f" {share_text(load.correction_share):>11} ",
        ("–" if seconds is None else seconds_text(seconds)).rjust(8),
    )


def _names(longest: int, width: int) -> int:
    return max(min(longest + 1, width - 54), 12)
