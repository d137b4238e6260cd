"""The tasks. A new one is a scorer with its `Task`, and an entry here."""

from parseval_tui.arguments import check_choice
from parseval_tui.model import Dataset
from parseval_tui.tasks.fields.scorer import FIELDS
from parseval_tui.tasks.judge.scorer import JUDGE
from parseval_tui.tasks.markdown.scorer import MARKDOWN
from parseval_tui.tasks.task import Content, Task

TASKS: dict[str, Task] = {task.name: task for task in (FIELDS, MARKDOWN, JUDGE)}


def task_named(name: str) -> Task:
    check_choice("task", name, TASKS)
    return TASKS[name]


def task_of(dataset: Dataset) -> Task:
    return TASKS[dataset.task]


def task_for(gold: Content | None) -> Task:
    """The usual one for this kind of gold."""
    return next(task for task in TASKS.values() if task.gold == gold)
