"""The `[fields]` tables of a first gates.toml, and the dataset keys that go with them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from parseval_tui.config.schema import DatasetSettings, FieldRule
from parseval_tui.datasets.entries import folded
from parseval_tui.model import Dataset
from parseval_tui.setup.field_types import Observed, infer_rule, observe
from parseval_tui.setup.find_outputs import FoundOutputs, sampled
from parseval_tui.setup.glimpse import names_documents
from parseval_tui.setup.locales import guess_locale, spelling_of
from parseval_tui.tasks.fields.records import records_around
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.locales import conventions
from parseval_tui.wording import some_of

_FEW_FIELDS = 40
"""Up to this many, every field gets a table, ready for a tier. Above, only those that need one."""
PLAIN = frozenset(
    {"n/a", "n.a.", "null", "not found", "not available", "not applicable", "not provided"}
    | {"not specified", "not stated", "not present"}
)
"""These mean absence wherever they stand."""

_DOUBTFUL = frozenset({"na", "none", "nil", "unknown", "-", "--", "–", "—"})
"""These do only among numbers and dates: as a text, NA may be Namibia."""


def infer_fields(
    settings: DatasetSettings,
    dataset: Dataset,
    outputs: Sequence[FoundOutputs],
    from_schema: Mapping[str, FieldRule],
    notes: list[str],
) -> tuple[DatasetSettings, dict[str, FieldRule]]:
    gold = observe(item.gold for item in dataset.items)
    given = observe(output.value for output in sampled(outputs) if output.value)
    texts = {name: seen.texts + given.get(name, Observed()).texts for name, seen in gold.items()}
    nulls = _spellings((text for some in texts.values() for text in some), PLAIN)
    rules = {}
    for name, seen in gold.items():
        rule = None if _under_mixed_shape(name, gold) else _rule(name, seen, from_schema.get(name))
        if rule:
            is_parsed = rule.type in TYPES and TYPES[rule.type].read
            own = _spellings(texts[name], _DOUBTFUL) if is_parsed else ()
            rules[name] = replace(rule, null_values=(*nulls, *own)) if own else rule
    # An output repeats its document's name without reading it, which would be a point for nothing.
    for name in rules:
        if "." not in name and names_documents(name, gold[name].values):
            rules[name] = replace(rules[name], tier="noise")
    settings = _with_locale(replace(settings, null_values=nulls), dataset, gold, rules, notes)
    notes += _described(rules, nulls)
    if given and (missed := _never_given(gold, given, rules)):
        notes.append(
            f"No output has {some_of(missed)}, which counts against it. If that is not to be "
            'extracted, give it tier = "noise"; if it has another name, use `rename`.'
        )
    if len(rules) > _FEW_FIELDS:
        rules = {name: rule for name, rule in rules.items() if _is_needed(rule, gold[name])}
    # `export gold` and `apply` write an unlabelled item so. As nulls, it would reward silence.
    if empty := next((item.id for item in dataset.items if not item.gold), None):
        settings = replace(settings, absent="unlabelled")
        notes.append(
            f"A key that an item's gold lacks counts as unlabelled, since {empty} has no gold. "
            'If the document has no such value, set absent = "null".'
        )
    elif lacking := _first_lacking(dataset, rules):
        settings = replace(settings, absent="null")
        notes.append(f"A key that an item's gold lacks counts as null: {lacking}.")
    return settings, rules


def _never_given(
    gold: Mapping[str, Observed], given: Mapping[str, Observed], rules: Mapping[str, FieldRule]
) -> list[str]:
    """The top-level keys that have values in the gold, and that no output so much as mentions."""
    mentioned = {name.partition(".")[0] for name in given}
    noise = {name for name, rule in rules.items() if rule.tier == "noise"}
    filled = dict.fromkeys(name.partition(".")[0] for name, seen in gold.items() if seen.shapes)
    return [name for name in filled if name not in mentioned | noise]


def _under_mixed_shape(name: str, gold: Mapping[str, Observed]) -> bool:
    return any(parent in gold and gold[parent].shapes > 1 for parent in records_around(name))


def _rule(name: str, seen: Observed, declared: FieldRule | None) -> FieldRule | None:
    """A schema's word wins on single values, but its `string` covers dates and amounts too."""
    rule = infer_rule(name, seen, PLAIN | _DOUBTFUL)
    if rule and rule.type is None and declared is None:
        return infer_rule(name, seen, PLAIN)
    if rule is None or declared is None:
        return rule
    if rule.type is None or (seen.values and declared.type in ("date", "bool", "id")):
        return declared
    if seen.values and declared.type in ("number", "money") and rule.type in ("text", "id"):
        return declared
    return rule


def _with_locale(
    settings: DatasetSettings,
    dataset: Dataset,
    gold: Mapping[str, Observed],
    rules: dict[str, FieldRule],
    notes: list[str],
) -> DatasetSettings:
    locales = {str(item.meta.get("locale")) for item in dataset.items}
    if "None" not in locales and all(map(conventions, locales)):
        notes.append("Locale: each item's own, from its meta.")
        return replace(settings, locale_key="locale")
    spelled = {name: spelling_of(rule, gold[name].texts) for name, rule in rules.items()}
    guess = guess_locale({name: spelling for name, spelling in spelled.items() if spelling})
    for name, locale in guess.by_field.items():
        rules[name] = replace(rules[name], locale=locale)
    notes += guess.notes[:8]
    return replace(settings, locale=guess.dataset)


def _is_needed(rule: FieldRule, seen: Observed) -> bool:
    """Whether it says more than the gold's JSON types do by themselves."""
    has_both_shapes = (seen.values and seen.entries) or (seen.is_record and seen.tables)
    if has_both_shapes or rule != FieldRule(type=rule.type):
        return True
    if rule.type in ("number", "bool"):
        return not all(isinstance(value, int | Decimal) for value in seen.values)
    return rule.type in TYPES and rule.type != "text"


def _first_lacking(dataset: Dataset, rules: Mapping[str, FieldRule]) -> str | None:
    declared = {name.partition(".")[0] for name in rules}
    for item in dataset.items:
        if lacking := declared - {key.partition(".")[0] for key in item.gold}:
            return f"{item.id} has no {min(lacking)}"
    return None


def _described(rules: Mapping[str, FieldRule], nulls: Sequence[str]) -> list[str]:
    typed = {name: rule.type for name, rule in rules.items() if rule.type}
    if len(typed) <= 12:
        types = [f"{name} ({kind})" for name, kind in typed.items()]
    else:
        types = [f"{count} {kind}" for kind, count in Counter(typed.values()).most_common()]
    keys = [f"{name} by {rule.key_columns[0]}" for name, rule in rules.items() if rule.key_columns]
    lists = [name for name, kind in typed.items() if kind == "list"]
    doubtful = {value for rule in rules.values() for value in rule.null_values or ()} - {*nulls}
    lines = {
        "Fields": types,
        "Rows are paired": keys,
        'Order counts, unless you set order = "set"': [some_of(lists)] if lists else [],
        "Noise, as it names the document": [n for n, rule in rules.items() if rule.tier == "noise"],
        "Read as absent": nulls,
        "Read as absent among numbers and dates": sorted(doubtful),
    }
    return [f"{title}: {', '.join(parts)}." for title, parts in lines.items() if parts]


def _spellings(texts: Iterable[str], among: frozenset[str]) -> tuple[str, ...]:
    """One spelling of each that occurs."""
    found: dict[str, str] = {}
    for text in dict.fromkeys(texts):
        if len(text) < 30 and folded(text) in among:
            found.setdefault(folded(text), text.strip())
    return tuple(sorted(found.values()))
