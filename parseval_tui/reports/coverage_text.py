"""What the outputs show with no gold, as a table and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, astuple

from parseval_tui.analysis.coverage import FieldCoverage
from parseval_tui.jsonio import Json
from parseval_tui.wording import aligned

TITLE = "What the outputs show without gold"
HEADER = ("field", "differ", "pipeline", "gives a value", "parses", "on the page")


def whole_percent(share: float | None) -> str:
    """Only none is 0%, and only all is 100%."""
    if share is None:
        return "n/a"
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _rows(fields: Sequence[FieldCoverage]) -> list[list[str]]:
    rows = []
    for field in fields:
        lead = [field.name, whole_percent(field.differ)]
        for pipeline, shares in field.pipelines.items():
            rows.append([*lead, pipeline, *map(whole_percent, astuple(shares))])
            lead = ["", ""]
    return rows


def coverage_lines(fields: Sequence[FieldCoverage]) -> list[str]:
    return [f"{TITLE}:", *aligned([HEADER, *_rows(fields)], "<><>>>")] if fields else []


def coverage_json(fields: Sequence[FieldCoverage]) -> dict[str, Json]:
    return {"coverage": [asdict(field) for field in fields]} if fields else {}
