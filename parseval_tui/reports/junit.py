"""A decision as JUnit XML: a test for the decision, and one for each clause."""

from collections import Counter
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from parseval_tui import wording
from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import Decision
from parseval_tui.reports.outline import ClauseRow, clause_row, report_notes
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.textio import visible

# Undecided is an error and never a skip, which CI would show as a pass.
_FAULTS = {"fails": "failure", "no-ship": "failure", "undecided": "error"}
_NOT_XML = str.maketrans("\ufffe\uffff", "\ufffd\ufffd")


def junit_report(decision: Decision, board: Scoreboard) -> str:
    suite = f"parseval-tui.{decision.pipeline}"
    summary = f"{wording.ANSWERS[decision.answer]}: {wording.decision_summary(decision)}"
    details = [wording.counts_line(board), *wording.warnings(decision)]
    details += [*decision.next_steps, *report_notes(decision, board)]
    cases = [_case(suite, "decision", decision.answer, summary, details)]
    names: Counter[str] = Counter()
    for result in decision.clauses:
        row = clause_row(decision, result)
        name = _test_name(result.clause)
        names[name] += 1
        name += f" ({names[name]})" if names[name] > 1 else ""
        cases.append(_case(suite, name, row.state, _said(row), list(_details(row))))
    properties = {
        "decision": decision.answer,
        "signature": board.signature,
        board.headline: wording.score_text(board.metrics["score"], 6),
        "items": str(board.items),
        "failed": str(board.failed),
    }
    return _document(suite, cases, properties)


def junit_error(message: str) -> str:
    summary = f"{wording.ANSWERS['undecided']}: {message}"
    case = _case("parseval-tui", "decision", "undecided", summary, [])
    return _document("parseval-tui", [case], {"decision": "undecided"})


def _test_name(clause: Clause) -> str:
    """CI follows a test by its name, so that holds the clause as written and no result."""
    lines = (("≥", clause.min), ("≤", clause.max))
    words = [f"{sign} {line:.15g}" for sign, line in lines if line is not None]
    if clause.max_drop is not None:
        words.append(f"≥ {clause.baseline} − {clause.max_drop:.15g}")
    elif clause.baseline:
        words[-1] += f" against {clause.baseline}"
    sure = f" at {clause.confidence * 100:.6g}%" if clause.confidence else ""
    return f"{wording.clause_subject(clause)} {', '.join(words)}{sure}"


def _said(row: ClauseRow) -> str:
    said = f"{row.text}: {row.state}"
    return f"{said}; {row.remark}" if row.remark else said


def _details(row: ClauseRow) -> Iterator[str]:
    yield from map(_said, row.strata)
    if row.more_strata:
        yield f"… and {row.more_strata:,} more"
    if row.feared:
        yield f"At risk: {row.feared}"


def _case(suite: str, name: str, state: str, summary: str, details: list[str]) -> Element:
    case = _element("testcase", classname=suite, name=name, time="0")
    fault = _FAULTS.get(state)
    inner = _element(fault, message=summary, type=state) if fault else _element("system-out")
    inner.text = "\n".join(map(_text, [summary, *details]))
    case.append(inner)
    return case


def _document(name: str, cases: list[Element], properties: dict[str, str]) -> str:
    kinds = Counter(case[0].tag for case in cases)
    counts = {"tests": len(cases), "failures": kinds["failure"], "errors": kinds["error"]}
    totals = {key: str(count) for key, count in counts.items()}
    root = _element("testsuites", name="parseval-tui", **totals, time="0")
    suite = _element("testsuite", name=name, **totals, skipped="0", time="0")
    listed = _element("properties")
    listed.extend([_element("property", name=key, value=text) for key, text in properties.items()])
    suite.extend([listed, *cases])
    root.append(suite)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _element(tag: str, /, **attributes: str) -> Element:
    return Element(tag, {key: _text(value) for key, value in attributes.items()})


def _text(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return visible(text).translate(_NOT_XML)
