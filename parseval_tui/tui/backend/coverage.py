"""Questions about what the outputs show with no gold, a few items at a time."""

import time
from dataclasses import dataclass

from parseval_tui.analysis.coverage import (
    CoverageCounts,
    count_on_page,
    count_values,
    pipelines_with_outputs,
    top_fields,
)
from parseval_tui.project import Project
from parseval_tui.tui.backend.channel import SLICE_S


@dataclass(frozen=True, slots=True)
class Counted:
    fields: list[str]
    pipelines: list[str]
    counts: CoverageCounts
    stopped_at: int | None
    """The item to go on from. None after the last."""


def count_some(project: Project, pipeline: str, start: int, *, on_page: bool) -> Counted:
    """For about as long as a key can wait."""
    evaluations = pipelines_with_outputs(project.evaluate, project.evaluate(pipeline))
    count, items = count_on_page if on_page else count_values, project.dataset.items
    counts, deadline = CoverageCounts(), time.monotonic() + SLICE_S
    while start < len(items) and time.monotonic() < deadline:
        counts.update(count(evaluations, [items[start]]))
        start += 1
    if start == len(items):
        project.workspace.documents.flush()
    names = [each.pipeline for each in evaluations]
    stopped_at = start if start < len(items) else None
    return Counted(top_fields(project.workspace), names, counts, stopped_at)
