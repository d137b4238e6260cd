"""`parseval-tui explain`."""

from dataclasses import replace
from typing import Annotated

import typer

from parseval_tui.arguments import check_choice
from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, VerdictsOption, Whose
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.project import Project
from parseval_tui.reports.causes import explanation_json, explanation_lines


def explain(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    field: Annotated[str | None, typer.Option(help="Only this field, with its columns.")] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Causes to show as text.")] = 10,
    ocr: Annotated[
        bool, typer.Option("--ocr", help="Read scans with Tesseract, to explain more values.")
    ] = False,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
) -> None:
    """Say why cells are wrong, and what to fix first.

    Causes that block the gate come first, then those with the largest gain. A stratum is named only
    where a cause gathers there beyond chance, allowing for the number of strata and causes tried.

    In JSON, each of `causes` has `field`, `cause`, `cells`, `ids`, `gain`, `text`, `look_at`,
    `blocks`, `would_ship`, `confusions`, `stratum` (`by` and `value`, or null) and `rule` (the keys
    that would accept the cells, or null).
    """
    with Project.load(config) as project:
        if field is not None:
            check_choice("field", field, project.workspace.scorer.rubric.fields)
        found = project.analysis.explain(pipeline, machine=verdicts is Whose.machine, ocr=ocr)
    if field is not None:
        found = replace(found, causes=found.of([field]))
    if as_json:
        print_json(explanation_json(found))
        if found.blocker:
            print_note(f"note: {found.blocker}")
    else:
        print_lines(explanation_lines(found, top))
