"""The commands in `--help`: in groups, with those that a newcomer needs first."""

from collections.abc import Mapping
from typing import Any

from typer.core import TyperGroup

HELP: Mapping[str, Mapping[str, str]] = {
    "Start here": {
        "demo": "Open the console on synthetic data.",
        "init": "Write a gates.toml for your own files.",
        "gate": "Decide: exit 0 is SHIP, 1 NO-SHIP and 2 CANNOT DECIDE.",
        "explain": "Say why values are wrong, and what to fix first.",
    },
    "Make outputs": {
        "run": "Call your parser, a model or the judge.",
        "runs": "List the runs, with their progress.",
        "stop": "Stop the runs that are going.",
    },
    "See scores": {
        "report": "Print the scores as text, JSON, HTML, Markdown or JUnit.",
        "compare": "Compare pipelines or runs.",
        "trend": "Score past outputs under today's rules.",
        "repeats": "Show how much repeated outputs vary.",
    },
    "Label and review": {
        "label": "Give the right value where there is no gold.",
        "queue": "List the cells most worth reviewing.",
        "verdict": "Accept, reject or correct a cell.",
        "apply": "Write corrections and labels into your gold.",
        "findings": "Sum up what review has found.",
    },
    "Check an LLM judge": {
        "sample": "Pick pages to label blind.",
        "audit": "Compare the judge with those labels.",
    },
    "Data and set-up": {
        "export": "Write out cells, outputs, verdicts or gold.",
        "import": "Read in verdicts.",
        "split": "Hold some items out.",
        "doctor": "Check the config, files, keys and store.",
        "prune": "Drop old outputs from the store.",
        "schema": "Print the JSON Schema of gates.toml.",
    },
}
"""By heading, each command's one line. Its docstring is its own `--help`."""


class GroupedCommands(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        """The commands come before the options, which matter less."""
        width = max(map(len, self.commands))
        for heading, lines in HELP.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), line) for name, line in lines.items()])
        super().format_options(ctx, formatter)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Nothing is left for typer's flat list."""
