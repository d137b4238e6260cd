"""Writes the pages of docs/ that are made from the code: `python -m scripts.reference`."""

import dataclasses
import inspect
import json
import re
import typing
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

import typer.main

from parseval_tui.cli.app import app
from parseval_tui.cli.schema import ABOUT, config_schema, described_keys, has_plain_default
from parseval_tui.config.load import TABLES
from parseval_tui.config.pipelines import PIPELINE_KINDS, ModelSettings
from parseval_tui.config.schema import FieldRule, RecordCheck
from parseval_tui.config.tables import Key, keys_of

DOCS = Path(__file__).resolve().parents[1] / "docs"
PROGRAM = "parseval-tui"

_GENERATED = "<!-- Written by `python -m scripts.reference`. Edit that, or the code it reads. -->"
_SHARED_OPTIONS = ("config", "pipeline")

_COMMANDS_INTRODUCTION = """\
# Commands

Results go to stdout; progress and errors go to stderr. An error is one message with its place,
cause and remedy.

| Exit code | Meaning |
|---|---|
| 0 | Success. From `gate`: SHIP. |
| 1 | NO-SHIP. |
| 2 | CANNOT DECIDE, bad input, an interruption or a crash. |

Where a usage line shows them, `--config PATH` names a gates.toml or its folder (default: the
nearest one upward), and `--pipeline NAME` a pipeline (default: the gate's).

| Variable | Sets |
|---|---|
| `PARSEVAL_STORE` | The store's folder. Default: `.parseval` beside gates.toml. |
| `PARSEVAL_AUTHOR` | The name on your verdicts. |
| `PARSEVAL_GRAPHICS` | The terminal's graphics: `kitty`, `iterm2`, `sixel` or `none`. |
| `PARSEVAL_OCR_LANGUAGE` | Tesseract's language. Default: `eng`. |
| `PARSEVAL_DEBUG` | Any value adds a traceback to errors. |
| `NO_COLOR` | Any value turns colour off. |"""

_CONFIG_INTRODUCTION = """\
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


def pages() -> dict[str, str]:
    return {
        "commands.md": _page(_COMMANDS_INTRODUCTION, _command_sections()),
        "config.md": _page(_CONFIG_INTRODUCTION, _config_sections()),
        "gates.schema.json": json.dumps(config_schema(), indent=2, ensure_ascii=False) + "\n",
    }


def commands(command: Any = None, path: str = PROGRAM) -> dict[str, Any]:
    """Every command and group, by the words that call it."""
    command = command or typer.main.get_command(app)
    found = {path: command}
    for name, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            found |= commands(inner, f"{path} {name}")
    return found


def _page(introduction: str, sections: Iterable[str]) -> str:
    return "\n\n".join([_GENERATED, introduction, *sections]) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in (header, *rows))
    head, *body = (f"| {line} |" for line in lines)
    return "\n".join([head, "|---" * len(header) + "|", *body])


def _command_sections() -> Iterator[str]:
    for path, command in commands().items():
        level = "#" * max(2, len(path.split()))
        yield f"{level} {path.removeprefix(f'{PROGRAM} ')}"
        if command.help:
            yield inspect.cleandoc(command.help)
        context = typer.Context(command)
        parameters = [parameter for parameter in command.params if not parameter.hidden]
        rows = {parameter: _parameter_row(parameter, context) for parameter in parameters}
        own = [
            one for one in parameters if one.name not in _SHARED_OPTIONS or path.endswith("init")
        ]
        usage = [_usage(parameter) for parameter in parameters if not _is_option(parameter)]
        usage += ["[OPTIONS]"] * any(map(_is_option, own))
        usage += [f"[{rows[one][0].strip('`')}]" for one in parameters if one not in own]
        usage += ["[COMMAND]"] * hasattr(command, "commands")
        yield f"```text\n{' '.join([path, *usage])}\n```"
        if own:
            yield _table(("Argument or option", "Meaning"), (rows[one] for one in own))


def _is_option(parameter: Any) -> bool:
    return bool(parameter.opts[0].startswith("-"))


def _usage(argument: Any) -> str:
    name = str(argument.metavar or argument.name).upper().strip("[].")
    return (name if argument.required else f"[{name}]") + "..." * bool(argument.nargs == -1)


def _parameter_row(parameter: Any, context: typer.Context) -> tuple[str, str]:
    signature, meaning = parameter.get_help_record(context)
    name, _, kind = signature.partition(" <")
    if not _is_option(parameter):
        name = _usage(parameter).strip("[].")
    if "|" in kind:
        choices = ", ".join(f"`{choice}`" for choice in kind.rstrip(">").split("|"))
        meaning = f"One of {choices}. {meaning}"
    elif kind and _is_option(parameter):
        name += " N" if kind.startswith(("int", "float")) else " TEXT"
    meaning = re.sub(r"\[default: ([^;\]]*).*\]$", r"Default: `\1`.", meaning)
    meaning = meaning.replace("[required]", "Required." * _is_option(parameter))
    return f"`{name}`", " ".join(meaning.split())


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
    yield _table(("Key", "Value", "Meaning"), rows)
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
        return f"list of {_named(arguments[0]).partition(' of ')[0]}s"
    return _KINDS.get(annotation, "table")


if __name__ == "__main__":
    for file_name, text in pages().items():
        (DOCS / file_name).write_text(text, encoding="utf-8", newline="\n")
