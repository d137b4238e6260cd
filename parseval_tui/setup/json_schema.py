"""The fields and types that a JSON Schema describes."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from parseval_tui.config.schema import FieldRule
from parseval_tui.datasets.checked_json import UnreadableError, parse
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.setup.field_types import value_type
from parseval_tui.textio import read_text

_MOST_FIELDS = 20_000
_WRAPPERS = ("json_schema", "schema", "parameters", "input_schema")
_TYPES: Mapping[str, str] = {"boolean": "bool", "string": "text"}


def schema_rules(path: Path) -> dict[str, FieldRule]:
    """A rule for each value, list and table, by dotted name."""
    try:
        root = parse(read_text(path))
    except UnreadableError as error:
        raise InputError(str(error), "Correct it.", path, error.line) from None
    # Providers' request formats keep the schema a level or two down.
    for key in _WRAPPERS:
        if isinstance(root, dict) and "properties" not in root:
            root = root.get(key, root)
    rules: dict[str, FieldRule] = {}
    for name, rule in _rules("", root, root, frozenset()):
        rules.setdefault(name, rule)
        if len(rules) > _MOST_FIELDS:
            cause = f"the schema has more than {_MOST_FIELDS:,} fields"
            raise InputError(cause, "Pass the part of it that is scored.", path)
    if not rules:
        raise InputError("the schema has no properties", "Pass the JSON Schema of a record.", path)
    return rules


def _rules(
    name: str, node: Json, root: Json, open_refs: frozenset[str]
) -> Iterator[tuple[str, FieldRule]]:
    for form, refs in _forms(node, root, open_refs):
        if isinstance(form.get("properties"), dict):
            for key, inner in form["properties"].items():
                yield from _rules(f"{name}.{key}" if name else key, inner, root, refs)
        elif name and "items" in form:
            inside = dict(_rules(name, form["items"], root, refs))
            entry = inside.pop(name, None)
            if inside:
                yield name, FieldRule(type="rows")
                yield from inside.items()
            elif entry:
                entries = _value_type(name, next(_forms(form["items"], root, refs))[0])
                yield name, FieldRule(type="list", entries=None if entries == "text" else entries)
        elif name and (kind := _value_type(name, form)):
            yield name, FieldRule(type=kind)


def _forms(node: Json, root: Json, refs: frozenset[str]) -> Iterator[tuple[Json, frozenset[str]]]:
    """The alternatives that a node stands for. A reference into itself is not followed twice."""
    if not isinstance(node, dict):
        return
    ref = node.get("$ref")
    if isinstance(ref, str) and ref.startswith("#") and ref not in refs:
        target = root
        for part in ref.split("/")[1:]:
            key = part.replace("~1", "/").replace("~0", "~")
            target = target.get(key) if isinstance(target, dict) else None
        yield from _forms(target, root, refs | {ref})
    for key in ("allOf", "anyOf", "oneOf"):
        for option in node[key] if isinstance(node.get(key), list) else ():
            yield from _forms(option, root, refs)
    if node.get("type") != "null" and node.keys() & {"type", "properties", "items", "enum"}:
        yield node, refs


def _value_type(name: str, form: Json) -> str | None:
    kinds = form.get("type", "string" if "enum" in form else None)
    for kind in kinds if isinstance(kinds, list) else [kinds]:
        if kind in ("number", "integer"):
            return value_type(name, [0], ())
        if kind == "string" and form.get("format") in ("date", "uuid"):
            return "date" if form["format"] == "date" else "id"
        if isinstance(kind, str) and kind in _TYPES:
            return _TYPES[kind]
    return None
