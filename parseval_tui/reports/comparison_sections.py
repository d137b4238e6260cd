"""The tables of `compare`, for every format."""

from collections.abc import Sequence
from dataclasses import dataclass

from parseval_tui import wording
from parseval_tui.analysis.causes.changes import CauseChanges
from parseval_tui.analysis.changed_cells import ShownCell
from parseval_tui.analysis.comparison import Comparison, Difference
from parseval_tui.analysis.losses import largest_losses_first
from parseval_tui.analysis.overview import Overview, Standing
from parseval_tui.reports.opening import Opening, OpeningPoint, comparison_opening
from parseval_tui.reports.sections import ALL, Section, items_text, listing
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.wording import plural, score_text, score_title

_MOST_FIELDS = 40
_MOST_STRATA = 20
_MOST_CAUSES = 5


@dataclass(frozen=True, slots=True)
class ComparisonReport:
    title: str
    opening: Opening
    sections: tuple[Section, ...]
    cells: Sequence[ShownCell] = ()
    cells_note: str = ""
    sides: tuple[str, str] = ("", "")
    has_gold: bool = True

    def wrong_side(self, shown: ShownCell) -> str:
        a, b = self.sides
        return b if shown.cell.is_regression else a


def overview_report(overview: Overview) -> ComparisonReport:
    standings = overview.standings
    rows = []
    for field in overview.fields:
        scores = zip(field.scores, standings, strict=True)
        rows.append(
            [field.name, field.tier, *(score_text(x) if s.board else "" for x, s in scores)]
        )
    header = ["field", "tier", *(standing.pipeline for standing in standings)]
    fields = Section("Fields, worst first", rows, header, "<<" + ">" * len(standings), ALL)
    shipping = [s.pipeline for s in standings if s.decision and s.decision.answer == "ship"]
    summary = f"{wording.some_of(shipping) or 'None'} may ship."
    notes = (*overview.notes, *dict.fromkeys(filter(None, map(_caveat, standings))))
    return ComparisonReport(
        plural(len(standings), "pipeline"),
        Opening(summary, (OpeningPoint("Note", notes),) if notes else ()),
        (_summary(standings, overview.headline), fields),
    )


def pair_report(
    comparison: Comparison, shown: Sequence[ShownCell], causes: CauseChanges
) -> ComparisonReport:
    a, b = comparison.a.pipeline, comparison.b.pipeline
    sections = (
        _summary([comparison.a, comparison.b], comparison.headline.name),
        _fields(comparison),
        listing(f"New causes in {b}", [group.text for group in causes.new], _MOST_CAUSES),
        listing(f"Causes of {a} that are gone", [g.text for g in causes.gone], _MOST_CAUSES),
        _strata(comparison),
    )
    count, changed = sum(1 + each.others for each in shown), len(comparison.cells)
    note = f"{count:,} of {changed:,} changed cells: see --cells and --field."
    return ComparisonReport(
        f"{b} against {a}",
        comparison_opening(comparison),
        sections,
        shown,
        note if 0 < count < changed else "",
        (a, b),
        has_gold=not (comparison.a.board and comparison.a.board.is_judged),
    )


def _caveat(standing: Standing) -> str:
    return standing.problem or (standing.decision and standing.decision.blocker) or ""


def _summary(standings: Sequence[Standing], headline: str) -> Section:
    columns = []
    for standing in standings:
        board, decision = standing.board, standing.decision
        column = {"decision": wording.answer_text(decision.answer if decision else "undecided")}
        if board and standing.costs:
            metrics = on_screen(board).metrics
            column[score_title(headline)] = score_text(metrics[headline])
            for name in filter(metrics.__contains__, ("assertions", "corrected", "complete")):
                column[score_title(name)] = score_text(metrics[name])
            column["items"] = f"{board.items:,}"
            column |= wording.cost_rows(standing.costs)
        columns.append(column)
    labels = {label: None for column in sorted(columns, key=len)[::-1] for label in column}
    rows = [[label, *(column.get(label, "") for column in columns)] for label in labels]
    header = ["", *(standing.pipeline for standing in standings)]
    return Section("Side by side", rows, header, "<" + ">" * len(standings), ALL)


def _row(difference: Difference) -> list[str]:
    return [
        items_text(difference.n, difference.thin),
        score_text(difference.a),
        score_text(difference.b),
        wording.delta_text(difference.delta),
        wording.delta_interval_text(difference.interval) + (" *" if difference.is_clear else "  "),
        f"{difference.broken:,}",
        f"{difference.fixed:,}",
    ]


def _header(comparison: Comparison) -> list[str]:
    names = comparison.a.pipeline, comparison.b.pipeline
    return ["items", *names, "change", "95% interval  ", "broken", "fixed"]


def _fields(comparison: Comparison) -> Section:
    names = {cell.field for cell in comparison.cells}
    ranked = largest_losses_first(comparison.fields)
    changed = [f for f in ranked if f.name in names or abs(f.delta or 0) > 1e-12]
    rows = [[field.name, field.tier or "", *_row(field)] for field in changed]
    notes = []
    if same := len(comparison.fields) - len(changed):
        notes.append(f"{plural(same, 'field')} did not change.")
    if any(field.is_clear for field in changed[:_MOST_FIELDS]):
        notes.append("* More than chance would give: the interval leaves 0 out, on enough items.")
    header = ["field", "tier", *_header(comparison)]
    return Section("Fields that changed", rows, header, "<<>>>>>>>", _MOST_FIELDS, notes)


def _strata(comparison: Comparison) -> Section:
    rows = []
    for stratum in comparison.strata:
        for worst in stratum.fields[:1]:
            change = f"{worst.name} {wording.delta_text(worst.delta)}"
            fell = change if (worst.delta or 0) < 0 else ""
            rows.append([f"{stratum.by} = {stratum.value}", *_row(stratum.headline), fell])
    header = ["stratum", *_header(comparison), "worst change"]
    return Section("Strata that changed", rows, header, "<>>>>>>><", _MOST_STRATA)
