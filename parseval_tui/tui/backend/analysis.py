"""Questions about the release decision: comparisons, what-ifs, the trend and the workload."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from parseval_tui.analysis.comparison import Comparison
from parseval_tui.analysis.heat_map import HeatMap
from parseval_tui.analysis.overview import Standing
from parseval_tui.analysis.routing import Routing
from parseval_tui.analysis.trend import Trend
from parseval_tui.config.edit import Edit
from parseval_tui.project import Project
from parseval_tui.scoreboard.workload import Workload
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.task import IS_ACCURATE
from parseval_tui.tui.backend.board import keep_evaluation


def compare(project: Project, a: str, b: str, by: Sequence[str], full: bool = True) -> Comparison:
    found = project.analysis.compare(a, b, by=by, full=full)
    return replace(found, a=_without_strata(found.a), b=_without_strata(found.b))


def listable_ids(project: Project, where: Mapping[str, str], sides: Sequence[str]) -> set[str]:
    """Without the pages that await a blind label: "broken" tells the judge's verdict."""
    items = project.dataset.items
    ids = {i.id for i in items if all(v in i.strata(k) for k, v in where.items())}
    for side in sides if task_of(project.dataset).is_judged else ():
        name = side if side in project.config.pipelines else side.rpartition("@")[0]
        ids.difference_update(project.review.progress(name).todo)
    return ids


def routings(project: Project, keys: Sequence[str]) -> list[Routing]:
    return [project.analysis.routing([key]) for key in keys]


def saw_judge(project: Project, a: str, b: str, id: str) -> None:
    for cell in filter(None, project.analysis.cell_pair(a, b, id, IS_ACCURATE)):
        project.verdicts.saw(cell)


def list_rules(
    project: Project, field: str, edits: Sequence[Edit]
) -> dict[tuple[str, str], tuple[float | None, ...]]:
    """By order and match, the field's score in each pipeline."""
    return {(r.order, r.match): r.scores for r in project.analysis.list_rules(field, edits)}


def trend(project: Project, pipeline: str) -> Trend:
    keep_evaluation(project, pipeline)
    return project.analysis.trend(pipeline)


def heat_map(project: Project, pipeline: str, by: str) -> HeatMap | None:
    return project.analysis.heat_map([by], pipeline) if project.evaluate(pipeline).cases else None


def workload(project: Project, pipeline: str) -> Workload:
    return project.evaluate(pipeline).workload()


def _without_strata(standing: Standing) -> Standing:
    """They are most of a board, and these screens would only unpickle them."""
    return replace(standing, board=standing.board and replace(standing.board, strata=()))
