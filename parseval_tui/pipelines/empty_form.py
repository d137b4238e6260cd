"""The gold's shape with none of its values, for a model to fill in."""

from dataclasses import replace

from parseval_tui.config.schema import Config, FieldRule
from parseval_tui.jsonio import Json
from parseval_tui.model import Dataset
from parseval_tui.tasks.fields.fields import Table
from parseval_tui.tasks.fields.form import build_form

_JSON_TYPES = {"number": "number", "bool": "boolean"}


def empty_form(config: Config, dataset: Dataset) -> tuple[Json, Json]:
    """The form, and its JSON Schema."""
    # Types follow the gold's JSON and not the rules, so that changing a rule costs no call.
    shapes = {
        name: FieldRule(type=rule.type if rule.type in ("list", "rows") else None)
        for name, rule in config.fields.items()
    }
    settings = replace(config.dataset, null_values=())
    record = build_form(replace(config, dataset=settings, fields=shapes), dataset).record
    schema = _schema(record)
    return _blank(schema), schema


def _schema(table: Table, prefix: str = "") -> Json:
    """Of the columns below a prefix. Sorted, as the order of the gold's lines must not matter."""
    below = [name.removeprefix(prefix) for name in table.columns if name.startswith(prefix)]
    properties = {}
    for key in sorted({name.partition(".")[0] for name in below}):
        if any(name.startswith(f"{key}.") for name in below):
            properties[key] = _schema(table, f"{prefix}{key}.")
            continue
        field = table.columns[prefix + key]
        kind = _JSON_TYPES.get(field.type, "string")
        if field.shape == "value":
            properties[key] = {"type": [kind, "null"]}
        else:
            entry = _schema(field.table) if field.table else {"type": kind}
            properties[key] = {"type": "array", "items": entry}
    return record_of(properties)


def _blank(schema: Json) -> Json:
    if schema["type"] == "object":
        return {key: _blank(inner) for key, inner in schema["properties"].items()}
    if schema["type"] == "array":
        return [_blank(schema["items"])] if schema["items"]["type"] == "object" else []
    return None


def record_of(properties: dict[str, Json]) -> Json:
    """The JSON Schema of an object, in the strict form that every provider takes."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
