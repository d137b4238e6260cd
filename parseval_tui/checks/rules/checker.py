"""The cells of `[checks.NAME]`: whether each output keeps the rule."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from parseval_tui.checks.checker import Checked, Checker
from parseval_tui.checks.rules.figures import figures
from parseval_tui.checks.rules.record import Lacking, Record
from parseval_tui.checks.rules.syntax import RuleError
from parseval_tui.checks.rules.terms import Term, compile_rule, fields_of
from parseval_tui.config.schema import CHECK, Config
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Dataset, Item, Verdict
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.rules import item_locale
from parseval_tui.tasks.fields.types.numbers import show_number
from parseval_tui.tasks.judged_values import read_judged
from parseval_tui.tasks.task import Case, FieldSpec

VERSION = 1

_MOST_IDS = 5


@dataclass(frozen=True, slots=True)
class _Rule:
    name: str
    text: str
    rule: Term
    when: Term | None
    reads: Mapping[str, Field]


class RuleChecker(Checker):
    def __init__(self, config: Config, dataset: Dataset, form: Form) -> None:
        self._config, self._form = config, form
        self._rules = {CHECK + name: self._compiled(name) for name in config.checks}
        self.fields = {
            CHECK + name: FieldSpec(CHECK + name, "check", "page", c.tier, 0.0, "score", c.feared)
            for name, c in config.checks.items()
        }
        self.rules = digest(VERSION, {n: (c.rule, c.when) for n, c in config.checks.items()})
        self.notes = tuple(self._on_gold(dataset.items))

    def context(self, case: Case) -> object:
        return item_locale(self._config, case.item), sorted(case.output.abstained_fields)

    def results(self, case: Case) -> Mapping[str, Checked]:
        if case.failed:
            return dict.fromkeys(self._rules, Checked(0.0))
        record = self._record(case)
        found = {field: self._checked(rule, record) for field, rule in self._rules.items()}
        return {field: result for field, result in found.items() if result}

    def explained(self, case: Case) -> Mapping[str, Checked]:
        record, found = self._record(case), {}
        for field, result in self.results(case).items():
            rule = self._rules[field]
            values = {name: _given(record.raw(each)) for name, each in rule.reads.items()}
            content = self._content(rule, values, record)
            found[field] = replace(result, against=rule.text, found=values, content=content)
        return found

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        """A reject lasts while the values that it was given on do, whatever the rule is now."""
        now, record, found = self.explained(case), self._record(case), {}
        for reject in rejects:
            if reject.field not in now:
                continue
            result, rule = now[reject.field], self._rules[reject.field]
            then = read_judged(reject.judged).output if reject.judged else None
            values = {**result.found, **then} if isinstance(then, dict) else None
            if reject.content == result.content or (
                values and self._content(rule, values, record) == result.content
            ):
                found[reject] = replace(reject, content=result.content)
        return found

    def _record(self, case: Case) -> Record:
        locale = item_locale(self._config, case.item)
        return Record(self._form, case.output.value, locale, case.output.abstained_fields)

    def _content(self, rule: _Rule, values: Mapping[str, Json], record: Record) -> str:
        """The same for any spelling of the values, and any order of the rows."""

        def normal(field: Field, value: Json) -> Json:
            if isinstance(value, list) and not field.absence.absent(value):
                return sorted(digest(normal(field, entry)) for entry in value)
            if field.absence.absent(value) or field.table:
                return None
            comparer = field.comparer(record.locale)
            reading = comparer.read(value, field.type)
            return _spelled(reading.first) if reading else comparer.text(value, field.type)

        return digest(rule.text, {n: normal(field, values[n]) for n, field in rule.reads.items()})

    def _checked(self, rule: _Rule, record: Record) -> Checked | None:
        """None where `when` is false."""
        record.reading, record.is_ambiguous = 0, False
        answer = self._answer(rule, record)
        if record.is_ambiguous:
            record.reading = 1
            other = self._answer(rule, record)
            if (answer in (True, None)) != (other in (True, None)):
                return Checked(None, "it depends on how the values are read: set `locale`")
            record.reading = 0
            if answer is None:
                answer = other
        if answer is None:
            return None
        if answer is True:
            return Checked(1.0)
        if isinstance(answer, Lacking):
            return Checked(0.0, answer.why)
        with self._errors_at(rule.name, "rule"):
            return Checked(0.0, figures(rule.rule, record))

    def _answer(self, rule: _Rule, record: Record) -> Any:
        """True, False, `Lacking`, or None for no cell."""
        if rule.when:
            with self._errors_at(rule.name, "when"):
                applies = rule.when.value(record)
            if applies is not True:
                return applies if isinstance(applies, Lacking) else None
        with self._errors_at(rule.name, "rule"):
            return rule.rule.value(record)

    def _on_gold(self, items: Iterable[Item]) -> Iterator[str]:
        """Gold that lacks a value says nothing, since it may only be unlabelled."""
        broken: dict[str, dict[str, str]] = {field: {} for field in self._rules}
        for item in items:
            record = Record(self._form, item.gold, item_locale(self._config, item))
            for field, rule in self._rules.items():
                record.reading = 0
                if self._answer(rule, record) is False:
                    result = self._checked(rule, record)
                    if result and result.score == 0:
                        broken[field][item.id] = result.reason
        for field, reasons in broken.items():
            if reasons:
                (first, reason), *others = list(reasons.items())[:_MOST_IDS]
                ids = ", ".join([f"{first} ({reason})", *(id for id, _ in others)])
                more = ", …" if len(reasons) > _MOST_IDS else ""
                count = f"{len(reasons):,} items" if others else "1 item"
                yield (
                    f"The gold itself breaks {field} on {count}: {ids}{more}. "
                    "Check the gold, or the rule."
                )

    def _compiled(self, name: str) -> _Rule:
        check = self._config.checks[name]
        if CHECK + name in self._form.fields:
            cause = f'the gold has a field "{CHECK}{name}" too'
            raise self._config.error(cause, "Give the check another name.", "checks", name)
        with self._errors_at(name, "rule"):
            rule = compile_rule(check.rule, self._form)
        with self._errors_at(name, "when"):
            when = None if check.when is None else compile_rule(check.when, self._form)
        reads = {field.name: field for term in (rule, when) if term for field in fields_of(term)}
        text = f"{rule.text}, when {when.text}" if when else rule.text
        return _Rule(name, text, rule, when, reads)

    @contextmanager
    def _errors_at(self, name: str, key: str) -> Iterator[None]:
        try:
            yield
        except RuleError as error:
            cause = f"checks.{name}.{key}: {error.cause}"
            raise self._config.error(cause, error.remedy, "checks", name, key) from None


def _spelled(value: object) -> str:
    return show_number(value) if isinstance(value, Decimal) else str(value)


def _given(value: Json) -> Json:
    if isinstance(value, list):
        return list(map(_given, value))
    return None if isinstance(value, Lacking) else value
