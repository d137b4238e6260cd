"""The `fields` task: a record of values, lists and rows against its gold."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from parseval_tui.config.patterns import fields_matching
from parseval_tui.config.schema import Config, Tier
from parseval_tui.jsonio import Json, digest, hashed_as
from parseval_tui.model import Dataset, Renamed, Verdict
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.fields.cells import field_cell
from parseval_tui.tasks.fields.fields import Field, Form, Table
from parseval_tui.tasks.fields.form import build_form
from parseval_tui.tasks.fields.grounding import ground
from parseval_tui.tasks.fields.pairs import enclosing_rows
from parseval_tui.tasks.fields.records import NameClash, flatten
from parseval_tui.tasks.fields.rejects import carried_rejects
from parseval_tui.tasks.fields.renaming import renamed_verdicts
from parseval_tui.tasks.fields.row_keys import outermost
from parseval_tui.tasks.fields.rules import item_locale
from parseval_tui.tasks.fields.score import (
    VERSION,
    AlikeKeys,
    Compared,
    compare_item,
    score_item,
    top_keys,
)
from parseval_tui.tasks.fields.verdicts import cell_pairs
from parseval_tui.tasks.tally import Counts, ItemScore, Rulings
from parseval_tui.tasks.task import Case, DocumentFacts, FieldSpec, Rubric, Scorer, Task

_ALWAYS_HASHED = (
    *("type", "tier", "weight", "feared", "lens", "match", "threshold", "order", "entries"),
    *("key_columns", "tolerance", "currency", "ignore_case", "ignore_punctuation", "aliases"),
    *("locale", "null_values", "given"),
)


class FieldsScorer:
    batch = 128
    reads_documents = False

    def __init__(self, config: Config, dataset: Dataset, documents: DocumentFacts) -> None:
        self._config = config
        self._documents = documents
        self.form = build_form(config, dataset)
        fields = self.form.fields
        self.rubric = Rubric(FIELDS, {n: _spec(f) for n, f in fields.items()}, config.composed)
        self.notes = self.form.notes
        self._last: Compared | None = None
        self._alike = AlikeKeys(dataset.items)
        named = [clause.field for clause in config.gate.require if clause.field]
        self._gated = top_keys(name for each in named for name in fields_matching(each, fields))
        settings = config.dataset
        self.rules = digest(
            VERSION,
            (settings.absent, settings.locale, settings.locale_key),
            {name: _rule(field) for name, field in fields.items()},
            *_other_rules(self.form, self.form.record),
            *(["unlabelled"] if dataset.has_unlabelled else []),
        )

    def context(self, case: Case) -> object:
        output = case.output
        failure = (output.error, sorted(self._might_invent(case))) if case.failed else None
        context = self._locale(case), failure, output.abstained, sorted(output.abstained_fields)
        return (*context, case.item.ruled_out) if case.item.ruled_out else context

    def compared(self, case: Case) -> Compared:
        """The last one is kept, as one verdict asks about its item many times."""
        last = self._last
        if last is None or last.item is not case.item or last.output is not case.output:
            last = self._last = compare_item(self.form, case.item, case.output, self._locale(case))
        return last

    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore:
        return score_item(self.compared(case), rulings, self._might_invent(case))

    def cells(
        self,
        case: Case,
        rulings: Rulings,
        document: str,
        fields: Collection[str] | None = None,
        only: Collection[str] | None = None,
    ) -> list[Cell]:
        compared = self.compared(case)
        ruled = compared.ruled(rulings, also=fields or ())
        machine = self.score(case)
        reviewed = self.score(case, rulings) if rulings else machine
        every = [*ruled, *compared.unlabelled]
        cells, rows = cell_pairs(every), enclosing_rows(every, only)
        return [
            field_cell(
                compared,
                pairs,
                machine,
                reviewed,
                document,
                table=cells[outermost(self.form, name).name][0],
                rows=rows,
            )
            for name, pairs in cells.items()
            if fields is None or name in fields
        ]

    def renamed(self, case: Case, verdicts: Iterable[Verdict]) -> Renamed:
        return renamed_verdicts(self.form, case, self._locale(case), verdicts)

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        return carried_rejects(self.compared(case), rejects)

    def searched(self, case: Case, field: str) -> Json:
        field = outermost(self.form, field).name
        found = []
        for record in [case.item.gold] if case.failed else [case.item.gold, case.output.value]:
            with suppress(NameClash):  # such an output is a failed item
                found.append(flatten(record, self.form.record.leaves).get(field))
        return found

    def grounding(self, case: Case) -> Mapping[str, Counts] | None:
        return ground(self.form, case, self._locale(case), self._documents)

    def _might_invent(self, case: Case) -> Collection[str]:
        return self._gated | self._alike.of(case.item) if case.failed else ()

    def _locale(self, case: Case) -> str | None:
        return item_locale(self._config, case.item)


def form_of(scorer: Scorer) -> Form | None:
    """Of a task's own scorer, before any checks are added. None where its outputs are pages."""
    return scorer.form if isinstance(scorer, FieldsScorer) else None


def _spec(field: Field) -> FieldSpec:
    rule, is_table = field.rule, field.shape == "rows"
    return FieldSpec(
        name=field.name,
        type=field.type if field.shape == "value" else field.shape,
        family="rows" if is_table else "values",
        tier=rule.tier,
        weight=0.0 if rule.tier == "noise" else rule.weight,
        lens=rule.lens or ("row_f1" if is_table else "f1"),
        feared=rule.feared,
        table=field.parent,
    )


def _rule(field: Field) -> object:
    """What of a field bears on its tallies. Weights and lenses only say how to read them."""
    tier: Tier = "noise" if field.rule.tier == "noise" else "credit"
    rule = replace(field.rule, tier=tier, weight=1.0, lens=None, feared="", given=frozenset())
    return hashed_as(rule, _ALWAYS_HASHED), field.shape, field.parent, field.declared


def _other_rules(form: Form, table: Table) -> Iterator[object]:
    """What bears on tallies and is in no listed field's rule. Most forms have none of it."""
    for record, inside in sorted(table.groups.items()):
        nulls = table.blanks[record].nulls
        if any(table.columns[name].absence.nulls != nulls for name in inside):
            yield table.prefix + record, sorted(nulls)
    for _, column in sorted(table.columns.items()):
        if form.fields[column.name] is not column:  # a nested value named like a table's column
            yield column.name, _rule(column)
        if column.table:
            yield from _other_rules(form, column.table)


FIELDS = Task(
    name="fields",
    output="record",
    gold="record",
    headline="composed",
    metrics=("exact", "partial", "f1", "grounded", "source_valid", "duplicates", "unresolved"),
    scorer=FieldsScorer,
)
