"""What programs may rely on, read from the code and from commands run on the demos.

At a release, `python -m tests.public.surface > tests/public/VERSION.json` records it. A record is
never written again. To pin a new type, add it to `types.txt` first.
"""

import dataclasses
import inspect
import json
import os
import re
import tempfile
import typing
from importlib import import_module
from pathlib import Path

import typer

from parseval_tui.cli.schema import config_schema
from parseval_tui.project import Project
from parseval_tui.setup.demo import copy_demo
from scripts.reference import commands
from tests.projects import cli

HERE = Path(__file__).parent

JSON_CALLS = {
    "invoices": [
        "gate --json",
        "gate --json --pipeline nobody",
        "report --format json --no-grounding",
        "compare --json",
        "compare baseline candidate --json",
        "verdict falkenried-02 total reject --note why",
        "queue --json",
        "queue blocking --json",
        "findings --json",
        "trend --json",
        "run rules --dry-run --json",
        "run rules --limit 1 --repeats 2 --json",
        "runs --json",
        "repeats --pipeline rules --json",
        "export cells --show wrong",
        "export outputs",
        "export verdicts",
        "export gold",
        "split --json",
    ],
    "pages": ["gate --json", "report --format json"],
    "judge": ["gate --json", "report --format json", "audit --json", "export outputs"],
}
_USERS_OWN = {"gold", "output", "meta", "evidence", "unscored_keys", "a_value", "b_value"}
"""Under these keys stands the user's data, and no name of ours."""


def command_line():
    """Each command with its arguments in order, its options, and their choices and defaults."""
    for path, command in commands().items():
        yield path
        for place, parameter in enumerate(p for p in command.params if p.opts[0][0] != "-"):
            yield f"{path} argument {place}"
            yield from (f"{path} argument {place} = {c}" for c in _choices(command, parameter))
        for parameter in (p for p in command.params if p.opts[0][0] == "-"):
            yield from (f"{path} {name}" for name in (*parameter.opts, *parameter.secondary_opts))
            yield from (f"{path} {parameter.opts[0]} = {c}" for c in _choices(command, parameter))
            if isinstance(parameter.default, str | int | float):
                yield f"{path} {parameter.opts[0]} defaults to {parameter.default}"


def _choices(command, parameter):
    """As the help shows them: `<a|b>` after an option, or in the text of an argument."""
    record = " ".join(parameter.get_help_record(typer.Context(command)) or ())
    listed = re.search(r"[<{]([\w-]+(?:\|[\w-]+)+)[>}]", record)
    return listed[1].split("|") if listed else ()


def config_keys(schema=None, path=""):
    schema = config_schema() if schema is None else schema
    yield from (f"{path} = {choice}" for choice in schema.get("enum", ()))
    if "default" in schema:
        yield f"{path} defaults to {json.dumps(schema['default'])}"
    for name, inner in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from config_keys(inner, f"{path}.{name}")
    for inner in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from config_keys(inner, f"{path}.*")
    for inner in (*schema.get("oneOf", ()), *schema.get("anyOf", ())):
        yield from config_keys(inner, path)


def python_names(folder):
    """Each public name at its import path, with its members and how each may be called."""
    with Project.load(copy_demo("invoices", folder)) as project:
        instances = {type(each): each for each in (project, project.current(), project.verdicts)}
        for line in (HERE / "types.txt").read_text(encoding="utf-8").splitlines():
            module, *names = line.split()
            for name in names:
                found = getattr(import_module(f"parseval_tui.{module}"), name.rstrip("!"))
                yield f"{module}.{name.rstrip('!')}"
                if not name.endswith("!"):  # Of these only the name is public.
                    yield from _described(f"{module}.{name}", found, instances.get(found))


def _described(path, found, instance):
    if typing.get_origin(found) is typing.Literal:
        yield from (f"{path} = {choice}" for choice in typing.get_args(found))
    elif inspect.isfunction(found):
        yield from _parameters(path, found)
    elif inspect.isclass(found):
        if dataclasses.is_dataclass(found) or issubclass(found, tuple):
            yield from _parameters(path, found)
        for name in dir(instance or found):
            if not name.startswith("_") and not hasattr(BaseException, name):
                yield f"{path}.{name}"
                member = getattr(found, name, None)
                if inspect.isfunction(member) or inspect.ismethod(member):
                    yield from _parameters(f"{path}.{name}", member)


def _parameters(path, function):
    for place, (name, parameter) in enumerate(inspect.signature(function).parameters.items()):
        yield f"{path}({name})"
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{path}({name}) at {place}"
        if parameter.default is not parameter.empty:
            yield f"{path}({name}) is optional"


def json_keys(demo, folder):
    config = copy_demo(demo, folder)
    for call in JSON_CALLS[demo]:
        ran = cli(*call.split(), "--config", config)
        if call.startswith("export") or "json" in call:
            for value in ran.lines if call.startswith("export") else [ran.json]:
                yield from _paths(value, f"{call}: ")


def _paths(value, path):
    if isinstance(value, list):
        for entry in value:
            yield from _paths(entry, path)
    elif isinstance(value, dict):
        for key, entry in value.items():
            yield f"{path}.{key}"
            if key not in _USERS_OWN:
                yield from _paths(entry, f"{path}.{key}")


def results(demo, folder):
    """The signature, decision and scores of a demo, without the rule that it gained after 0.2."""
    config = copy_demo(demo, folder)
    text = config.read_text(encoding="utf-8")
    config.write_text(re.sub(r"\[checks\.lines_add_up].*\n.*\n", "", text), encoding="utf-8")
    with Project.load(config) as project:
        board = project.score()
        yield f"signature {board.signature}"
        yield f"decision {project.gate().answer}"
        yield f"{board.headline} {board.metrics['score']:.9f}"
        yield from (f"{field.name} {field.score:.9f}" for field in board.fields if field.n)


PARTS = {
    "commands": lambda folder: command_line(),
    "config": lambda folder: config_keys(),
    "python": python_names,
    **{f"json of {demo}": lambda f, demo=demo: json_keys(demo, f) for demo in JSON_CALLS},
    **{f"results of {demo}": lambda f, demo=demo: results(demo, f) for demo in JSON_CALLS},
}

if __name__ == "__main__":
    os.environ.pop("PARSEVAL_STORE", None)
    with tempfile.TemporaryDirectory() as scratch:
        record = {name: sorted(set(read(Path(scratch, name)))) for name, read in PARTS.items()}
    print(json.dumps(record, indent=0))
