"""What `compare` prints."""

import difflib
from collections.abc import Iterator

from parseval_tui import wording
from parseval_tui.analysis.output_pairs import OutputPair
from parseval_tui.reports.comparison_sections import ComparisonReport
from parseval_tui.reports.opening import opening_lines
from parseval_tui.reports.sections import section_lines

_VALUE_WIDTH = 88


def comparison_text(report: ComparisonReport) -> str:
    parts = [
        opening_lines(report.title, report.opening),
        *map(section_lines, report.sections),
        list(_cells(report)),
    ]
    return "".join(f"{line}\n" for line in wording.paragraphs(parts))


def output_pair_lines(pair: OutputPair, a: str, b: str) -> list[str]:
    lines = difflib.unified_diff(pair.a, pair.b, f"{a} {pair.id}", f"{b} {pair.id}", lineterm="")
    return list(lines) or ["The two outputs are the same."]


def _cells(report: ComparisonReport) -> Iterator[str]:
    for each in report.cells:
        cell, example = each.cell, each.example
        subject = ", ".join(filter(None, (cell.id, cell.field, example.part)))
        subject += f" and {wording.plural(each.others, 'more cell')}" if each.others else ""
        reason = f": {wording.brief(example.reason, 120)}" if example.reason else ""
        yield f"{'✗' if cell.is_regression else '✓'} {cell.change}  {subject}{reason}"
        gold, output = wording.around_difference(example.gold, example.output, _VALUE_WIDTH)
        rows = [["gold", gold or wording.NOTHING]] if report.has_gold else []
        rows.append([report.wrong_side(each), output or wording.NOTHING])
        if each.path:
            page = f", page {example.page}" if example.page else ""
            rows.append(["document", each.path + page])
        yield from (f"    {line}" for line in wording.aligned(rows, "<<"))
    if report.cells_note:
        yield report.cells_note
