"""The fields `assert:TYPE`: for each page, the share of its assertions of that type that pass."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from parseval_tui.checks.assertions.assertion import (
    KEYS,
    PREFIX,
    Assertion,
    AssertionRules,
    in_words,
)
from parseval_tui.checks.assertions.files import PlacedAssertion, read_assertions
from parseval_tui.checks.assertions.readings import READINGS
from parseval_tui.checks.assertions.trials import TRIALS, Breach
from parseval_tui.checks.checker import Checked, CheckedPart, Checker
from parseval_tui.config.schema import Config
from parseval_tui.jsonio import digest
from parseval_tui.model import Dataset, Output
from parseval_tui.tasks.markdown.limits import PageTooLarge
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.task import Case, FieldSpec

VERSION = 1


class AssertionChecker(Checker):
    def __init__(self, config: Config, dataset: Dataset) -> None:
        assert config.dataset.assertions is not None
        if task_of(dataset).has_records:
            cause = "assertions are about pages, and this dataset has records"
            raise config.error(cause, "Use a [checks.NAME] rule.", "dataset", "assertions")
        self._rule_set = config.dataset.assertion_rules
        placed = read_assertions(config.dataset.assertions, dataset.items, self._rule_set)
        self._by_item: defaultdict[str, list[PlacedAssertion]] = defaultdict(list)
        for each in sorted(placed, key=lambda each: each.assertion.id):
            self._by_item[each.item].append(each)
        self._hashes = {
            id: digest([(each.assertion.id, each.assertion.claim(), each.group) for each in own])
            for id, own in self._by_item.items()
        }
        types = {each.assertion.type for each in placed}
        names = [PREFIX + kind for kind in KEYS if kind in types]
        self.fields = {n: FieldSpec(n, "page", "assertions", "credit", 0.0, "score") for n in names}
        self.rules = digest(VERSION, self._rule_set, self._hashes)
        # Showing a cell asks for its page's results several times.
        self._tried = lru_cache(maxsize=16)(self._try)

    def context(self, case: Case) -> object:
        return self._hashes.get(case.item.id), case.output.repeats

    def results(self, case: Case) -> Mapping[str, Checked]:
        if case.item.id not in self._by_item:
            return {}
        return self._tried(case.item.id, texts_of(case.output))

    def _try(self, id: str, texts: tuple[str, ...]) -> dict[str, Checked]:
        placed = self._by_item[id]
        faults = faults_of([each.assertion for each in placed], texts, self._rule_set)
        by_field: defaultdict[str, list[tuple[PlacedAssertion, Breach | None]]] = defaultdict(list)
        for each, fault in zip(placed, faults, strict=True):
            by_field[PREFIX + each.assertion.type].append((each, fault))
        return {name: _checked(tried) for name, tried in by_field.items()}


def texts_of(output: Output) -> tuple[str, ...]:
    """The output's markdown, then that of each repeat. A failed page has none."""
    return () if output.error is not None or output.abstained else (output.value, *output.repeats)


def faults_of(
    assertions: Sequence[Assertion], texts: Sequence[str], rules: AssertionRules
) -> list[Breach | None]:
    """None for each that passes on more than half of the texts."""
    if not texts:
        return [Breach("the page failed", "failed")] * len(assertions)
    decided = []
    for tries in zip(*(_faults(assertions, text, rules) for text in texts), strict=True):
        faults = [fault for fault in tries if fault]
        decided.append(faults[0] if 2 * len(faults) >= len(tries) else None)
    return decided


def _faults(
    assertions: Sequence[Assertion], text: str, rules: AssertionRules
) -> list[Breach | None]:
    try:
        page = READINGS[rules](text)
        return [TRIALS[assertion.type](assertion, page) for assertion in assertions]
    except PageTooLarge as error:
        return [Breach(error.cause)] * len(assertions)


def _checked(tried: Sequence[tuple[PlacedAssertion, Breach | None]]) -> Checked:
    parts = tuple(
        CheckedPart(
            address=each.assertion.id,
            passed=fault is None,
            against=in_words(each.assertion.claim()),
            found=fault.found if fault else None,
            reason=fault.reason if fault else "",
            group=each.group,
        )
        for each, fault in tried
    )
    wrong = [f"{part.against}: {part.reason}" for part in parts if not part.passed]
    more = f" ({len(wrong) - 1:,} more failed)" if len(wrong) > 1 else ""
    causes = Counter(fault.cause for _, fault in tried if fault)
    return Checked(
        score=1 - len(wrong) / len(parts),
        reason=f"expected {wrong[0]}{more}" if wrong else "",
        against=[part.against for part in parts],
        cause=causes.most_common(1)[0][0] if causes else "",
        parts=parts,
    )
