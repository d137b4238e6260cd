"""The kinds of check. A new one is a `Checker`, and an entry here."""

from collections.abc import Callable

from parseval_tui.checks.checker import Checker
from parseval_tui.checks.scorer import ScorerWithChecks
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.model import Dataset
from parseval_tui.tasks.task import Scorer

CHECKS: dict[str, Callable[[Config, Dataset, Scorer, Documents], Checker | None]] = {}
"""Each gives None for a project that it does not apply to."""


def with_checks(config: Config, dataset: Dataset, scorer: Scorer, documents: Documents) -> Scorer:
    made = (make(config, dataset, scorer, documents) for make in CHECKS.values())
    checkers = [checker for checker in made if checker is not None]
    return ScorerWithChecks(scorer, checkers) if checkers else scorer
