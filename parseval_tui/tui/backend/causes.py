"""Questions about why cells are wrong."""

import time
from collections.abc import Iterator

from parseval_tui.analysis.causes.explanation import Explanation, explain_in_steps
from parseval_tui.project import Project
from parseval_tui.tui.backend.channel import SLICE_S

_steps: Iterator[Explanation | None] | None = None
"""The work under way. Only the scoring process has any."""


def explain_some(project: Project, pipeline: str, *, anew: bool) -> Explanation | None:
    """For about as long as a key can wait. None until it is done; `anew` starts it again."""
    global _steps
    if anew or _steps is None:
        items = 1 + project.workspace.scorer.batch // 8
        _steps = explain_in_steps(project.evaluate(pipeline), items)
    deadline = time.monotonic() + SLICE_S
    for found in _steps:
        if found is not None:
            _steps = None
            return found
        if time.monotonic() > deadline:
            return None
    _steps = None  # It ended in an error.
    return None
