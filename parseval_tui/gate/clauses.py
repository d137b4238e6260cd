"""The clauses in force: those of gates.toml, checked against the data, and the implied ones."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from parseval_tui.config.patterns import fields_matching
from parseval_tui.config.schema import Clause, Config
from parseval_tui.errors import suggest
from parseval_tui.gate.measurements import SPECIAL, is_special, scale_of
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.model import NO_STRATUM, Item
from parseval_tui.scoreboard.ledger import Where, where_of
from parseval_tui.scoreboard.metrics import FIELD_METRICS, dataset_metric_names
from parseval_tui.tasks.task import FieldSpec, Rubric

_Place = tuple[str | int, ...]
"""The path of a table in gates.toml."""

_GUARDING = {
    "values": {"exact", "f1", "recall"},
    "rows": {"exact", "row_f1", "exact_row"},
    "page": {"score"},
    "assertions": {"score", "exact"},
}
"""The metrics that notice a missing value. Precision, for one, is perfect when little is said."""


def scope_of(clause: Clause, gated: Where) -> Where:
    """The items that a clause can be about. Pins count in every split."""
    return () if clause.metric == "pinned" else gated


def with_clauses_spelled_out(config: Config, rubric: Rubric) -> Config:
    """A clause on a pattern becomes one on each matching field that is not noise."""
    clauses = []
    for number, clause in enumerate(config.gate.require):
        pattern = clause.field or ""
        if "*" not in pattern or pattern in rubric.fields:
            clauses.append(clause)
            continue
        found = fields_matching(pattern, sorted(rubric.fields))
        found = [name for name in found if not rubric.is_hidden(name)]
        names = [name for name in found if rubric.fields[name].tier != "noise"]
        if not names:
            cause = f'the pattern "{pattern}" matches {"only noise" if found else "no field"}'
            remedy = "Name the field itself." if found else suggest(pattern, rubric.fields)
            raise config.error(cause, remedy, "gate", "require", number, "field")
        clauses += [replace(clause, field=name, pattern=pattern, number=number) for name in names]
    return replace(config, gate=replace(config.gate, require=tuple(clauses)))


def places_of(clauses: Iterable[Clause]) -> list[int]:
    """Of each clause that was spelled out, its place in gates.toml."""
    places: list[int] = []
    for clause in clauses:
        following = places[-1] + 1 if places else 0
        places.append(following if clause.number is None else clause.number)
    return places


def implied_clauses(rubric: Rubric, written: Sequence[Clause]) -> list[Clause]:
    """`exact ≥ 1` for each gate-tier field that no written clause guards."""
    return [
        Clause(field=name, metric="exact", min=1.0)
        for name, spec in rubric.fields.items()
        if spec.tier == "gate" and not any(_guards(clause, spec) for clause in written)
    ]


def clauses_in_force(rubric: Rubric, written: Sequence[Clause]) -> list[Clause]:
    """The written ones with their defaults, then the implied ones."""
    return [*map(_with_defaults, written), *implied_clauses(rubric, written)]


def _with_defaults(clause: Clause) -> Clause:
    """A corrected score is an estimate from a sample, so it is never taken at its point value."""
    is_estimate = clause.metric == "corrected" and clause.confidence is None
    return replace(clause, confidence=0.95) if is_estimate else clause


def _guards(clause: Clause, spec: FieldSpec) -> bool:
    metric = spec.lens if clause.metric == "score" else clause.metric
    is_floor = clause.field == spec.name and clause.min is not None and not clause.where
    return is_floor and clause.pattern is None and metric in _GUARDING[spec.family]


def check_clauses(
    config: Config, rubric: Rubric, items: Sequence[Item], awaited: Collection[str] = ()
) -> None:
    """Raise on a clause or stratum key that names something unknown or cannot be met.

    `awaited` are the meta keys that a run has yet to fill in.
    """
    keys = {key for item in items for key in item.meta}.union(awaited)
    for key in config.dataset.strata:
        check_meta_key(config, key, keys, "dataset", "strata")
    for number, clause in zip(places_of(config.gate.require), config.gate.require, strict=True):
        place = ("gate", "require", number)
        _check_metric(config, rubric, clause, place)
        if clause.metric == NET_BROKEN:
            _check_net_broken(config, clause, place)
        else:
            _check_lines(config, rubric, clause, place)
        _check_baseline(config, rubric, clause, place)
        if clause.each is not None:
            check_meta_key(config, clause.each, keys, *place, "each")
        for key, labels in where_of(clause.where):
            check_meta_key(config, key, keys, *place, "where")
            known = {label for item in items for label in item.strata(key)}
            for label in sorted(labels - known) if key not in awaited else ():
                cause = f'no item has {key} = "{label}"'
                raise config.error(cause, suggest(label, known - {NO_STRATUM}), *place, "where")


def check_meta_key(config: Config, key: str, keys: set[str], *place: str | int) -> None:
    if key not in keys:
        remedy = suggest(key, keys) if keys else 'Give the items a "meta", or set [dataset] meta.'
        raise config.error(f'no item\'s meta has the key "{key}"', remedy, *place)


def _check_metric(config: Config, rubric: Rubric, clause: Clause, place: _Place) -> None:
    if clause.field is None and clause.metric == NET_BROKEN:
        remedy = 'Name one, or write field = "*" for each of them.'
        raise config.error(f"{NET_BROKEN} needs a field", remedy, *place, "metric")
    if clause.field is None:
        special = [name for name in SPECIAL if name != "corrected" or rubric.task.is_judged]
        known, subject = [*dataset_metric_names(rubric), *special], "a clause with no field"
    elif clause.field in rubric.fields:
        known = ["score", *FIELD_METRICS[rubric.fields[clause.field].family], NET_BROKEN]
        subject = f'"{clause.field}"'
    else:
        remedy = suggest(clause.field, rubric.fields)
        raise config.error(f'there is no field "{clause.field}"', remedy, *place, "field")
    if clause.metric not in known:
        cause = f'{subject} has no metric "{clause.metric}"'
        raise config.error(cause, suggest(clause.metric, known), *place, "metric")


def _check_lines(config: Config, rubric: Rubric, clause: Clause, place: _Place) -> None:
    if clause.min is None and clause.max is None and clause.max_drop is None:
        raise config.error("this clause has no line", "Give it a min, a max or both.", *place)
    if clause.min is not None and clause.max is not None and clause.min > clause.max:
        raise config.error("min is above max", "No value could pass: swap them.", *place, "min")
    scale = scale_of(rubric, clause)
    for key, line in (("min", clause.min), ("max", clause.max), ("max_drop", clause.max_drop)):
        if line is not None and (line < 0 or (line > 1 and scale != "amount")):
            span = "is never below 0" if scale == "amount" else "runs from 0 to 1"
            remedy = f"Write {line / 100:g} for {line:g}%." if 1 < line <= 100 else "Mend the line."
            raise config.error(f"{key} = {line:g}, but {clause.metric} {span}", remedy, *place, key)
    if clause.confidence is not None and scale == "amount":
        cause = f"{clause.metric} is an amount, which has no confidence bound"
        raise config.error(cause, "Leave `confidence` out.", *place, "confidence")


def _check_net_broken(config: Config, clause: Clause, place: _Place) -> None:
    if clause.baseline is None or clause.max is None:
        remedy = 'Write, say, baseline = "old" and max = 0.01.'
        raise config.error(f"{NET_BROKEN} needs a `baseline` and a `max`", remedy, *place)
    for key in ("min", "max_drop", "confidence"):
        if getattr(clause, key) is not None:
            remedy = "Leave it out. To decide from a sample, set `risk` under [gate]."
            raise config.error(f"{NET_BROKEN} takes no `{key}`", remedy, *place, key)
    if not -1 <= clause.max < 1:
        cause = f"max = {clause.max:g}, but {NET_BROKEN} is a share from -1 to 1"
        raise config.error(cause, "Write 0.01 for 1%.", *place, "max")


def _check_baseline(config: Config, rubric: Rubric, clause: Clause, place: _Place) -> None:
    is_net = clause.metric == NET_BROKEN
    if not is_net and (clause.baseline is None) != (clause.max_drop is None):
        raise config.error("`baseline` and `max_drop` go together", "Give both.", *place)
    if clause.baseline is None:
        return
    if clause.baseline not in config.pipelines:
        remedy = suggest(clause.baseline, config.pipelines)
        raise config.error(f'there is no pipeline "{clause.baseline}"', remedy, *place, "baseline")
    if is_net:
        return
    if scale_of(rubric, clause) != "score" or is_special(clause):
        cause = f"{clause.metric} cannot be held against a baseline"
        raise config.error(cause, "Give it a min or max of its own.", *place, "max_drop")
