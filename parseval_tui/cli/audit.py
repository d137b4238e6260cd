"""`parseval-tui audit`, `queue` and `findings`."""

from dataclasses import asdict
from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption
from parseval_tui.cli.reviewing import reviewing
from parseval_tui.cli.streams import print_json, print_lines, print_note


def audit(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    forfeit: Annotated[
        bool,
        typer.Option("--forfeit", help="Count as wrong the sampled pages whose verdict you saw."),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """The judge against people's blind labels, and the corrected accuracy."""
    from parseval_tui.audit.report import audit_json, audit_lines
    from parseval_tui.project import Project
    from parseval_tui.wording import plural

    with Project.load(config) as project:
        project.current(pipeline)
        if forfeit:
            print_note(f"Counted as wrong: {plural(project.review.forfeit(pipeline), 'page')}.")
        report = project.review.audit(pipeline)
    if as_json:
        print_json(audit_json(report))
    else:
        print_lines(audit_lines(report))


def queue(
    name: Annotated[str | None, typer.Argument(help="Left out: every queue's length.")] = None,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the cells that are most worth reviewing."""
    from parseval_tui.wording import aligned, score_text

    rows: list[tuple[str, ...]]
    with reviewing(config) as project:
        evaluation, desk = project.current(pipeline), project.review
        if name is None:
            sizes = {each: len(desk.queue(each.name, pipeline)) for each in desk.queues()}
            rows = [(each.name, f"{size:,}", each.title) for each, size in sizes.items()]
            found = {"queues": [{"name": each.name, "cells": n} for each, n in sizes.items()]}
        else:
            lines = desk.queue(name, pipeline)
            rows = [(c.id, c.field, score_text(c.score), c.verdict, c.human or "") for c in lines]
            found = {"cells": list(map(asdict, lines))}
            # Whoever knows that the judge differs knows its verdict, and cannot relabel blind.
            for line in lines if name == "judge" else ():
                desk.saw(evaluation.cell(line.id, line.field))
    if as_json:
        print_json({"format": 1, **found})
    elif rows:
        print_lines(aligned(rows, "<><" if name is None else "<<><<"))
    else:
        print_note("The queue is empty.")


def findings(
    config: ConfigOption = None, pipeline: PipelineOption = None, as_json: JsonOption = False
) -> None:
    """What review has found: error categories and corrections, by field and stratum."""
    from parseval_tui.review.desk.findings import findings_json, findings_lines

    with reviewing(config) as project:
        project.current(pipeline)
        found = project.review.findings(pipeline)
    if as_json:
        print_json(findings_json(found))
    else:
        print_lines(findings_lines(found))
