"""What `compare` prints."""

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence

from parseval_tui import wording as figures
from parseval_tui.analysis.causes.changes import CauseChanges
from parseval_tui.analysis.changed_cells import ShownCell
from parseval_tui.analysis.comparison import Comparison, Difference
from parseval_tui.analysis.losses import largest_losses_first
from parseval_tui.analysis.output_pairs import OutputPair
from parseval_tui.analysis.overview import Overview, Standing
from parseval_tui.reports.causes import change_lines
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.textio import visible
from parseval_tui.wording import aligned, paragraphs, plural, score_text, score_title

_MOST_FIELDS = 40
_MOST_STRATA = 20
_VALUE_WIDTH = 88


def overview_lines(overview: Overview) -> list[str]:
    standings = overview.standings
    rows = _summary(standings, overview.headline)
    rows = [[row[0], "", *row[1:]] for row in rows]
    rows += [[""] * len(rows[0]), ["field", "tier", *(s.pipeline for s in standings)]]
    rows += [
        [
            field.name,
            field.tier,
            *(score_text(x) * bool(s.board) for x, s in zip(field.scores, standings, strict=True)),
        ]
        for field in overview.fields
    ]
    caveats = dict.fromkeys(filter(None, map(_caveat, standings)))
    notes = [f"Note: {note}" for note in (*overview.notes, *caveats)]
    return paragraphs([aligned(rows, "<<" + ">" * len(standings)), notes])


def comparison_lines(
    comparison: Comparison, shown: Sequence[ShownCell], causes: CauseChanges | None = None
) -> list[str]:
    a, b, headline = comparison.a.pipeline, comparison.b.pipeline, comparison.headline
    change = f"{score_title(headline.name)} {figures.delta_text(headline.delta)}"
    if headline.interval:
        change += f" (95%: {figures.delta_interval_text(headline.interval)})"
    counts = Counter(cell.change for cell in comparison.cells)
    cells = [f"{counts[word]:,} {word}" for word in ("broken", "fixed")]
    cells += [f"{counts[word]:,} {word}" for word in ("worse", "better") if counts[word]]
    return paragraphs(
        [
            [
                f"{b} against {a}: {change}",
                f"{plural(comparison.items, 'item')} paired. Cells: {', '.join(cells)}.",
                *_unscored_differences(comparison),
                *(f"Note: {note}" for note in comparison.notes),
            ],
            aligned(_summary([comparison.a, comparison.b], headline.name), "<>>"),
            list(_fields(comparison)),
            list(change_lines(causes, a, b)) if causes else [],
            list(_strata(comparison)),
            list(_cells(comparison, shown)),
        ]
    )


def output_pair_lines(pair: OutputPair, a: str, b: str) -> list[str]:
    lines = difflib.unified_diff(pair.a, pair.b, f"{a} {pair.id}", f"{b} {pair.id}", lineterm="")
    return list(map(visible, lines)) or ["The two outputs are the same."]


def _unscored_differences(comparison: Comparison) -> Iterator[str]:
    rescored = {cell.id for cell in comparison.cells}
    if ids := [id for id in comparison.differing if id not in rescored]:
        yield visible(
            f"The outputs differ with the same scores in {plural(len(ids), 'item')}: "
            f"{figures.some_of(ids, 3)}. See --item."
        )


def _caveat(standing: Standing) -> str:
    return standing.problem or (standing.decision and standing.decision.blocker) or ""


def _summary(standings: Sequence[Standing], headline: str) -> list[list[str]]:
    columns = []
    for standing in standings:
        board, decision = standing.board, standing.decision
        column = {"": standing.pipeline}
        column["decision"] = figures.answer_text(decision.answer if decision else "undecided")
        if board and standing.costs:
            metrics = on_screen(board).metrics
            column[score_title(headline)] = score_text(metrics[headline])
            for name in filter(metrics.__contains__, ("assertions", "corrected", "complete")):
                column[score_title(name)] = score_text(metrics[name])
            column["items"] = f"{board.items:,}"
            column |= figures.cost_rows(standing.costs)
        columns.append(column)
    labels = {label: None for column in sorted(columns, key=len)[::-1] for label in column}
    return [[label, *(column.get(label, "") for column in columns)] for label in labels]


def _row(difference: Difference) -> list[str]:
    return [
        f"{'(thin) ' * difference.thin}{difference.n:,}",
        score_text(difference.a),
        score_text(difference.b),
        figures.delta_text(difference.delta),
        figures.delta_interval_text(difference.interval) + (" *" if difference.is_clear else "  "),
        f"{difference.broken:,}",
        f"{difference.fixed:,}",
    ]


def _header(comparison: Comparison) -> list[str]:
    names = comparison.a.pipeline, comparison.b.pipeline
    return ["items", *names, "change", "95% interval  ", "broken", "fixed"]


def _fields(comparison: Comparison) -> Iterator[str]:
    names = {cell.field for cell in comparison.cells}
    ranked = largest_losses_first(comparison.fields)
    changed = [f for f in ranked if f.name in names or abs(f.delta or 0) > 1e-12]
    if changed:
        rows = [[field.name, field.tier or "", *_row(field)] for field in changed[:_MOST_FIELDS]]
        yield from aligned([["field", "tier", *_header(comparison)], *rows], "<<>>>>>>>")
    if len(changed) > _MOST_FIELDS:
        yield f"… and {len(changed) - _MOST_FIELDS:,} more that changed (see --json)"
    if same := len(comparison.fields) - len(changed):
        yield f"{plural(same, 'field')} did not change."
    if any(field.is_clear for field in changed[:_MOST_FIELDS]):
        yield "* More than chance would give: the interval leaves 0 out, on enough items."


def _strata(comparison: Comparison) -> Iterator[str]:
    changed = [stratum for stratum in comparison.strata if stratum.fields]
    rows = []
    for stratum in changed[:_MOST_STRATA]:
        worst = stratum.fields[0]
        fell = f"{worst.name} {figures.delta_text(worst.delta)}" if (worst.delta or 0) < 0 else ""
        rows.append([f"{stratum.by} = {stratum.value}", *_row(stratum.headline), fell])
    if rows:
        header = ["stratum", *_header(comparison), "worst change"]
        yield from aligned([header, *rows], "<>>>>>>><")
    if len(changed) > _MOST_STRATA:
        yield f"… and {len(changed) - _MOST_STRATA:,} more that changed (see --json)"


def _cells(comparison: Comparison, shown: Sequence[ShownCell]) -> Iterator[str]:
    for each in shown:
        cell = each.cell
        wrong = comparison.b if cell.is_regression else comparison.a
        subject = ", ".join(filter(None, (cell.id, cell.field, each.part)))
        subject += f" and {plural(each.others, 'more cell')}" if each.others else ""
        reason = f": {figures.brief(each.reason, 120)}" if each.reason else ""
        yield f"{'✗' if cell.is_regression else '✓'} {cell.change}  {subject}{reason}"
        gold, output = figures.around_difference(each.gold, each.output, _VALUE_WIDTH)
        rows = [["gold", gold or figures.NOTHING], [wrong.pipeline, output or figures.NOTHING]]
        if comparison.a.board and comparison.a.board.is_judged:
            del rows[0]  # There is no gold.
        rows += [["document", each.document]] if each.document else []
        yield from (f"    {line}" for line in aligned(rows, "<<"))
    count = sum(1 + each.others for each in shown)
    if 0 < count < len(comparison.cells):
        yield f"{count:,} of {len(comparison.cells):,} changed cells: see --cells and --field."
