"""docs/config.md, from the dataclasses that gates.toml is read into."""

import dataclasses
import json
import typing
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from parseval_tui.cli.schema import ABOUT, described_keys, has_plain_default
from parseval_tui.config.load import TABLES
from parseval_tui.config.pipelines import PIPELINE_KINDS, ModelSettings
from parseval_tui.config.schema import FieldRule, RecordCheck
from parseval_tui.config.tables import Key, keys_of
from scripts.reference import markup

_INTRODUCTION = """\
# gates.toml

One file says where the gold is, where outputs come from, how values are compared and what must hold
for a release. `parseval-tui init` writes a first one from [your files](your-data.md).

```toml
[dataset]
path = "gold.jsonl"
strata = ["vendor"]

[pipelines.candidate]
outputs = "outputs/candidate.jsonl"

[fields.total]
type = "money"
tier = "gate"

[[gate.require]]     # the headline, over all fields
metric = "composed"
min = 0.90

[[gate.require]]     # and the total, for every vendor
field = "total"
metric = "exact"
each = "vendor"
min = 0.98
```

- Only `[dataset]` is required. Paths are relative to the file.
- An unknown key, field, metric or stratum is an error that names the nearest valid one.
- Where a list of texts is wanted, one text will do, except in `command`.
- Nested values and the columns of rows have dotted names: `[fields."items.price"]`.
- Changing a rule or a clause rescores the saved outputs and calls nothing.
- Editors can [complete and check](install.md#editors) the file."""

_KINDS: Mapping[object, str] = {
    Any: "value",
    str: "text",
    Path: "path",
    bool: "true or false",
    int: "whole number",
    float: "number",
    Decimal: "number",
}
_RANGES = {"low": "≥", "above": ">", "high": "≤"}


def config_page() -> str:
    return markup.page(_INTRODUCTION, _config_sections())


def _config_sections() -> Iterator[str]:
    for name in {**ABOUT, **TABLES}:
        named = name in ("pipelines", "fields", "checks")
        yield from (f"## `[{name}{'.NAME' * named}]`", ABOUT[name])
        if name == "pipelines":
            for source, kind in PIPELINE_KINDS.items():
                yield f"### With `{source}`"
                yield from _keys_tables(keys_of(kind), "pipelines.NAME")
        elif name == "checks":
            yield from _keys_tables(keys_of(RecordCheck), name)
        elif name == "keys":
            yield '```toml\n[keys]\naccept = "y"\nreject = "n ctrl+x"\n```'
        elif issubclass(table := TABLES.get(name, FieldRule), ModelSettings):
            yield from _model_tables(table, name)
        else:
            yield from _keys_tables(described_keys(table), name)


def _model_tables(table: type, name: str) -> Iterator[str]:
    shared = keys_of(ModelSettings)
    own = {key: spec for key, spec in keys_of(table).items() if key not in shared}
    yield (
        f"It takes the keys of a [model pipeline](#with-model) from `{next(iter(shared))}` to "
        f"`{next(reversed(shared))}`{', and:' if own else '.'}"
    )
    if own:
        yield from _keys_tables(own, name)


def _keys_tables(keys: Mapping[str, Key], path: str) -> Iterator[str]:
    ordered = sorted(keys, key=lambda name: keys[name].default is not dataclasses.MISSING)
    rows = [(f"`{name}`", _kind(keys[name]), _meaning(keys[name])) for name in ordered]
    yield markup.table(("Key", "Value", "Meaning"), rows)
    for name, key in keys.items():
        for entry in filter(dataclasses.is_dataclass, typing.get_args(key.annotation)):
            yield f"### `[[{path}.{name}]]`"
            yield from _keys_tables(keys_of(typing.cast(type, entry)), f"{path}.{name}")


def _meaning(key: Key) -> str:
    doc = str(key.metadata["doc"])
    if key.default is dataclasses.MISSING:
        return f"Required. {doc}"
    return f"{doc} Default: `{json.dumps(key.default)}`." if has_plain_default(key) else doc


def _kind(key: Key) -> str:
    limits = {sign: key.metadata.get(name) for name, sign in _RANGES.items()}
    given = [f"{sign} {limit}" for sign, limit in limits.items() if limit is not None]
    return f"{_named(key.annotation)} {', '.join(given)}".rstrip()


def _named(annotation: Any) -> str:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        return ", ".join(f"`{choice}`" for choice in arguments)
    if origin is tuple:
        if typing.get_origin(arguments[0]) is Literal:
            return f"list of {_named(arguments[0])}"
        return f"list of {_named(arguments[0]).partition(' of ')[0]}s"
    return _KINDS.get(annotation, "table")
