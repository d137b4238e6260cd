"""A draft as the text of gates.toml, and onto the disk without overwriting anything."""

import json
import os
from collections.abc import Mapping
from dataclasses import MISSING
from pathlib import Path
from typing import Any

import tomli_w

from parseval_tui.config.load import parse_config
from parseval_tui.config.schema import Config, GateSettings
from parseval_tui.config.tables import keys_of
from parseval_tui.errors import ConfigError
from parseval_tui.setup.draft import FirstConfig
from parseval_tui.setup.first_gate import WAIVERS
from parseval_tui.tasks.table import task_named

_OPENING = "# Written by `parseval-tui init`. Edit it freely: changing a rule costs no call."
_OTHER_PIPELINES = """\
# A pipeline can also be a program or a model, which `parseval-tui run` calls.
# To decide on it, name it under [gate].
# [pipelines.mine]
# command = ["python", "parse.py", "{file}"]
# [pipelines.flash]
# model = "gemini/gemini-3.8-flash\""""
_JUDGE = """\
# To have a model compare each page with its markdown, add:
# [judge]
# model = "gemini/gemini-3.1-pro-preview\""""
_TIERS = (
    '# Give a field that must never be wrong tier = "gate", and one that does not matter "noise".'
)


def refuse_existing(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise ConfigError("already exists", "Edit it, or pass --config NEW.toml.", path)


def write_draft(draft: FirstConfig) -> list[Path]:
    """Returns the files written."""
    path = draft.config.path
    text = "\n".join([config_text(draft.config), *(f"{each}\n" for each in draft.suggestions)])
    parse_config(text, path)
    refuse_existing(path)
    contents = {path: text, **draft.starters}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for target, content in contents.items():
            with target.open("x", encoding="utf-8") as file:
                file.write(content)
    except OSError as error:
        remedy = "Pass --config PATH in a folder that you can write to."
        raise ConfigError(f"cannot be written: {error.strerror}", remedy, path) from None
    return list(contents)


def config_text(config: Config) -> str:
    def table(settings: Any, *where: str) -> str:
        nested: Mapping[str, Any] = _keys(settings, config.folder)
        for name in reversed(where):
            nested = {name: nested}
        return tomli_w.dumps(nested).strip()

    parts = [_OPENING, table(config.dataset, "dataset")]
    parts += [table(pipeline, "pipelines", name) for name, pipeline in config.pipelines.items()]
    parts.append(_OTHER_PIPELINES)
    if config.dataset.task and task_named(config.dataset.task).is_judged:
        parts.append(_JUDGE)
    parts.append(_gate_table(config.gate))
    parts += [f"[[gate.require]]\n{table(clause)}" for clause in config.gate.require]
    if config.fields:
        parts.append(_TIERS)
    parts += [table(rule, "fields", name) for name, rule in config.fields.items()]
    return "\n\n".join(parts) + "\n"


def _gate_table(gate: GateSettings) -> str:
    lines = [tomli_w.dumps({"gate": {"pipeline": gate.pipeline}}).strip()]
    if gate.risk:
        lines.append(f"risk = {gate.risk}  # how often an answer from a sample may be wrong")
    if gate.strict:
        lines.append("strict = true  # any doubt turns SHIP into CANNOT DECIDE")
    if gate.allow:
        lines += [f"# {WAIVERS[code]}" for code in gate.allow]
        lines.append(f"allow = {json.dumps(gate.allow)}")
    return "\n".join(lines)


def _keys(settings: Any, folder: Path) -> dict[str, Any]:
    """The required keys, then those that differ from their defaults."""
    keys = {}
    known = keys_of(type(settings))
    for name in sorted(known, key=lambda name: known[name].default is not MISSING):
        if (value := getattr(settings, known[name].attribute)) != known[name].default:
            keys[name] = _spelled(value, folder) if isinstance(value, Path) else value
    return keys


def _spelled(path: Path, folder: Path) -> str:
    """Relative where the two are likely to move together, and otherwise absolute."""
    if path.is_relative_to(folder):
        return path.relative_to(folder).as_posix()
    # `..` leaves a linked folder by its real parent.
    path, folder = path.resolve(), folder.resolve()
    if path.anchor != folder.anchor or len(Path(os.path.commonpath([path, folder])).parts) < 2:
        return path.as_posix()
    return Path(os.path.relpath(path, folder)).as_posix()
