"""`parseval-tui label`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, reviewing
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.labelling.results import LabellingProgress, Question
from parseval_tui.project import Project
from parseval_tui.reports.json_report import FORMAT
from parseval_tui.wording import brief, plural

SETTINGS = {"ignore_unknown_options": True}
"""So that -12.50 is a value."""
_LONGEST = 2000


def label(
    id: Annotated[str | None, typer.Argument(help="The item.")] = None,
    field: Annotated[str | None, typer.Argument(help="A field with a declared type.")] = None,
    value: Annotated[
        str | None, typer.Argument(help="As text, `null`, or JSON for a list or table.")
    ] = None,
    none: Annotated[
        bool, typer.Option("--none", help="The document has a value that no pipeline gives.")
    ] = False,
    unresolved: Annotated[
        bool, typer.Option("--unresolved", help="The document is ambiguous.")
    ] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Take your label back.")] = False,
    count: Annotated[
        int | None,
        typer.Option("--next", metavar="N", help="List the next cells that the gate needs."),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Lines or rows of `id`, `field` and `value`."),
    ] = None,
    author: Annotated[
        str | None, typer.Option(help="Default: PARSEVAL_AUTHOR, or your login name.")
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
) -> None:
    """Give the gold of a cell that has none. With no arguments, list the next ten to label.

    A value must parse as its field's type. `--none` settles the present outputs only: another
    output, or another rule for the field, opens the cell again. With `--file`, one bad line imports
    nothing. At one store, the documents that you are given are kept from others for five minutes.
    """
    answers = (value is not None) + none + unresolved + clear
    for word in filter(None, (id, field, value)):
        if word.startswith("--"):
            raise InputError(f"there is no option {word}", "See `parseval-tui label --help`.")
    if (id is None and answers) or (id is not None and (field is None or answers != 1)):
        remedy = "Write ID FIELD, then one of: a value, --none, --unresolved, --clear."
        raise InputError("a label needs an item, a field and one answer", remedy)
    if id is not None and (file or count is not None):
        raise InputError("--file and --next take no item", "Give one or the other.")
    with reviewing(config) as project, project.snapshot():
        desk, said = project.labelling, []
        if id is not None and field is not None:
            if value is not None:
                desk.type_in(id, field, value, by=author)
            else:
                give = desk.none if none else desk.unresolved if unresolved else desk.clear
                give(id, field, by=author)
            said.append(f"{id} {field}: {_standing(project, id, field)}")
        elif file:
            said.append(f"{plural(len(desk.import_file(file, by=author)), 'new label')}.")
        if said and count is None and not as_json:
            print_lines(said)
            with suppress(ParsevalError):  # The label is saved, whatever is wrong with an output.
                _print_progress(_progress(project, pipeline))
            return
        asked = () if said and count is None else _next(project, pipeline, count, author)
        progress = _progress(project, pipeline)
    if progress.about and not asked and not said:
        print_note("note: others have been given the cells that are left. Try again in 5 minutes.")
    if as_json:
        _print_json(progress, asked)
    else:
        print_lines([*said, *(line for each in asked for line in _lines(each))])
        _print_progress(progress)


def _next(
    project: Project, pipeline: str | None, count: int | None, author: str | None
) -> tuple[Question, ...]:
    return project.labelling.next(10 if count is None else count, pipeline, session=author)


def _progress(project: Project, pipeline: str | None) -> LabellingProgress:
    progress = project.labelling.progress(pipeline)
    project.analysis.keep_try(pipeline)
    return progress


def _standing(project: Project, id: str, field: str) -> str:
    labelled = project.workspace.labels.of(id)
    if field in labelled.conflicts:
        return "saved, but it stays unlabelled while another label differs"
    if field not in labelled.labels:
        return "no label"
    action = labelled.labels[field][-1].action
    if action == "label-unresolved":
        return "unresolved"
    if field not in labelled.values:
        return "none of the pipelines' values"
    return "null" if labelled.values[field] is None else brief(labelled.values[field])


def _lines(question: Question) -> list[str]:
    values = [brief(each.value, _LONGEST) for each in question.candidates]
    shown = (f"    {value}" for value in values or ["(no pipeline gives a value)"])
    return [f"{question.id} {question.field}", *shown]


def _print_progress(progress: LabellingProgress) -> None:
    print_lines([progress.text, *progress.advice])


def _print_json(progress: LabellingProgress, asked: tuple[Question, ...]) -> None:
    cells = [
        {"id": q.id, "field": q.field, "candidates": [each.value for each in q.candidates]}
        for q in asked
    ]
    counts = {"labels": progress.labels, "more_needed": progress.about}
    said = {"text": progress.text, "advice": progress.advice}
    print_json({"format": FORMAT, "decision": progress.answer, "cells": cells, **counts, **said})
    for advice in progress.advice:
        print_note(f"note: {advice}")
