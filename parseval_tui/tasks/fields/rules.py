"""How a field's rule is inherited, and the rules that cannot be followed."""

from dataclasses import replace

from parseval_tui.config.schema import Config, FieldRule
from parseval_tui.errors import ConfigError, InputError, suggest
from parseval_tui.model import NO_STRATUM, Dataset, Item, stratum_label
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.types import type_choices
from parseval_tui.tasks.fields.types.locales import conventions, known_locales
from parseval_tui.tasks.fields.types.texts import normalise


def inherit(outer: FieldRule, own: FieldRule | None) -> FieldRule:
    """The rule of a record or table, with a nested field's own keys laid over it."""
    settings = {name: getattr(own, name) for name in own.given} if own else {}
    bare = replace(outer, type=None, entries=None, key_columns=(), compare=None)
    return replace(bare, compare_source=own.compare_source if own else b"", **settings)


def check_types(config: Config) -> None:
    for key, choices in type_choices().items():
        for name, rule in {**config.fields, **config.patterns}.items():
            if (given := getattr(rule, key)) not in (None, *choices):
                cause = f'fields.{name}.{key} cannot be "{given}"'
                raise config.error(cause, suggest(given, choices), "fields", name, key)


def check_rule(config: Config, field: Field, *, noise_around: bool) -> None:
    rule, where = field.rule, ("fields", field.name)
    if noise_around and rule.tier == "gate":
        cause = f'"{field.name}" is gate-tier, but the columns of a noise field are noise'
        raise config.error(cause, f'Give "{field.parent}" another tier.', *where, "tier")
    if rule.lens == "row_f1" and field.shape != "rows":
        cause = f'"{field.name}" has no rows, so no row_f1'
        raise config.error(cause, 'Use lens = "f1".', *where, "lens")
    if rule.compare and field.shape == "rows":
        raise misplaced_compare(config, field.name)
    for column in rule.key_columns:
        columns = field.table.columns if field.table else {}
        if column not in columns and (columns or field.shape != "rows"):
            cause = f'the key "{column}" is not a column of "{field.name}"'
            raise config.error(cause, suggest(column, columns), *where, "key")
    owners: dict[str, int] = {}
    for group, same in enumerate(rule.aliases):
        if len(same) < 2:
            cause = f'a group of aliases of "{field.name}" has nothing to be the same as'
            remedy = 'Put the values of one meaning in one list: [["US", "USA"], ["UK", "GB"]].'
            raise config.error(cause, remedy, *where, "aliases")
        for value in same:
            plain = normalise(value, rule.ignore_case, rule.ignore_punctuation, rule.ignore_spacing)
            if owners.setdefault(plain, group) != group:
                cause = f'"{value}" is in two groups of aliases'
                raise config.error(cause, "Join the groups.", *where, "aliases")


def misplaced_compare(config: Config, name: str) -> ConfigError:
    cause = f'"{name}" is a record or a table, and `compare` is for the values inside one'
    return config.error(cause, f'Put it under [fields."{name}.NAME"].', "fields", name, "compare")


def item_locale(config: Config, item: Item) -> str | None:
    key = config.dataset.locale_key
    label = stratum_label(item.meta.get(key)) if key else NO_STRATUM
    return config.dataset.locale if label == NO_STRATUM else label


def check_locales(config: Config, dataset: Dataset) -> None:
    rules = {**config.fields, **config.patterns}
    places = {("fields", name, "locale"): rule.locale for name, rule in rules.items()}
    for where, locale in [(("dataset", "locale"), config.dataset.locale), *places.items()]:
        if locale is not None and conventions(locale) is None:
            remedy = suggest(locale, known_locales())
            raise config.error(f'unknown locale "{locale}"', remedy, *where)
    key = config.dataset.locale_key
    if key is None:
        return
    if not any(key in item.meta for item in dataset.items):
        remedy = suggest(key, {name for item in dataset.items for name in item.meta})
        raise config.error(f'no item\'s meta has the key "{key}"', remedy, "dataset", "locale_key")
    for item in dataset.items:
        locale = item_locale(config, item)
        if locale is not None and conventions(locale) is None:
            cause = f'item "{item.id}" has the unknown locale "{locale}"'
            raise InputError(cause, suggest(locale, known_locales()), item.source, item.line)
