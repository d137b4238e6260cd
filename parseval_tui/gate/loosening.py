"""What in gates.toml has become easier to pass than it was."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict

from parseval_tui.config.schema import Config, FieldRule
from parseval_tui.config.tables import keys_of
from parseval_tui.config.wildcards import matching
from parseval_tui.jsonio import Json, digest, dumps, loads

Table = Mapping[str, Json]

_OF_DATASET = ("absent", "locale", "locale_key", "null_values", "scoring", "assertion_rules")
_SUBJECT = ("field", "metric", "each", "where", "baseline")
_LINES = ("min", "max", "max_drop", "min_items", "confidence")
_TIERS = ("noise", "credit", "gate")


def _is_raised(old: Json, new: Json) -> bool:
    return bool((new or 0) >= (old or 0))


def _is_lowered(old: Json, new: Json) -> bool:
    return old is None or (new is not None and bool(new <= old))


def _is_cut(old: Json, new: Json) -> bool:
    return all(entry in (old or ()) for entry in new or ())


_NO_KINDER: Mapping[str, Callable[[Json, Json], bool]] = {
    **dict.fromkeys(("min", "min_items", "confidence", "threshold", "strict"), _is_raised),
    **dict.fromkeys(("max", "max_drop"), _is_lowered),
    "risk": lambda old, new: _is_raised(new, old),
    **dict.fromkeys(("aliases", "allow"), _is_cut),
    **dict.fromkeys(
        ("ignore_case", "ignore_punctuation", "ignore_spacing"), lambda _, new: not new
    ),
    "tolerance": lambda old, new: _is_raised(new, old),
    "tier": lambda old, new: _TIERS.index(new) > _TIERS.index(old),
    "match": lambda _, new: new == "exact",
    "order": lambda _, new: new == "sequence",
    "currency": lambda _, new: new == "required",
    **dict.fromkeys(("scoring", "assertion_rules"), lambda _, new: new == "strict"),
    "absent": lambda _, new: new == "error",
    **dict.fromkeys(("feared", "pattern", "number"), lambda _, __: True),
}
"""By key, whether a change is sure not to help. Any other key's change might, so it is told."""


def terms_of(config: Config) -> str:
    """As JSON, the parts of gates.toml that a decision rests on. None of them holds a secret."""
    gate = asdict(config.gate)
    tables = {
        "[dataset]": {name: getattr(config.dataset, name) for name in _OF_DATASET},
        "[composed]": asdict(config.composed),
        "[gate]": {name: gate[name] for name in ("split", "strict", "allow", "risk")},
        "[review]": {"max_error": config.review.max_error},
    }
    fields = {name: _given(rule) for name, rule in {**config.fields, **config.patterns}.items()}
    return dumps({"tables": tables, "fields": fields, "clauses": gate["require"]})


def loosened(before: str, now: str) -> Iterator[str]:
    """A sentence for each change between two `terms_of` that may make a SHIP easier."""
    old, new = loads(before), loads(now)
    for clause in old["clauses"]:
        yield from _clause_change(clause, new["clauses"])
    for name, table in old["tables"].items():
        if kinder := _kinder(table, new["tables"].get(name, {})):
            yield f"{name}: {kinder}."
    defaults = loads(dumps({name: key.default for name, key in keys_of(FieldRule).items()}))
    for name in {**old["fields"], **new["fields"]}:
        was, is_now = ({**defaults, **_keys_for(name, each["fields"])} for each in (old, new))
        if kinder := _kinder(was, is_now):
            yield f"The rule of {name}: {kinder}."


def _keys_for(name: str, rules: Mapping[str, Table]) -> Table:
    """What a field's own table says, over what patterns say."""
    layers = [*matching(rules, name), name]
    return {key: value for layer in layers for key, value in rules.get(layer, {}).items()}


def _given(rule: FieldRule) -> Table:
    keys = keys_of(FieldRule).items()
    given = {
        name: getattr(rule, key.attribute) for name, key in keys if key.attribute in rule.given
    }
    if rule.compare:
        given["compare"] = f"{rule.compare} (file {digest(rule.compare_source)[:8]})"
    return given


def _clause_change(old: Table, clauses: list[Table]) -> Iterator[str]:
    alike = [new for new in clauses if all(new[key] == old[key] for key in _SUBJECT)]
    subject = " ".join(filter(None, (old["field"], old["metric"])))
    subject += "".join(f", {key} = {dumps(value)}" for key, value in old["where"].items())
    subject += f", each {old['each']}" if old["each"] else ""
    changes = [_kinder(old, new) for new in alike]
    if not alike:
        lines = ", ".join(f"{key} = {old[key]}" for key in _LINES if old[key] is not None)
        yield f"The clause on {subject} ({lines}) was removed."
    elif all(changes):
        yield f"The clause on {subject} was loosened: {min(changes, key=len)}."


def _kinder(old: Table, new: Table) -> str:
    return ", ".join(
        f"{key} went from {_shown(old[key])} to {_shown(new[key])}"
        for key in old
        if key in new and old[key] != new[key]
        if not (key in _NO_KINDER and _NO_KINDER[key](old[key], new[key]))
    )


def _shown(value: Json) -> str:
    return "none" if value in (None, []) else dumps(value)
