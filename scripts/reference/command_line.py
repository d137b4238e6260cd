"""docs/commands.md, from the commands' own help."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import typer.main

from parseval_tui.cli.app import app
from parseval_tui.cli.help import HELP
from scripts.reference.markup import page, table

PROGRAM = "parseval-tui"
_SHARED_OPTIONS = ("config", "pipeline")

_INTRODUCTION = """\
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


def commands_page() -> str:
    groups = [
        (heading, ", ".join(f"[`{name}`](#{name})" for name in lines))
        for heading, lines in HELP.items()
    ]
    return page(_INTRODUCTION, [table(("Group", "Commands"), groups), *_command_sections()])


def commands(command: Any = None, path: str = PROGRAM) -> dict[str, Any]:
    """Every command and group, by the words that call it."""
    command = command or typer.main.get_command(app)
    found = {path: command}
    for name, inner in getattr(command, "commands", {}).items():
        if not inner.hidden:
            found |= commands(inner, f"{path} {name}")
    return found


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
            yield table(("Argument or option", "Meaning"), (rows[one] for one in own))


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
