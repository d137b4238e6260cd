"""The formats of a report. A new one is a renderer and a line in the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from parseval_tui import wording
from parseval_tui.analysis.briefing import Briefing
from parseval_tui.analysis.coverage import FieldCoverage
from parseval_tui.analysis.dossier import Dossier
from parseval_tui.arguments import check_choice
from parseval_tui.errors import ParsevalError
from parseval_tui.gate.decision import Decision
from parseval_tui.jsonio import printed
from parseval_tui.model import Doubt
from parseval_tui.reports.comparison_sections import ComparisonReport
from parseval_tui.reports.comparison_text import comparison_text
from parseval_tui.reports.coverage_text import coverage_json, coverage_lines
from parseval_tui.reports.html import html_comparison, html_error, html_report
from parseval_tui.reports.json_report import error_json, scoreboard_json
from parseval_tui.reports.junit import junit_error, junit_report
from parseval_tui.reports.markdown import markdown_comparison, markdown_error, markdown_report
from parseval_tui.reports.opening import opening, opening_lines
from parseval_tui.reports.table_text import scoreboard_lines
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.textio import visible


@dataclass(frozen=True, slots=True)
class ReportData:
    """What a format can ask for. Only what it calls is worked out."""

    board: Scoreboard
    decision: Callable[[], Decision]
    dossier: Callable[..., Dossier]
    """With `crops=True`, the documents are opened for pictures of the worst examples."""
    briefing: Callable[[], Briefing]
    advised: Callable[[], Decision]
    """The decision with the causes behind it."""
    coverage: Callable[[], Sequence[FieldCoverage]] = tuple
    """Empty unless cells are unlabelled."""

    def doubts(self) -> tuple[Doubt, ...]:
        """Empty where there is no decision: a broken baseline must not hide the scores."""
        try:
            return self.decision().doubts
        except ParsevalError:
            return ()


def _text_error(message: str) -> str:
    return f"{wording.ANSWERS['undecided']}: {visible(message)}\n"


@dataclass(frozen=True, slots=True)
class ReportFormat:
    render: Callable[[ReportData], str]
    error: Callable[[str], str] = _text_error
    """What `gate` writes in its place, given why there is no decision."""
    shows_grounding: bool = False
    shows_notes: bool = True
    """Otherwise `report` prints the scoreboard's notes to stderr."""
    is_for_terminal: bool = False


def _table(data: ReportData) -> str:
    board = on_screen(data.board)
    try:
        decision = data.advised()
    except ParsevalError as error:  # A broken baseline must not hide the scores.
        decision = Decision("undecided", board.pipeline, (), blocker=str(error))
    title = f"{wording.answer_text(decision.answer)}  {decision.pipeline}"
    said = opening_lines(title, opening(decision, board, data.briefing()))
    is_audited = wording.is_audited(result.clause for result in decision.clauses)
    scores = scoreboard_lines(board, coverage_lines(data.coverage()), is_audited=is_audited)
    return "".join(f"{line}\n" for line in wording.paragraphs([said, scores]))


def _shown(dossier: Dossier) -> Dossier:
    return replace(dossier, board=on_screen(dossier.board))


def _json(data: ReportData) -> str:
    return printed(scoreboard_json(data.board, data.doubts()) | coverage_json(data.coverage()))


FORMATS: dict[str, ReportFormat] = {
    "table": ReportFormat(_table, shows_grounding=True, is_for_terminal=True),
    "json": ReportFormat(
        _json, lambda why: printed(error_json(why)), shows_grounding=True, shows_notes=False
    ),
    "markdown": ReportFormat(lambda data: markdown_report(_shown(data.dossier())), markdown_error),
    "html": ReportFormat(lambda data: html_report(_shown(data.dossier(crops=True))), html_error),
    "junit": ReportFormat(
        lambda data: junit_report(data.decision(), on_screen(data.board)), junit_error
    ),
}

COMPARISON_FORMATS: dict[str, Callable[[ComparisonReport], str]] = {
    "table": comparison_text,
    "markdown": markdown_comparison,
    "html": html_comparison,
}


def report_format(name: str) -> ReportFormat:
    check_choice("report format", name, FORMATS)
    return FORMATS[name]
