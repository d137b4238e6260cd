"""The rule that accepts a harmless difference, and what it would do to every pipeline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, cast

from parseval_tui.analysis.causes.groups import CauseGroup
from parseval_tui.analysis.faults import fault_of
from parseval_tui.config.edit import Draft, FieldEdit, draft_of
from parseval_tui.config.patterns import fields_matching
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator, Variant
from parseval_tui.gate.decision import Answer

_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class AcceptedValue:
    id: str
    field: str
    gold: str | None
    output: str | None


@dataclass(frozen=True, slots=True)
class RuleEffect:
    pipeline: str
    accepted: int = 0
    """Cells that were wrong and would be right."""
    broken: int = 0
    before: Answer = "undecided"
    after: Answer = "undecided"
    examples: tuple[AcceptedValue, ...] = ()
    problem: str = ""
    """Why the pipeline could not be scored."""


@dataclass(frozen=True, slots=True)
class ProposedRule:
    draft: Draft
    """Has the diff, and is what `save` takes."""
    effects: tuple[RuleEffect, ...]


def alike(group: CauseGroup, causes: Sequence[CauseGroup]) -> list[CauseGroup]:
    """The causes that its rule would accept too. A type or an order suits one field only."""
    rule = group.rule or {}
    if not rule or not all(value is True for value in rule.values()):
        return [group]
    return [other for other in causes if other.rule and other.rule.items() <= rule.items()]


def pattern_for(names: Sequence[str]) -> str:
    """What the names start and end with, in whole parts, around a `*`."""
    if len(set(names)) == 1:
        return names[0]
    parts = [name.split(".") for name in names]
    start = _shared_start([each[:-1] for each in parts])
    end = _shared_start([each[len(start) + 1 :][::-1] for each in parts])[::-1]
    return ".".join([*start, "*", *end])


def _shared_start(names: Sequence[list[str]]) -> list[str]:
    same = takewhile(lambda parts: len(set(parts)) == 1, zip(*names, strict=False))
    return [parts[0] for parts in same]


def propose_rule(evaluator: Evaluator, groups: Sequence[CauseGroup]) -> ProposedRule:
    """One table of gates.toml for all of these causes."""
    for group in groups:
        if group.rule is None:
            cause = f'no rule accepts the cause "{group.cause}" of {group.field}'
            raise InputError(cause, "Accept its cells one at a time, or mend the pipeline.")
    name = pattern_for([group.field for group in groups])
    keys = {key: value for group in groups for key, value in (group.rule or {}).items()}
    try:
        draft, tried = _tried(evaluator, name, keys)
    except InputError:
        # A table declares its field, which all gold must then mention. A pattern declares none.
        fields = evaluator.workspace.scorer.rubric.fields
        pattern = min(f"{name}*", f"*{name}", key=lambda each: len(fields_matching(each, fields)))
        draft, tried = _tried(evaluator, pattern, keys)
    effects = []
    for pipeline in evaluator.config.pipelines:
        try:
            effects.append(_effect(evaluator.evaluate(pipeline), tried.evaluate(pipeline)))
        except ParsevalError as error:
            effects.append(RuleEffect(pipeline, problem=error.cause))
    return ProposedRule(draft, tuple(effects))


def _tried(
    evaluator: Evaluator, name: str, keys: Mapping[str, str | bool]
) -> tuple[Draft, Variant]:
    edits = [FieldEdit(name, cast(Any, key), value) for key, value in keys.items()]
    draft = draft_of(evaluator.config, edits)
    return draft, evaluator.variant(draft.config())


def _effect(before: Evaluation, after: Evaluation) -> RuleEffect:
    was_wrong, is_wrong = (
        {(line.id, line.field): None for line in each.cell_lines(show="wrong")}
        for each in (before, after)
    )
    accepted = [key for key in was_wrong if key not in is_wrong]
    # A table is put right by its columns, which show the values.
    values = [key for key in accepted if before.rubric.fields[key[1]].family != "rows"]
    examples = []
    for id, field in values[:: max(len(values) // _EXAMPLES, 1)][:_EXAMPLES]:
        fault = fault_of(before.cell(id, field), before.rubric)
        examples.append(AcceptedValue(id, field, fault.gold, fault.output))
    return RuleEffect(
        pipeline=before.pipeline,
        accepted=len(accepted),
        broken=len(is_wrong.keys() - was_wrong.keys()),
        before=before.decision().answer,
        after=after.decision().answer,
        examples=tuple(examples),
    )
