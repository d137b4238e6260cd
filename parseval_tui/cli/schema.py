"""`parseval-tui schema`: gates.toml as a JSON Schema, from which editors complete and check it."""

import dataclasses
import typing
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeAlias

from parseval_tui.cli.streams import print_json
from parseval_tui.config.load import FILE_NAME, TABLES
from parseval_tui.config.pipelines import PIPELINE_KINDS
from parseval_tui.config.schema import DatasetSettings, FieldRule
from parseval_tui.config.tables import Key, keys_of
from parseval_tui.tasks.fields.types import type_choices
from parseval_tui.tasks.table import TASKS

Schema: TypeAlias = dict[str, Any]

ABOUT: Mapping[str, str] = {
    "dataset": "The gold, the documents and how to read them.",
    "pipelines": "Where outputs come from: a table for each pipeline, with exactly one source.",
    "fields": "How values are compared and how much each matters: a table for each field.",
    "checks": "Rules that every record must keep, with or without gold: a table for each.",
    "composed": "The mix of the `composed` headline.",
    "gate": "What must hold for a pipeline to ship.",
    "review": "People's verdicts, and which outputs may go unseen.",
    "judge": "The model that compares each page with its markdown, where there is no gold.",
    "features": "The model that describes each page, for strata and routes.",
    "keys": "The console's keys, by action. Put spaces between several.",
}
"""Every table of gates.toml, in the order of the reference."""

_TEXT: Schema = {"type": ["string", "integer"]}
_SCALARS: Mapping[object, Schema] = {
    Any: {},
    str: _TEXT,
    Path: {"type": "string", "minLength": 1},
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    Decimal: {"type": "number"},
}
_RANGES = {"low": "minimum", "above": "exclusiveMinimum", "high": "maximum"}
_FIELD: Schema = {"$ref": "#/definitions/field"}


def config_schema() -> Schema:
    """Draft 7, the newest that the common TOML language servers read."""
    tables = {name: _value(annotation) for name, annotation in TABLES.items()}
    tables["pipelines"] = _by_name({"oneOf": [_table(kind) for kind in PIPELINE_KINDS.values()]})
    tables["fields"] = _by_name(_FIELD)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": FILE_NAME,
        "type": "object",
        "properties": {name: {"description": ABOUT[name], **tables[name]} for name in tables},
        "required": ["dataset"],
        "additionalProperties": False,
        "definitions": {"field": _field()},
    }


def has_plain_default(key: Key) -> bool:
    """Not required, and not empty: any other default is explained in the key's own words."""
    return key.default is not dataclasses.MISSING and key.default not in (None, "", (), {})


def described_keys(table: type) -> dict[str, Key]:
    """With the names of the tasks and field types, which the config package does not know."""
    keys = keys_of(table)
    for name, choices in type_choices().items() if table is FieldRule else ():
        keys[name] = dataclasses.replace(keys[name], annotation=Literal[choices])
    if table is DatasetSettings:
        keys["task"] = dataclasses.replace(keys["task"], annotation=Literal[tuple(TASKS)])
    return keys


def _field() -> Schema:
    """A table inside a field's table is a nested field, whatever its name."""
    table = _table(FieldRule)
    for name, schema in table["properties"].items():
        notes = {note: schema.pop(note) for note in ("description", "default") if note in schema}
        other = _by_name(_value(tuple[str, ...])) if name == "aliases" else _FIELD
        table["properties"][name] = {**notes, "anyOf": [schema, other]}
    return {**table, "additionalProperties": _FIELD}


def _table(kind: type) -> Schema:
    keys = described_keys(kind)
    table = {"type": "object", "properties": {name: _key(name, keys[name]) for name in keys}}
    required = [name for name, key in keys.items() if key.default is dataclasses.MISSING]
    return {**table, **({"required": required} if required else {}), "additionalProperties": False}


def _key(name: str, key: Key) -> Schema:
    is_command = name == "command"  # The one list for which a lone text cannot stand.
    value = {"type": "array", "items": _TEXT, "minItems": 1} if is_command else None
    schema = {"description": key.metadata["doc"], **(value or _value(key.annotation))}
    for ours, theirs in _RANGES.items():
        if key.metadata.get(ours) is not None:
            schema[theirs] = key.metadata[ours]
    return {**schema, "default": key.default} if has_plain_default(key) else schema


def _value(annotation: Any) -> Schema:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin is tuple:
        kinds = ["array", "string"] if arguments[0] is str else "array"
        return {"type": kinds, "items": _value(arguments[0])}
    if origin is Mapping:
        return _by_name(_value(arguments[1]))
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return _table(annotation)
    return _SCALARS[annotation]


def _by_name(entry: Schema) -> Schema:
    return {"type": "object", "additionalProperties": entry}


def schema() -> None:
    """Print the JSON Schema of gates.toml, from which an editor completes and checks it."""
    print_json(config_schema())
