"""Reports as GitHub's Markdown, never longer than a pull request's comment may be."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from parseval_tui import wording
from parseval_tui.analysis.changed_cells import ShownCell
from parseval_tui.analysis.dossier import Dossier
from parseval_tui.analysis.examples import Example
from parseval_tui.reports.comparison_sections import ComparisonReport
from parseval_tui.reports.opening import Opening, opening
from parseval_tui.reports.outline import (
    ClauseRow,
    clause_rows,
    leading_fields,
    provenance_rows,
    report_notes,
)
from parseval_tui.reports.sections import ALL, Section, items_text, listing
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.stats.wilson import Interval
from parseval_tui.textio import visible
from parseval_tui.wording import score_text

COMMENT_SIZE = 65_536
"""GitHub counts characters. We count bytes, which are never fewer."""
_CUT = "The rest is left out, to fit a pull request's comment."
_MOST_ROWS = 40
_MOST_FIELDS = 10
_MOST_CHARACTERS = 400
_VALUE_WIDTH = 80
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$!]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]")
_NUMBERED = re.compile(r"^(\d+)([.)](?: |$))")
# GitHub makes links, mentions and emoji of these even when they are escaped.
_LIVE = re.compile(r"@(?=\w)|#(?=\d)|:(?=//|[a-z_+-]+:)|\bwww(?=\.)", re.IGNORECASE)


def markdown_report(dossier: Dossier) -> str:
    decision, board = dossier.decision, dossier.board
    sections = []
    if board.items:
        sections += [
            _cells("Newly broken cells", [_shown_row(each) for each in dossier.briefing.broken]),
            _clauses(clause_rows(decision)),
            listing("Look at next", decision.next_steps),
            _fields(board),
            _strata(board),
            listing("Veto test", [] if decision.blocker else list(_vetoes(dossier))),
            replace(_cells("Worst examples", map(_cell_row, dossier.examples)), folded=True),
            _failures(board),
            _verdicts(dossier),
        ]
    rows = {**provenance_rows(dossier), **wording.cost_rows(dossier.costs)}
    sections += [
        listing("Notes", list(report_notes(decision, board))),
        Section("Provenance and cost", list(rows.items()), ["", ""], "<<", ALL, folded=True),
    ]
    title = f"{wording.answer_text(decision.answer)}: {decision.pipeline}"
    return _document(title, opening(decision, board, dossier.briefing), sections)


def markdown_comparison(report: ComparisonReport) -> str:
    rows = [[each.cell.change, *_shown_row(each)] for each in report.cells]
    cells = _cells("Changed cells", rows, "change")
    notes = ["The output is that of the side that is wrong, or more wrong.", report.cells_note]
    tables = [replace(each, most=min(each.most, _MOST_ROWS)) for each in report.sections]
    return _document(report.title, report.opening, [*tables, replace(cells, notes=notes)])


def markdown_error(message: str) -> str:
    return f"## {wording.answer_text('undecided')}\n\n{_text(message, most=4000)}\n"


def _document(title: str, said: Opening, sections: Sequence[Section]) -> str:
    """In the order of importance: a section gets as many of its rows as there is room left for."""
    blocks = [f"## {_text(title)}", _text(said.summary)]
    room = COMMENT_SIZE - sum(map(_size, [*blocks, _CUT]))
    points = ([f"**{_text(p.label)}.** {' '.join(map(_text, p.sentences))}"] for p in said.points)
    for choices in (*points, *(_shortenings(section) for section in sections if section.rows)):
        block = next((choice for choice in choices if _size(choice) <= room), None)
        if block is None:
            blocks.append(_CUT)
            break
        blocks.append(block)
        room -= _size(block)
    return "\n\n".join(blocks) + "\n"


def _size(block: str) -> int:
    return len(block.encode(errors="replace")) + len("\n\n")


def _shortenings(section: Section) -> Iterator[str]:
    most = min(section.most, len(section.rows))
    while most:
        yield _section(section, most)
        most //= 2


def _section(section: Section, most: int) -> str:
    rows = section.rows[:most]
    if section.header:
        rule = f"|{'|'.join('---:' if side == '>' else '---' for side in section.sides)}|"
        header, *lines = (f"| {' | '.join(map(_text, row))} |" for row in (section.header, *rows))
        lines = [header, rule, *lines]
    else:
        lines = [f"{'  ' if line.startswith(' ') else ''}- {_text(line)}" for (line,) in rows]
    notes = (*section.left_out(most), *filter(None, section.notes))
    body = "\n\n".join(["\n".join(lines), *map(_text, notes)])
    if section.folded:
        return f"<details><summary>{_text(section.title)}</summary>\n\n{body}\n\n</details>"
    return f"### {_text(section.title)}\n\n{body}"


def _text(text: str, most: int = _MOST_CHARACTERS) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", visible(wording.brief(text.strip(" "), most)))
    return _LIVE.sub(r"\g<0><!-- -->", _NUMBERED.sub(r"\1\\\2", escaped))


def _score(score: float | None, interval: Interval | None) -> str:
    return score_text(score) + (f" ({wording.interval_text(interval)})" if interval else "")


def _clauses(clauses: Sequence[ClauseRow]) -> Section:
    rows = []
    for clause in clauses:
        for row in (clause, *clause.strata):
            text = row.text if row is clause else f"↳ {row.found}"
            rows.append([f"{row.symbol} {row.state}", text, row.remark])
        if clause.more_strata:
            rows.append(["", f"↳ and {clause.more_strata:,} more", ""])
    return Section("Clauses", rows, ["", "clause", ""], "<<<", _MOST_ROWS)


def _vetoes(dossier: Dossier) -> Iterator[str]:
    for veto in dossier.decision.veto:
        yield f"{wording.veto_text(veto, dossier.board.headline)} {wording.veto_remark(veto)}"


def _fields(board: Scoreboard) -> Section:
    fields = leading_fields(board, _MOST_FIELDS)
    rows = [
        [f.name, f.tier, _score(f.score, f.interval), f"{f.wrong:,} of {f.n:,}"] for f in fields
    ]
    title = "Fields, worst first"
    if len(fields) < len(board.fields):
        title += f" ({len(fields):,} of {len(board.fields):,})"
    name, score = wording.headline_name(board.headline), board.metrics["score"]
    notes = [f"The {name} is {_score(score, board.interval)}, on {wording.counts_line(board)}."]
    header = ["field", "tier", "score", "wrong"]
    return Section(title, rows, header, "<<>>", _MOST_ROWS, notes)


def _strata(board: Scoreboard) -> Section:
    rows = [
        [
            f"{stratum.by} = {stratum.value}",
            items_text(stratum.items, stratum.thin),
            _score(stratum.metrics["score"], stratum.interval),
            next((f.name for f in stratum.fields if f.tier != "noise" and f.wrong), ""),
        ]
        for stratum in board.strata
    ]
    header = ["stratum", "items", wording.score_title(board.headline), "worst field"]
    return Section("Strata, worst first", rows, header, "<>><")


def _cells(title: str, rows: Iterable[Sequence[str]], *before: str) -> Section:
    header = [*before, "item", "field", "gold", "output", "why", "document"]
    return Section(title, list(rows), header, "<" * len(header), ALL)


def _cell_row(example: Example, others: int = 0) -> list[str]:
    values = wording.around_difference(example.gold, example.output, _VALUE_WIDTH)
    field = f"{example.field} {example.part}".strip() + (f" and {others:,} more" if others else "")
    texts = (value or wording.NOTHING for value in values)
    return [example.id, field, *texts, example.reason, example.place]


def _shown_row(shown: ShownCell) -> list[str]:
    return _cell_row(shown.example, shown.others)


def _failures(board: Scoreboard) -> Section:
    rows = [[failure.id, failure.error.strip()] for failure in board.failures]
    return Section("Failed items", rows, ["item", "error"], "<<", folded=True)


def _verdicts(dossier: Dossier) -> Section:
    rows = [[v.action, v.id, dossier.subject_of(v), v.author, v.note] for v in dossier.verdicts]
    header = ["verdict", "item", "field", "by", "note"]
    return Section("Human verdicts applied", rows, header, "<<<<<", 20, folded=True)
