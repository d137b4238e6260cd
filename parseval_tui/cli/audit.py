"""`parseval-tui sample`, `audit`, `queue` and `findings`."""

from dataclasses import asdict
from typing import Annotated

import typer

from parseval_tui.audit.report import audit_json, audit_lines
from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, reviewing, split_keys
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.project import Project
from parseval_tui.reports.json_report import FORMAT
from parseval_tui.review.desk.findings import findings_json, findings_lines
from parseval_tui.wording import aligned, plural, score_text


def audit(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    forfeit: Annotated[
        bool,
        typer.Option("--forfeit", help="Count as wrong the sampled pages whose verdict you saw."),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """The judge against people's blind labels, and the corrected accuracy.

    False pass is a share of the pages that people rejected, and false fail of those that they
    accepted. These, agreement and Cohen's kappa count the labels without weights. Every judge that
    has run is scored on the same labels.
    """
    with Project.load(config) as project:
        project.evaluate(pipeline)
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
    rows: list[tuple[str, ...]]
    with reviewing(config) as project:
        evaluation, desk = project.evaluate(pipeline), project.review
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
        print_json({"format": FORMAT, **found})
    elif rows:
        print_lines(aligned(rows, "<><" if name is None else "<<><<"))
    else:
        print_note("The queue is empty.")


def findings(
    config: ConfigOption = None, pipeline: PipelineOption = None, as_json: JsonOption = False
) -> None:
    """What review has found: error categories and corrections, by field and stratum.

    An item needed correction if it has a `reject`, or a `correct` that differs from the output. The
    time is the median that the console recorded on those. Reviewers choose what they look at, so
    these shares do not estimate the rest.
    """
    with reviewing(config) as project:
        project.evaluate(pipeline)
        found = project.review.findings(pipeline)
    if as_json:
        print_json(findings_json(found))
    else:
        print_lines(findings_lines(found))


def sample(
    size: Annotated[
        int, typer.Option(metavar="N", help="Each stratum gets its share of N, rounded up.")
    ] = 100,
    by: Annotated[
        str | None, typer.Option(metavar="A,B", help="Meta keys. Default: the dataset's strata.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Which pages. Default: 0, or that of the labelled sample."),
    ] = None,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    as_json: JsonOption = False,
) -> None:
    """Draw the blind audit sample, and print its ids. Once it has a label, it can only grow.

    Pipelines that have not been audited get the same pages, and each needs its own labels where its
    output differs. A failed page needs none. A fresh sample avoids pages that were labelled before.
    Samples from two stores are pooled; if their strata differ, the first that has a label stands.
    """
    keys = None if by is None else split_keys(by)
    with reviewing(config, keys or ()) as project:
        drawn = project.review.draw(size, keys, pipeline, seed=seed)
        progress = project.review.progress(pipeline)
    if as_json:
        strata = [{"values": s.values, "size": s.size, "ids": s.ids} for s in drawn.strata]
        print_json({"format": FORMAT, "ids": drawn.ids, "by": drawn.by, "strata": strata})
        return
    print_lines(drawn.ids)
    print_note(
        f"{plural(progress.size, 'page')}, {progress.size - progress.done:,} of them to label: in "
        "the console, or with `parseval-tui verdict ID is_accurate accept|reject --blind`."
    )
