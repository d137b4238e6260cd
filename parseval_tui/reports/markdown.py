"""A report as GitHub's Markdown, short enough for a pull request's comment."""

import re
from collections.abc import Iterable, Iterator, Sequence

from parseval_tui import wording
from parseval_tui import wording as figures
from parseval_tui.analysis.dossier import Dossier
from parseval_tui.reports.outline import (
    ClauseRow,
    clause_rows,
    leading_fields,
    provenance_rows,
    report_notes,
)
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.stats.wilson import Interval
from parseval_tui.textio import visible
from parseval_tui.wording import score_text

_MOST_ROWS = 10
_MOST_CLAUSES = 40
_MOST_CHARACTERS = 400
_VALUE_WIDTH = 80
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$!]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]|(?<=^\d)[.)](?= )")
# GitHub makes links, mentions and emoji of these even when they are escaped.
_LIVE = re.compile(r"@(?=\w)|#(?=\d)|:(?=//|[a-z_+-]+:)|\bwww(?=\.)", re.IGNORECASE)


def markdown_report(dossier: Dossier) -> str:
    decision, board = dossier.decision, dossier.board
    title = f"## {figures.answer_text(decision.answer)}: {_text(decision.pipeline)}"
    summary = _text(wording.decision_summary(decision))
    sections: list[Iterable[str]] = [[title], [summary]]
    sections.append(_bullets("Before you trust this", wording.warnings(decision)))
    if board.items:
        headline = f"**{board.headline} {_score(board.metrics['score'], board.interval)}**"
        if (corrected := board.metrics.get("corrected")) is not None:
            headline += f", **{score_text(corrected)}** as corrected by a blind audit,"
        sections += [
            [f"{headline} on {wording.counts_line(board)}."],
            _clauses(clause_rows(decision)),
            _bullets("Look at next", decision.next_steps),
            _bullets("Veto test", _vetoes(dossier)),
            _fields(board),
            _strata(board),
            _folded("Worst examples", _examples(dossier)),
            _folded("Failed items", _failures(board)),
            _folded("Human verdicts applied", _verdicts(dossier)),
        ]
    rows = {**provenance_rows(dossier), **figures.cost_rows(dossier.costs)}
    sections += [
        _bullets("Notes", list(report_notes(decision, board))),
        _folded("Provenance and cost", _table(["", ""], "<<", list(rows.items()), len(rows))),
    ]
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"


def markdown_error(message: str) -> str:
    return f"## {figures.answer_text('undecided')}\n\n{_text(message, most=4000)}\n"


def _text(text: str, most: int = _MOST_CHARACTERS) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", visible(figures.brief(text, most)))
    return _LIVE.sub(r"\g<0><!-- -->", escaped)


def _table(
    header: Sequence[str], sides: str, rows: Sequence[Sequence[str]], most: int = _MOST_ROWS
) -> Iterator[str]:
    if not rows:
        return
    yield f"| {' | '.join(header)} |"
    yield f"|{'|'.join('---:' if side == '>' else '---' for side in sides)}|"
    yield from (f"| {' | '.join(map(_text, row))} |" for row in rows[:most])
    if len(rows) > most:
        yield f"\n… and {len(rows) - most:,} more."


def _bullets(title: str, lines: Sequence[str]) -> list[str]:
    more = [f"- … and {len(lines) - _MOST_ROWS:,} more"] if len(lines) > _MOST_ROWS else []
    listed = [
        f"  - {_text(line.strip())}" if line.startswith("  ") else f"- {_text(line)}"
        for line in lines[:_MOST_ROWS]
    ]
    return [f"### {title}", "", *listed, *more] if lines else []


def _folded(title: str, lines: Iterable[str]) -> list[str]:
    inside = list(lines)
    return [f"<details><summary>{title}</summary>", "", *inside, "", "</details>"] * bool(inside)


def _score(score: float | None, interval: Interval | None) -> str:
    return score_text(score) + (f" ({wording.interval_text(interval)})" if interval else "")


def _clauses(clauses: Sequence[ClauseRow]) -> Iterator[str]:
    rows = []
    for clause in clauses:
        for row in (clause, *clause.strata):
            text = row.text if row is clause else f"↳ {row.found}"
            remark = "; ".join(filter(None, (row.remark, row.feared and f"at risk: {row.feared}")))
            rows.append([f"{row.symbol} {row.state}", text, remark])
        if clause.more_strata:
            rows.append(["", f"↳ and {clause.more_strata:,} more", ""])
    return _table(["", "clause", ""], "<<<", rows, _MOST_CLAUSES)


def _vetoes(dossier: Dossier) -> list[str]:
    if dossier.decision.blocker:
        return []
    return [
        f"{wording.veto_text(veto, dossier.board.headline)} {wording.veto_remark(veto)}".rstrip()
        for veto in dossier.decision.veto
    ]


def _fields(board: Scoreboard) -> list[str]:
    fields = leading_fields(board, _MOST_ROWS)
    rows = [
        [f.name, f.tier, _score(f.score, f.interval), f"{f.wrong:,} of {f.n:,}"] for f in fields
    ]
    table = _table(["field", "tier", "score", "wrong"], "<<>>", rows, _MOST_CLAUSES)
    of_all = f" ({len(fields):,} of {len(board.fields):,})" * (len(fields) < len(board.fields))
    return [f"### Fields, worst first{of_all}", "", *table]


def _strata(board: Scoreboard) -> list[str]:
    rows = [
        [
            f"{stratum.by} = {stratum.value}",
            f"{'(thin) ' * stratum.thin}{stratum.items:,}",
            _score(stratum.metrics["score"], stratum.interval),
            next((f.name for f in stratum.fields if f.tier != "noise" and f.wrong), ""),
        ]
        for stratum in board.strata
    ]
    table = _table(["stratum", "items", board.headline, "worst field"], "<>><", rows)
    return ["### Strata, worst first", "", *table] if rows else []


def _examples(dossier: Dossier) -> Iterator[str]:
    rows = []
    for example in dossier.examples:
        values = figures.around_difference(example.gold, example.output, _VALUE_WIDTH)
        field = f"{example.field} {example.part}".strip()
        rows.append([example.id, field, *(v or figures.NOTHING for v in values), example.reason])
    return _table(["item", "field", "gold", "output", "why"], "<<<<<", rows, len(rows))


def _failures(board: Scoreboard) -> Iterator[str]:
    return _table(["item", "error"], "<<", [[f.id, f.error.strip()] for f in board.failures])


def _verdicts(dossier: Dossier) -> Iterator[str]:
    rows = [[v.action, v.id, f"{v.field} {v.part}", v.author, v.note] for v in dossier.verdicts]
    return _table(["verdict", "item", "field", "by", "note"], "<<<<<", rows, 2 * _MOST_ROWS)
