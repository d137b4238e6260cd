"""What `explain` prints, as text and as JSON."""

from collections.abc import Iterator

from parseval_tui import wording
from parseval_tui.analysis.causes.changes import CauseChanges
from parseval_tui.analysis.causes.explanation import Explanation
from parseval_tui.analysis.causes.groups import CauseGroup, confusions_text, rule_text
from parseval_tui.jsonio import Json
from parseval_tui.reports.json_report import FORMAT
from parseval_tui.wording import plural


def explanation_json(explanation: Explanation) -> dict[str, Json]:
    return {
        "format": FORMAT,
        "pipeline": explanation.pipeline,
        "decision": explanation.answer,
        "causes": [cause_json(group) for group in explanation.causes],
    }


def cause_json(group: CauseGroup) -> dict[str, Json]:
    stratum = group.stratum
    return {
        "field": group.field,
        "cause": group.cause,
        "cells": len(group.ids),
        "ids": group.ids,
        "gain": group.gain,
        "stratum": stratum and {"by": stratum.by, "value": stratum.value},
        "rule": group.rule,
        "text": group.text,
        "look_at": group.look_at,
        "blocks": group.blocks,
        "would_ship": group.would_ship,
        "confusions": [{"gold": a, "output": b, "times": n} for a, b, n in group.confusions],
    }


def changes_json(changes: CauseChanges) -> dict[str, Json]:
    """Without the keys about the gate and the gain, which a comparison does not work out."""
    keys = "field", "cause", "cells", "ids", "stratum", "rule", "text"
    return {
        name: [{key: each[key] for key in keys} for each in map(cause_json, groups)]
        for name, groups in (("new", changes.new), ("gone", changes.gone))
    }


def explanation_lines(explanation: Explanation, most: int) -> list[str]:
    causes, answer = explanation.causes, wording.answer_text(explanation.answer)
    found = f"{plural(explanation.cells, 'wrong cell')}, {plural(len(causes), 'cause')}"
    head = [f"{answer}  {explanation.pipeline}: {found if causes else 'no wrong cell'}"]
    if explanation.blocker:
        head.append(f"  {explanation.blocker}")
    if causes:
        head.append("  The figure is what the field's score would gain. ✗ counts against the gate.")
    more = len(causes) - most
    rest = [f"… and {more:,} more: see --top and --field."] if more > 0 else []
    return wording.paragraphs([head, *(list(_lines(group)) for group in causes[:most]), rest])


def _lines(group: CauseGroup) -> Iterator[str]:
    yield f"{'✗' if group.blocks else '·'} {group.gain:+.3f}  {group.text}"
    below = [f"Items: {wording.some_of(group.ids)}", f"Look at {group.look_at}."]
    if group.confusions:
        below.append(f"Often read: {confusions_text(group)}")
    if group.rule:
        below.append(f"To accept them, set {rule_text(group.rule)} for {group.field}.")
    if group.would_ship:
        below.append("With this mended, the gate would pass.")
    yield from (f"{'':10}{line}" for line in below)
