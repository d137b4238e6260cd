"""Questions about runs. Only `start` spends anything."""

from parseval_tui.project import Project
from parseval_tui.runner.estimate import Estimate
from parseval_tui.runner.request import RunRequest


def estimate(project: Project, pipeline: str) -> Estimate:
    return project.runs.estimate(RunRequest((pipeline,)))


def start(project: Project, pipeline: str) -> None:
    project.runs.start(RunRequest((pipeline,)))


def stop(project: Project, pipeline: str) -> bool:
    """Says whether there was a run to stop."""
    return bool(project.runs.stop([pipeline], wait=False))
