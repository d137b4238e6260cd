"""What the outputs show with no gold, as a table and as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, astuple

from parseval_tui.analysis.coverage import FieldCoverage
from parseval_tui.jsonio import Json
from parseval_tui.wording import aligned, whole_percent

TITLE = "What the outputs show without gold"
HEADER = ("field", "differ", "pipeline", "gives a value", "parses", "on the page")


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
