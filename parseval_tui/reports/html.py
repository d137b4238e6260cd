"""Reports as one HTML file each, with no script and no outside request."""

from base64 import b64encode
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from parseval_tui import wording
from parseval_tui.analysis.dossier import Dossier
from parseval_tui.analysis.examples import Crop, Example
from parseval_tui.analysis.heat_map import HEAT_LEGEND, HeatMap, heat_keys, heat_map
from parseval_tui.reports import outline
from parseval_tui.reports.comparison_sections import ComparisonReport
from parseval_tui.reports.opening import opening
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.textio import visible

if TYPE_CHECKING:
    from jinja2 import Environment

_MOST_FIELDS = 20
_MOST_COLUMNS = 10
_ALIKE = 0.5

Runs = list[tuple[str, bool]]
"""A text in pieces, each with whether it differs from the other side."""


def html_report(dossier: Dossier) -> str:
    decision, board = dossier.decision, dossier.board
    broken = {(shown.cell.id, shown.cell.field) for shown in dossier.briefing.broken}
    return (
        _environment()
        .get_template("report.html")
        .render(
            dossier=dossier,
            decision=decision,
            board=board,
            opening=opening(decision, board, dossier.briefing),
            examples=[each for each in dossier.examples if (each.id, each.field) not in broken],
            clauses=outline.clause_rows(decision),
            leading=outline.leading_fields(board, _MOST_FIELDS),
            maps=sorted((_trimmed(board, by) for by in heat_keys(board)), key=_worst_spot),
            notes=list(outline.report_notes(decision, board)),
            provenance=outline.provenance_rows(dossier),
        )
    )


def html_comparison(report: ComparisonReport) -> str:
    return _environment().get_template("comparison.html").render(report=report)


def html_error(message: str) -> str:
    return _environment().get_template("error.html").render(message=message)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("parseval_tui.reports"),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(wording=wording, legend=HEAT_LEGEND, marked=_marked, source=_source)
    environment.filters.update(
        score=wording.score_text,
        interval=wording.interval_text,
        count=wording.count_text,
        share=wording.share_text,
    )
    return environment


def _shown(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return visible(str(value), keep_newlines=True) if is_text else value


def _trimmed(board: Scoreboard, by: str) -> tuple[HeatMap, int, int]:
    """The worst corner of a heat map, and how many fields and strata it leaves out."""
    whole = heat_map(board, by)
    # Among hundreds of fields, those that one document has would fill it with a column of zeros.
    telling = sorted(whole.rows, key=lambda row: (row.tier != "gate", -row.whole.wrong))
    kept = {row.field for row in telling[:_MOST_FIELDS]}
    rows = [replace(r, spots=r.spots[:_MOST_COLUMNS]) for r in whole.rows if r.field in kept]
    shown = replace(whole, columns=whole.columns[:_MOST_COLUMNS], rows=tuple(rows))
    return shown, len(whole.rows) - len(rows), len(whole.columns) - len(shown.columns)


def _worst_spot(trimmed: tuple[HeatMap, int, int]) -> float:
    spots = (spot for row in trimmed[0].rows[:1] for spot in row.spots)
    return min((spot.score for spot in spots if spot.score is not None), default=1.0)


def _marked(example: Example) -> tuple[Runs, Runs]:
    """Gold and output. Where they have little in common, marks would only be noise."""
    gold, output = example.gold or "", example.output or ""
    matcher = SequenceMatcher(None, gold, output, autojunk=False)
    if matcher.ratio() < _ALIKE:
        return [(gold, False)], [(output, False)]
    steps = matcher.get_opcodes()
    return (
        [(gold[start:end], step != "equal") for step, start, end, _, _ in steps if end > start],
        [(output[start:end], step != "equal") for step, _, _, start, end in steps if end > start],
    )


def _source(crop: Crop) -> str:
    return f"data:{crop.media_type};base64,{b64encode(crop.data).decode()}"
