"""Doubts about the clauses themselves: where they let through what they seem to stop."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from parseval_tui.config.schema import Clause, Config
from parseval_tui.gate.measurements import Facts, scale_of
from parseval_tui.gate.phrases import plural
from parseval_tui.model import Doubt
from parseval_tui.scoreboard.ledger import Ledger, Scored, is_within, where_of
from parseval_tui.scoreboard.metrics import ASSERTIONS, metric_name
from parseval_tui.tasks.tally import ASSERTED, FIDELITY, NOTHING, ONE, Counts
from parseval_tui.tasks.task import FIDELITY_FIELDS, IS_ACCURATE, FieldSpec, Rubric

_COUNTED_BY = {
    "invented": {"exact", "partial", "precision", "f1", "row_f1", "fp", "invented"},
    "duplicates": {"exact", "row_f1", "duplicates"},
}
"""The metrics that each of these faults makes worse."""
_FAULT_NAMES = {"invented": "invented values", "duplicates": "duplicate rows"}
_OF_WHOLE_ITEMS = {"complete", "correction_share", "auto_error"}
_NOT_OF_QUALITY = {
    *("failed", "failed_share", "abstained", "unjudged", "unresolved"),
    *("cost_usd", "total_cost_usd", "latency_median_s", "latency_p95_s"),
    *("review_share", "correction_time_s"),
}
_NEITHER_WAY = {"unresolved"}
"""Of the gold, and no measure of the pipeline."""


def clause_doubts(facts: Facts, config: Config, clauses: Sequence[Clause]) -> Iterator[Doubt]:
    """`clauses` are all that are in force, the implied ones too."""
    rubric = facts.rubric
    yield from _unguarded(facts, clauses)
    for clause in clauses:
        yield from _reversed(rubric, clause)
    if config.judge and not any(_uses_judge(rubric, clause) for clause in clauses):
        yield Doubt("unused-judge", "There is a [judge], but no clause uses its verdicts")
    yield from _no_text_layer(facts, clauses)
    for baseline in facts.baselines if rubric.task.has_records else ():
        yield from _misnamed(facts, baseline, [c for c in clauses if c.baseline == baseline])
    of_quality = [clause for clause in clauses if clause.metric not in _NOT_OF_QUALITY]
    on_assertions = [_is_on_assertions(rubric, clause) for clause in of_quality]
    if rubric.lenient_rules and not all(on_assertions):
        rules = f"the {rubric.lenient_rules} rules"
        yield Doubt("lenient-rules", f"Under {rules}, invented text and lost signs can pass")
    pinned = {name for names in facts.pins.values() for name in names if name in rubric.fields}
    has_pins = any(rubric.fields[name].family == "assertions" for name in pinned)
    on_pins = has_pins and any(clause.metric == "pinned" for clause in clauses)
    if not (on_pins or any(on_assertions)):
        yield from _unused_assertions(facts)
    elif config.dataset.assertion_rules == "olmocr":
        text = "Under the olmocr rules, an output of one letter can pass an assertion"
        yield Doubt("lenient-rules", text, 'Set assertion_rules = "strict" under [dataset].')


def _unused_assertions(facts: Facts) -> Iterator[Doubt]:
    counts = facts.ledger.within(facts.scope).totals().get(ASSERTED, NOTHING)
    if failing := counts.fn // ONE:
        fail = f"{plural(failing, 'assertion')} {'fails' if failing == 1 else 'fail'}"
        yield Doubt("unused-assertions", f"{fail}, but no clause is about assertions")


def _no_text_layer(facts: Facts, clauses: Sequence[Clause]) -> Iterator[Doubt]:
    """A judge sees every page, and assertions answer for the pages that they are about."""
    rubric = facts.rubric
    on_text = [c for c in clauses if c.field in FIDELITY_FIELDS or c.metric == "fidelity"]
    if not (rubric.task.is_judged and on_text) or any(_uses_judge(rubric, c) for c in clauses):
        return
    has_assertions = any(_is_on_assertions(rubric, clause) for clause in clauses)
    seen = {FIDELITY, ASSERTED} if has_assertions else {FIDELITY}
    ids = [
        id
        for id, entry in facts.ledger.within(facts.scope).entries.items()
        if seen.isdisjoint(cell.field for cell in entry.machine.shown)
        if any(is_within(entry.item, where_of(clause.where)) for clause in on_text)
    ]
    if ids:
        pages = (
            f"Page {ids[0]} has" if len(ids) == 1 else f"{len(ids):,} pages, such as {ids[0]}, have"
        )
        yield Doubt("no-text-layer", f"{pages} no text layer to be checked against")


def _misnamed(facts: Facts, baseline: str, clauses: Sequence[Clause]) -> Iterator[Doubt]:
    """Anything is as good as a baseline whose values lie under another name."""
    ours, theirs = _given_keys(facts.ledger), _given_keys(facts.baselines[baseline])
    unmatched = sorted((ours - theirs).intersection(clause.field for clause in clauses))
    if unmatched and (others := sorted(theirs - ours)):
        field, other = unmatched[0], get_close_matches(unmatched[0], others, 1, 0)[0]
        yield Doubt("misnamed-baseline", f'"{baseline}" never gives {field}, but gives {other}')


def _given_keys(ledger: Ledger) -> set[str]:
    totals = ledger.whole.totals(machine=True)
    given = {name for name, counts in totals.items() if counts.tp or counts.fp or counts.offered}
    return given.union(*(entry.machine.unscored_keys for entry in ledger.remarkable.values()))


def _is_on_assertions(rubric: Rubric, clause: Clause) -> bool:
    if clause.field is None:
        return clause.metric == ASSERTIONS
    return rubric.fields[clause.field].family == "assertions"


def _reversed(rubric: Rubric, clause: Clause) -> Iterator[Doubt]:
    is_size = clause.field is not None and clause.metric == ASSERTIONS
    if clause.max_drop is not None or clause.metric in _NEITHER_WAY or is_size:
        return
    subject = f"{clause.field} {clause.metric}" if clause.field else clause.metric
    more_is_better = scale_of(rubric, clause) == "score" or clause.metric in ("tp", "passed")
    if more_is_better and clause.min is None:
        yield Doubt("reversed", f"{subject} has only a `max`, so a worse pipeline passes too")
    elif not more_is_better and clause.max is None:
        text = f"{subject} has only a `min`, so a worse pipeline passes too"
        yield Doubt("reversed", text, "You probably meant `max`.")


def _uses_judge(rubric: Rubric, clause: Clause) -> bool:
    if not rubric.task.is_judged:
        return False
    if clause.field is not None:
        return rubric.fields[clause.field].type == "judge"
    if clause.metric in _OF_WHOLE_ITEMS:
        return rubric.fields[IS_ACCURATE].tier != "noise"
    return clause.metric in ("score", rubric.headline, "corrected")


def _unguarded(facts: Facts, clauses: Sequence[Clause]) -> Iterator[Doubt]:
    """A column's duplicates are counted under the tables around it."""
    rubric, items = facts.rubric, facts.ledger.within(facts.scope)
    reported = set()
    survey, untried = facts.survey, []
    if survey and survey.untried:
        untried = [item for item in survey.order if item.id in survey.untried]
    for name in (name for name, spec in rubric.fields.items() if spec.tier == "gate"):
        tables = list(_tables_around(rubric, name))
        places = [("invented", name), *(("duplicates", each) for each in (name, *tables))]
        for fault, field in places:
            spec, counts = rubric.fields[field], items.totals().get(field, NOTHING)
            unseen = untried if _can_have(spec, fault) else []
            if (fault, field) in reported or not (unseen or _may_have(counts, fault, spec)):
                continue
            guards = [where_of(c.where) for c in clauses if _counts(rubric, c, field, fault)]
            if () in guards:
                continue
            faulty = (entry.item for entry in items.entries.values() if _has(entry, spec, fault))
            ids = [
                item.id
                for item in (*faulty, *unseen)
                if not any(is_within(item, where) for where in guards)
            ]
            if ids:
                reported.add((fault, field))
                is_sure = getattr(counts, fault) and not (unseen or counts.offered_values)
                yield _uncounted(name, field, fault, ids, "has" if is_sure else "may have")


def _tables_around(rubric: Rubric, name: str) -> Iterator[str]:
    if table := rubric.fields[name].table:
        yield table
        yield from _tables_around(rubric, table)


def _counts(rubric: Rubric, clause: Clause, field: str, fault: str) -> bool:
    if clause.field is None:
        return clause.metric == fault and clause.max is not None
    metric = metric_name(rubric, clause.field, clause.metric)
    line = clause.min if scale_of(rubric, clause) == "score" else clause.max
    return clause.field == field and metric in _COUNTED_BY[fault] and line is not None


def _may_have(counts: Counts, fault: str, spec: FieldSpec) -> bool:
    """A value that is not labelled yet may turn out to be the fault."""
    return bool(getattr(counts, fault) or (_can_have(spec, fault) and counts.offered_values))


def _can_have(spec: FieldSpec, fault: str) -> bool:
    return spec.family == "rows" or (spec.family == "values" and fault == "invented")


def _has(entry: Scored, spec: FieldSpec, fault: str) -> bool:
    return any(c.field == spec.name and _may_have(c.counts, fault, spec) for c in entry.tallies())


def _uncounted(gate_field: str, field: str, fault: str, ids: Sequence[str], has: str) -> Doubt:
    on = f"item {ids[0]}" if len(ids) == 1 else f"{len(ids):,} items, such as {ids[0]}"
    subject = f"{'it' if field == gate_field else field} {has}"
    text = f"{gate_field} is gate-tier, and {subject} {_FAULT_NAMES[fault]} on {on}"
    remedy = f'No clause counts them: add one with field = "{field}" and metric = "exact".'
    return Doubt("unguarded", text, remedy)
