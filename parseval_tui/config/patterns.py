"""Patterns: a `*` in a field's name stands for any characters."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from parseval_tui.config.schema import Config, FieldRule
from parseval_tui.config.wildcards import matching
from parseval_tui.errors import suggest

_OF_VALUES = frozenset({"type", "entries", "key_columns", "compare"})
"""The keys that a record neither has nor hands down."""


def with_patterns_applied(
    config: Config, names: Collection[str], records: Collection[str] = ()
) -> Config:
    """With a rule under its own name for each of the fields and records that a pattern matches."""
    if not config.patterns:
        return config
    # A field may well be called `Price*`, and then that is its real name.
    real = {n: rule for n, rule in config.patterns.items() if n in names or n in records}
    patterns = {n: rule for n, rule in config.patterns.items() if n not in real}
    config = replace(config, fields={**config.fields, **real}, patterns=patterns)
    rules = {
        name: rule_of(config, name, is_record=name not in names) for name in (*records, *names)
    }
    found = {name: rule for name, rule in rules.items() if rule is not None}
    return replace(config, fields={**config.fields, **found})


def rule_of(config: Config, name: str, *, is_record: bool = False) -> FieldRule | None:
    """Key by key, its real name wins over a pattern, and a longer pattern over a shorter."""
    rule = None
    for pattern in matching(config.patterns, name):
        beaten = _set_around(config, pattern, name) | (_OF_VALUES if is_record else set())
        rule = _laid_over(rule, config.patterns[pattern], config.patterns[pattern].given - beaten)
    own = config.fields.get(name)
    return _laid_over(rule, own, own.given) if own else rule


def _set_around(config: Config, pattern: str, name: str) -> set[str]:
    """The keys in which a record or table beats this pattern, for the fields inside it too."""
    around = (name[:at] for at, character in enumerate(name) if character == ".")
    rules = (config.fields[n] for n in around if n in config.fields and matching([pattern], n))
    return {key for rule in rules for key in rule.given} - _OF_VALUES


def _laid_over(under: FieldRule | None, over: FieldRule, keys: frozenset[str]) -> FieldRule:
    under = under or FieldRule()
    source = (over if "compare" in keys else under).compare_source
    settings = {key: getattr(over, key) for key in keys}
    return replace(under, given=under.given | keys, compare_source=source, **settings)


def fields_matching(pattern: str, names: Iterable[str]) -> list[str]:
    """A real name stands for itself alone, even if it holds a `*`."""
    found = [name for name in names if matching([pattern], name)]
    return [pattern] if pattern in found else found


def check_patterns(config: Config, names: Collection[str]) -> None:
    records = {name[:at] for name in names for at, each in enumerate(name) if each == "."}
    for pattern in config.patterns:
        if not fields_matching(pattern, (*names, *records)):
            cause = f'the pattern "{pattern}" matches no field'
            raise config.error(cause, suggest(pattern, names), "fields", pattern)
