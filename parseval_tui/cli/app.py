"""The list of commands, and the options that may stand before any of them."""

from collections.abc import Mapping
from typing import Annotated

import typer

from parseval_tui import __version__
from parseval_tui.cli import exits
from parseval_tui.cli.apply import apply
from parseval_tui.cli.audit import audit, findings, queue, sample
from parseval_tui.cli.compare import compare
from parseval_tui.cli.console import open_console
from parseval_tui.cli.doctor import doctor
from parseval_tui.cli.explain import explain
from parseval_tui.cli.export import export, importing
from parseval_tui.cli.gate import gate
from parseval_tui.cli.help import GroupedCommands
from parseval_tui.cli.init import demo, init
from parseval_tui.cli.label import SETTINGS, label
from parseval_tui.cli.options import ConfigOption, PipelineOption
from parseval_tui.cli.prune import prune
from parseval_tui.cli.report import report
from parseval_tui.cli.run import run, runs, stop
from parseval_tui.cli.schema import schema
from parseval_tui.cli.split import split
from parseval_tui.cli.streams import print_lines, print_note
from parseval_tui.cli.trend import repeats, trend
from parseval_tui.cli.verdict import verdict

app = typer.Typer(
    name="parseval-tui",
    cls=GroupedCommands,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (
    (gate, explain, report, run, stop, runs),
    (compare, trend, repeats, split),
    (verdict, apply, queue, findings, sample, audit),
    (init, demo, doctor, prune, schema),
):
    for command in commands:
        app.command()(command)
app.command(context_settings=SETTINGS)(label)
app.add_typer(export, name="export")
app.add_typer(importing, name="import")


@app.callback(invoke_without_command=True)
def console(
    context: typer.Context,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """May this document parser ship? With no command, opens the console."""
    if version and context.invoked_subcommand is None:
        print_lines([f"parseval-tui {__version__}"])
    elif context.invoked_subcommand is None:
        open_console(config, pipeline)
    else:
        # Before the command, these mean what they mean after it. Dropped, they would let a
        # script gate another project than the one that it names.
        options = {"config": config, "pipeline": pipeline}
        given = {key: value for key, value in options.items() if value is not None}
        context.default_map = _defaults(context.command, given)


def _defaults(command: object, given: Mapping[str, object]) -> dict[str, object]:
    """The given values as the defaults of a command, and of every command below it."""
    below: Mapping[str, object] = getattr(command, "commands", {})
    return {**given, **{name: _defaults(inner, given) for name, inner in below.items()}}


def run_app(arguments: list[str]) -> int:
    try:
        code = app(arguments, prog_name="parseval-tui", standalone_mode=False)
    except typer.TyperException as error:
        print_note(f"error: {error.format_message()} See `parseval-tui --help`.")
        return exits.ERROR
    if code is None:
        return exits.OK
    return code if code in exits.OF_ANSWER.values() else exits.ERROR
