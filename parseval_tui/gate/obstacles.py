"""Why no sample can show that a clause holds, and what to write instead."""

from parseval_tui.config.schema import Clause
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.gate.survey import ratio_of
from parseval_tui.scoreboard.metrics import metric_name
from parseval_tui.tasks.task import Rubric


def obstacle_of(rubric: Rubric, clause: Clause, is_of_calls: bool = False) -> str:
    """Empty where a sample can. `is_of_calls` says that it is one of untried items, not labels."""
    if clause.metric == NET_BROKEN:
        return ""
    if clause.max_drop is not None:
        instead = "a `min`" if is_of_calls else f'a field with metric = "{NET_BROKEN}" and a `max`'
        return f"a sample cannot show `max_drop`: write {instead} instead"
    if ratio_of(rubric, clause) is None:
        name = metric_name(rubric, clause.field, clause.metric)
        return f"a sample cannot show {name}: write {_instead(rubric, clause)}"
    if clause.min is None or (clause.max is not None and clause.max < 1):
        return "a sample cannot show a `max`: write only a `min`"
    if clause.min >= 1:
        return "a sample cannot show min = 1: write a clause with a lower `min`, such as 0.98"
    if clause.confidence is not None:
        return "a sample cannot show `confidence`: leave it out, since `risk` does its job"
    return ""


def _instead(rubric: Rubric, clause: Clause) -> str:
    if clause.field:
        return 'metric = "exact" with a `min` instead'
    if rubric.task.has_records:
        return 'metric = "complete", or "exact" on a field, with a `min` instead'
    return f'metric = "{rubric.headline}" with a `min` instead'
