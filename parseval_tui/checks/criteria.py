"""The fields `judge:NAME`: the judge's verdict on each of `[judge.criteria]`."""

import re
from collections.abc import Mapping

from parseval_tui.checks.checker import Checked, Checker, check_fields
from parseval_tui.config.schema import Config
from parseval_tui.jsonio import digest
from parseval_tui.model import EMPTY_OUTPUT, Dataset
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.task import CRITERION, Case

_NAME = re.compile(r"[\w-]{1,64}")


def criteria_checker(config: Config, dataset: Dataset, *_: object) -> Checker | None:
    criteria = config.judge.criteria if config.judge else {}
    for name, text in criteria.items():
        if not _NAME.fullmatch(name):
            cause, remedy = f'"{name}" cannot name a criterion', "Use letters, digits, _ and -."
            raise config.error(cause, remedy, "judge", "criteria", name)
        if not text.strip():
            cause = f'the criterion "{name}" is empty'
            remedy = 'Say what must be true, such as "Every footnote is kept."'
            raise config.error(cause, remedy, "judge", "criteria", name)
    return CriteriaChecker(criteria) if criteria and task_of(dataset).is_judged else None


class CriteriaChecker(Checker):
    def __init__(self, criteria: Mapping[str, str]) -> None:
        self._criteria = criteria
        self.fields = check_fields((CRITERION + name for name in criteria), "judge")
        self.rules = digest("criteria", criteria)

    def context(self, case: Case) -> object:
        return {name: result.score for name, result in self.results(case).items()}

    def results(self, case: Case) -> Mapping[str, Checked]:
        return {CRITERION + name: self._result(name, case) for name in self._criteria}

    def _result(self, name: str, case: Case) -> Checked:
        judgement, criterion = case.judgement, self._criteria[name]
        if judgement == EMPTY_OUTPUT:
            return Checked(0.0, EMPTY_OUTPUT.reason, criterion, "missing")
        if judgement is None or judgement.accurate is None:
            return Checked(None, judgement.reason if judgement else "not judged", criterion)
        for answer in judgement.criteria:
            if answer.name == name:
                score = None if answer.is_met is None else float(answer.is_met)
                return Checked(score, answer.reason, criterion)
        return Checked(None, "The judge's reply has no verdict on this criterion.", criterion)
