"""Finds and reads gates.toml. What depends on the dataset is checked once that is read."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from parseval_tui.config.pipelines import (
    PIPELINE_KINDS,
    CommandPipeline,
    FeatureSettings,
    JudgeSettings,
    Pipeline,
    RoutePipeline,
)
from parseval_tui.config.places import Places, TomlPath
from parseval_tui.config.schema import (
    CHECK,
    Config,
    DatasetSettings,
    FieldRule,
    GateSettings,
    Mix,
    RecordCheck,
    ReviewSettings,
    compare_target,
)
from parseval_tui.config.tables import TableReader, keys_of
from parseval_tui.errors import ConfigError, suggest
from parseval_tui.textio import read_text

FILE_NAME = "gates.toml"

_MAX_DEPTH = 100

TABLES: Mapping[str, Any] = {
    "dataset": DatasetSettings,
    "checks": Mapping[str, RecordCheck],
    "composed": Mix,
    "gate": GateSettings,
    "review": ReviewSettings,
    "judge": JudgeSettings,
    "features": FeatureSettings,
    "keys": Mapping[str, str],
}
"""The tables that stand once. `pipelines` and `fields` hold one table for each name."""


def find_config(given: Path | None = None) -> Path:
    """The given file, the gates.toml in the given folder, or the nearest one upward."""
    if given is not None:
        path = given / FILE_NAME if given.is_dir() else given
        if not path.is_file():
            raise ConfigError("does not exist", "Check the path after --config.", path)
        return path.absolute()
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / FILE_NAME).is_file():
            return folder / FILE_NAME
    raise ConfigError(
        f"there is no {FILE_NAME} in {here} or above it",
        "Write one with `parseval-tui init`, pass --config PATH, or try `parseval-tui demo`.",
    )


def load_config(path: Path) -> Config:
    return parse_config(read_text(path), path.absolute())


def parse_config(text: str, path: Path) -> Config:
    """Read the text of a gates.toml that stands, or would stand, at `path`."""
    text = re.sub(r"\r\n?", "\n", text)
    raw = _parse_toml(text, path)
    reader = TableReader(path, Places(text))
    reader.only(raw, {**TABLES, "pipelines": None, "fields": None}, ())
    if "dataset" not in raw:
        raise ConfigError("there is no [dataset]", 'Add it, with path = "gold.jsonl".', path)
    pipelines = reader.mapping(raw.get("pipelines", {}), ("pipelines",))
    fields = _fields(reader, reader.mapping(raw.get("fields", {}), ("fields",)))
    config = Config(
        path=path,
        places=reader.places,
        pipelines={name: _pipeline(reader, name, table) for name, table in pipelines.items()},
        fields={name: rule for name, rule in fields.items() if "*" not in name},
        patterns={name: rule for name, rule in fields.items() if "*" in name},
        **{name: reader.value(TABLES[name], raw[name], (name,)) for name in TABLES if name in raw},
    )
    config = _with_checks_declared(config)
    _check_gate(config)
    for name in config.pipelines:
        _check_route(config, name, ())
    return config


def _parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ConfigError("is nested too deeply", "Check its brackets.", path) from None
    except ValueError as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = int(place[1]) if place else text.rstrip("\n").count("\n") + 1
        source = text.split("\n")[line - 1]
        remedy = "Mend that line."
        if re.search("[“”‘’„]", source):
            remedy = 'Use straight quotes ("), not curly ones.'
        elif "\\" in source:
            remedy = "Write paths with / rather than \\."
        elif re.search(r"=\s*\d+,\d", source):
            remedy = "Write numbers with a decimal point."
        cause = str(error).replace(place[0], "") if place else str(error)
        raise ConfigError(f"not valid TOML: {cause}", remedy, path, line) from None


def _pipeline(reader: TableReader, name: str, raw: object) -> Pipeline:
    where = ("pipelines", name)
    table = reader.mapping(raw, where)
    kinds = [kind for kind in PIPELINE_KINDS if kind in table]
    if len(kinds) != 1:
        if not kinds:
            every_key = {key: None for kind in PIPELINE_KINDS.values() for key in keys_of(kind)}
            reader.only(table, every_key, where)
        raise reader.error(
            f'pipeline "{name}" has {" and ".join(kinds) or "no source"}',
            f"Give it exactly one of: {', '.join(PIPELINE_KINDS)}.",
            where,
        )
    pipeline: Pipeline = reader.value(PIPELINE_KINDS[kinds[0]], table, where)
    if isinstance(pipeline, CommandPipeline) and not any(pipeline.command[:1]):
        example = 'For example: ["python", "parse.py", "{file}"].'
        raise reader.error("the command is empty", example, (*where, "command"))
    return pipeline


def _fields(reader: TableReader, raw: Mapping[str, Any]) -> dict[str, FieldRule]:
    rules: dict[str, FieldRule] = {}
    keys = keys_of(FieldRule)
    for where, table in _field_tables(reader, raw, ("fields",)):
        name = ".".join(map(str, where[1:]))
        if name in rules:
            raise reader.error(f'field "{name}" is declared twice', "Keep one table.", where)
        if isinstance(aliases := table.get("aliases"), dict):
            table["aliases"] = [
                [value, *(same if isinstance(same, list) else [same])]
                for value, same in aliases.items()
            ]
        rule = reader.table(FieldRule, table, where)
        given = frozenset(keys[key].attribute for key in table)
        source = _compare_source(reader, rule.compare, (*where, "compare"))
        rules[name] = replace(rule, given=given, compare_source=source)
    return rules


def _compare_source(reader: TableReader, compare: str | None, where: TomlPath) -> bytes:
    if compare is None:
        return b""
    file, function = compare_target(compare, reader.path.parent)
    if file.suffix != ".py" or not function.isidentifier() or "\0" in compare:
        remedy = 'Write it as "rules.py:same_weight".'
        raise reader.error(f'"{compare}" names no Python file and function', remedy, where)
    try:
        return file.read_bytes()
    except OSError as error:
        remedy = f"Check the path, which is relative to {reader.path.name}."
        raise reader.error(f"{file} cannot be read: {error.strerror}", remedy, where) from None


def _field_tables(
    reader: TableReader, raw: Mapping[str, Any], parent: TomlPath
) -> Iterator[tuple[TomlPath, dict[str, Any]]]:
    """Each field's own keys. `[fields.a.b]` means the same as `[fields."a.b"]`."""
    for name, entry in raw.items():
        where = (*parent, name)
        if len(where) > _MAX_DEPTH:
            raise reader.error("a field is nested too deeply", "Check its name.", where)
        table = reader.mapping(entry, where)
        nested = {k: v for k, v in table.items() if isinstance(v, dict) and k != "aliases"}
        own = {k: v for k, v in table.items() if k not in nested}
        if own or not nested:
            yield where, own
        yield from _field_tables(reader, nested, where)


def _with_checks_declared(config: Config) -> Config:
    """`[fields."check:NAME"]` is the rule's, and no field that gold or a prompt should have."""
    fields, checks = dict(config.fields), dict(config.checks)
    for name, check in config.checks.items():
        if rule := fields.pop(CHECK + name, None):
            for key in sorted(rule.given - {"tier", "feared"}):
                cause, remedy = f'"{key}" means nothing for a check', "It takes tier and feared."
                raise config.error(cause, remedy, "fields", CHECK + name, key)
            checks[name] = replace(check, **{key: getattr(rule, key) for key in rule.given})
    return replace(config, fields=fields, checks=checks)


def _check_gate(config: Config) -> None:
    name = config.gate.pipeline
    if name is not None and name not in config.pipelines:
        remedy = suggest(name, config.pipelines)
        raise config.error(f'there is no pipeline "{name}"', remedy, "gate", "pipeline")
    if not config.composed.exact + config.composed.partial + config.composed.f1:
        raise config.error("[composed] is all zeros", "Give one part a share.", "composed")


def _check_route(config: Config, name: str, through: tuple[str, ...]) -> None:
    pipeline = config.pipelines[name]
    if not isinstance(pipeline, RoutePipeline):
        return
    where = ("pipelines", name, "route")
    if name in through:
        circle = " → ".join((*through, name))
        raise config.error(f"routes form a circle: {circle}", "Break the circle.", *where)
    if not pipeline.route:
        raise config.error("the route is empty", 'Add a branch: {use = "NAME"}.', *where)
    for branch in pipeline.route:
        if branch.use not in config.pipelines:
            remedy = suggest(branch.use, config.pipelines)
            raise config.error(f'there is no pipeline "{branch.use}"', remedy, *where)
        _check_route(config, branch.use, (*through, name))
