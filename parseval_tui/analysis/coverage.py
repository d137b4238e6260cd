"""What outputs show with no gold: how often they give a value, and how often they differ."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.jsonio import Json
from parseval_tui.model import Item
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.grounding import Haystack, document_text, is_on_page, is_quotable
from parseval_tui.tasks.fields.label_values import label_fault
from parseval_tui.tasks.fields.likeness import statement, value_of
from parseval_tui.tasks.fields.records import NameClash, flatten, is_row, raw
from parseval_tui.tasks.fields.rules import item_locale

CoverageCounts: TypeAlias = Counter[tuple[str, str, str]]
"""By field, pipeline and what is counted. They add up over any items."""


@dataclass(frozen=True, slots=True)
class ValueShares:
    """Of one pipeline on one field. None is not known."""

    gives: float | None
    """Of the items that it has tried, those with a value. A failed item has none."""
    parses: float | None
    """Of those values, the ones that read as the field's type. Any text reads as text."""
    on_page: float | None
    """Of the values whose document has a text layer, those that stand in it."""


@dataclass(frozen=True, slots=True)
class FieldCoverage:
    name: str
    differ: float | None
    """Of the items that two or more pipelines have tried, those on which they are not all alike."""
    pipelines: Mapping[str, ValueShares]


def pipelines_with_outputs(
    evaluate: Callable[[str], Evaluation], first: Evaluation
) -> list[Evaluation]:
    found = [first]
    for name in first.workspace.config.pipelines:
        with suppress(ParsevalError):  # Its own scoreboard says what is wrong with it.
            if name != first.pipeline and (other := evaluate(name)).cases:
                found.append(other)
    return found


def coverage_of(evaluations: Sequence[Evaluation], on_page: bool) -> tuple[FieldCoverage, ...]:
    workspace = evaluations[0].workspace
    counts = count_values(evaluations, workspace.dataset.items)
    if on_page:
        counts.update(count_on_page(evaluations, workspace.dataset.items))
    return field_coverage(top_fields(workspace), [each.pipeline for each in evaluations], counts)


def count_values(evaluations: Sequence[Evaluation], items: Iterable[Item]) -> CoverageCounts:
    workspace, counts = evaluations[0].workspace, CoverageCounts()
    if (form := workspace.form) is None:
        return counts
    for item in items:
        locale = item_locale(workspace.config, item)
        tried = [each for each in evaluations if item.id in each.cases]
        records = {each.pipeline: _values(each, item) for each in tried}
        for name, field in form.record.columns.items():
            said = set()
            for each in tried:
                key, is_given = None, False
                if (record := records[each.pipeline]) and name in record:
                    key, is_given = statement(form, each.cases[item.id].output, name, locale)
                said.add(key)
                counts[name, each.pipeline, "tried"] += 1
                if record and is_given:
                    counts[name, each.pipeline, "given"] += 1
                    if not label_fault(field, record[name], locale):
                        counts[name, each.pipeline, "parsed"] += 1
            if len(tried) > 1:
                counts[name, "", "compared"] += 1
                counts[name, "", "differ"] += len(said) > 1
    return counts


def count_on_page(evaluations: Sequence[Evaluation], items: Iterable[Item]) -> CoverageCounts:
    """It reads the documents, which is slow the first time."""
    workspace, counts = evaluations[0].workspace, CoverageCounts()
    columns = workspace.form.record.columns if workspace.form else {}
    for item in items:
        if not (text := document_text(workspace.documents, item, item.page) or "").strip():
            continue
        page, locale = Haystack(text), item_locale(workspace.config, item)
        for each in evaluations:
            for name, whole in (_values(each, item) or {}).items():
                for field, value in _single_values(columns[name], whole):
                    counts[name, each.pipeline, "sought"] += 1
                    counts[name, each.pipeline, "found"] += is_on_page(page, field, locale, value)
    return counts


def field_coverage(
    fields: Iterable[str], pipelines: Sequence[str], counts: CoverageCounts
) -> tuple[FieldCoverage, ...]:
    """Those on which the pipelines differ most come first."""

    def share(name: str, pipeline: str, part: str, whole: str) -> float | None:
        of = counts[name, pipeline, whole]
        return counts[name, pipeline, part] / of if of else None

    def shares(name: str, pipeline: str) -> ValueShares:
        pairs = ("given", "tried"), ("parsed", "given"), ("found", "sought")
        return ValueShares(*(share(name, pipeline, *pair) for pair in pairs))

    found = [
        FieldCoverage(
            name, share(name, "", "differ", "compared"), {p: shares(name, p) for p in pipelines}
        )
        for name in fields
    ]
    return tuple(sorted(found, key=lambda field: -(field.differ or 0)))


def top_fields(workspace: Workspace) -> list[str]:
    """A table stands for its columns."""
    return list(workspace.form.record.columns) if workspace.form else []


def _values(evaluation: Evaluation, item: Item) -> dict[str, Json] | None:
    """None where the pipeline has failed on the item, or has not tried it."""
    case, form = evaluation.cases.get(item.id), evaluation.workspace.form
    if case is None or case.failed or form is None:
        return None
    try:
        names = form.record.opened(case.output.value).keys()
        given = names & form.record.columns.keys()
        return {name: raw(value_of(form, case.output, name)) for name in given}
    except NameClash:
        return None


def _single_values(field: Field, value: Json) -> Iterable[tuple[Field, Json]]:
    """Those that could be printed on a page, each with its field or column."""
    if isinstance(value, list):
        for entry in value:
            yield from _single_values(field, entry)
    elif is_row(value) and field.table:
        for name, cell in flatten(value, field.table.leaves).items():
            if name in field.table.columns:
                yield from _single_values(field.table.columns[name], cell)
    elif is_quotable(field, value):
        yield field, value
