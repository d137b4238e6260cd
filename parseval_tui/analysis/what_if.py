"""Other rules or lines, tried in memory on the frozen outputs of every pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, product

from parseval_tui.analysis.overview import Overview, overview
from parseval_tui.config.edit import Draft, Edit, FieldEdit, draft_of
from parseval_tui.config.patterns import fields_matching
from parseval_tui.config.schema import Clause, Config, Tier
from parseval_tui.errors import InputError, suggest
from parseval_tui.evaluation.evaluator import Evaluator, Variant
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.tasks.task import FieldSpec

_OF_VALUES = ("f1", "precision", "recall", "exact")
_LENSES = {"values": _OF_VALUES, "rows": ("row_f1", *_OF_VALUES), "page": (), "assertions": ()}


@dataclass(frozen=True, slots=True)
class FieldSettings:
    """A field's keys as they apply, inherited or not. None or empty where a key does not."""

    name: str
    type: str
    tier: Tier
    weight: float | None
    match: str | None
    order: str | None
    lens: str
    lenses: tuple[str, ...]
    ignore_case: bool | None = None
    ignore_spacing: bool | None = None
    ignore_punctuation: bool | None = None

    @property
    def ignores(self) -> str | None:
        """Such as `case,spacing`."""
        switches = self.ignore_case, self.ignore_spacing, self.ignore_punctuation
        return ",".join(compress(("case", "spacing", "punct"), switches)) or None


@dataclass(frozen=True, slots=True)
class WhatIf:
    draft: Draft
    """Has the diff, and is what `save` takes."""
    before: Overview
    after: Overview
    fields: tuple[FieldSettings, ...]
    clauses: tuple[Clause, ...]
    """Both with the edits. A clause's place here is its `ClauseEdit.number`."""


@dataclass(frozen=True, slots=True)
class ListRule:
    """A list field under one of the four rules."""

    order: str
    match: str
    is_current: bool
    scores: tuple[float | None, ...]
    """The field's, one for each standing of `overview`."""
    overview: Overview


def what_if(
    evaluator: Evaluator, edits: Sequence[Edit], before: Overview | None, strata: bool
) -> WhatIf:
    draft, config, tried = _tried(evaluator, edits)
    before = before or overview(evaluator.workspace, evaluator.evaluate, strata)
    after = before if tried is evaluator else overview(tried.workspace, tried.evaluate, strata)
    workspace = tried.workspace
    fields = (_settings(workspace, spec) for spec in workspace.scorer.rubric.fields.values())
    return WhatIf(draft, before, after, tuple(fields), config.gate.require)


def list_rules(evaluator: Evaluator, field: str, edits: Sequence[Edit]) -> tuple[ListRule, ...]:
    workspace = _tried(evaluator, edits)[-1].workspace
    fields = workspace.scorer.rubric.fields
    lists = [name for name, spec in fields.items() if spec.type == "list"]
    if field not in lists:
        raise InputError(f'there is no list field "{field}"', suggest(field, lists))
    now = _settings(workspace, fields[field])
    rules = []
    for order, match in product(("sequence", "set"), ("exact", "partial")):
        rule = FieldEdit(field, "order", order), FieldEdit(field, "match", match)
        *_, tried = _tried(evaluator, [*edits, *rule])
        found = overview(tried.workspace, tried.evaluate)
        scores = next(row.scores for row in found.fields if row.name == field)
        rules.append(
            ListRule(order, match, (order, match) == (now.order, now.match), scores, found)
        )
    return tuple(rules)


def _tried(
    evaluator: Evaluator, edits: Sequence[Edit]
) -> tuple[Draft, Config, Evaluator | Variant]:
    known = {*evaluator.workspace.scorer.rubric.fields, *evaluator.config.fields}
    edited: set[str] = set()
    for name in (edit.field for edit in edits if isinstance(edit, FieldEdit)):
        if not (matching := fields_matching(name, known)):
            raise InputError(f'there is no field "{name}"', suggest(name, known))
        edited.update(matching)
    draft = draft_of(evaluator.config, edits)
    config = draft.config()
    is_same = draft.after == draft.before
    return draft, config, evaluator if is_same else evaluator.variant(config, edited)


def _settings(workspace: Workspace, spec: FieldSpec) -> FieldSettings:
    # Only the fields task has a form, and with it weights, matching and order.
    form = workspace.form
    field = form.fields.get(spec.name) if form else None
    return FieldSettings(
        name=spec.name,
        type=spec.type,
        tier=spec.tier,
        weight=field.rule.weight if field else None,
        match=field.rule.match if field else None,
        order=field.rule.order if field and field.shape == "list" else None,
        lens=spec.lens,
        lenses=_LENSES[spec.family],
        ignore_case=field.rule.ignore_case if field else None,
        ignore_spacing=field.rule.ignore_spacing if field else None,
        ignore_punctuation=field.rule.ignore_punctuation if field else None,
    )
