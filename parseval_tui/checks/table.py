"""The kinds of check. A new one is a `Checker`, and an entry here."""

from collections.abc import Callable

from parseval_tui.checks.checker import Checker
from parseval_tui.checks.criteria import criteria_checker
from parseval_tui.checks.pages.checker import TableValuesChecker, TextLayerChecker
from parseval_tui.checks.pages.fidelity import ScorerWithFidelity, led_by_fidelity
from parseval_tui.checks.rules.checker import RuleChecker
from parseval_tui.checks.scorer import ScorerWithChecks
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.model import Dataset
from parseval_tui.tasks.fields.scorer import form_of
from parseval_tui.tasks.page_cells import check_page_fields
from parseval_tui.tasks.task import Scorer


def _record_rules(config: Config, dataset: Dataset, scorer: Scorer, _: Documents) -> Checker | None:
    if not config.checks:
        return None
    if (form := form_of(scorer)) is None:
        cause = f"a rule reads a record's fields, and the {dataset.task} task has pages"
        raise config.error(cause, "Use assertions for pages.", "checks", next(iter(config.checks)))
    return RuleChecker(config, dataset, form)


def _assertions(config: Config, dataset: Dataset, *_: object) -> Checker | None:
    if config.dataset.assertions is None:
        return None
    from parseval_tui.checks.assertions.checker import AssertionChecker

    return AssertionChecker(config, dataset)


def _of_pages(_: Config, __: Dataset, scorer: Scorer, documents: Documents) -> Checker | None:
    task = scorer.rubric.task
    if task.has_records:
        return None
    return TextLayerChecker(documents) if task.is_judged else TableValuesChecker()


CHECKS: dict[str, Callable[[Config, Dataset, Scorer, Documents], Checker | None]] = {
    "rules": _record_rules,
    "pages": _of_pages,
    "assertions": _assertions,
    "criteria": criteria_checker,
}
"""Each gives None for a project that it does not apply to."""


def with_checks(config: Config, dataset: Dataset, scorer: Scorer, documents: Documents) -> Scorer:
    made = (make(config, dataset, scorer, documents) for make in CHECKS.values())
    checkers = [checker for checker in made if checker is not None]
    if scorer.rubric.task.is_judged:
        scorer = ScorerWithFidelity(config, scorer, checkers)
        scorer.rubric = led_by_fidelity(config, scorer.rubric)
    elif checkers:
        scorer = ScorerWithChecks(config, scorer, checkers)
    if not scorer.rubric.task.has_records:
        check_page_fields(config, scorer.rubric)
    return scorer
