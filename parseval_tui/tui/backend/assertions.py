"""Making an assertion: the texts of a page to pick from, and how each pipeline fares on it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.checks.assertions import adding
from parseval_tui.checks.assertions.assertion import Assertion
from parseval_tui.checks.assertions.checker import faults_of, texts_of
from parseval_tui.checks.assertions.pieces import Piece, pieces_of, plain_lines
from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json
from parseval_tui.model import Output
from parseval_tui.project import Project
from parseval_tui.tasks.markdown import gold_text


@dataclass(frozen=True, slots=True)
class Added:
    assertion: Assertion
    file: Path
    faults: Mapping[str, str | None]
    """By pipeline, why it fails: empty where it passes, and None where it has no output yet."""


def page_texts(project: Project, pipeline: str, id: str) -> dict[str, list[Piece]]:
    """By title: this pipeline's output first. Those that are empty or unreadable are left out."""
    item, rules = project.workspace.items[id], project.config.dataset.assertion_rules
    names = dict.fromkeys((pipeline, *project.config.pipelines))
    outputs = {f"output of {name}": _output(project, name, id) for name in names}
    written = {title: each.value for title, each in outputs.items() if each and texts_of(each)}
    if item.gold is not None:
        written["gold"] = gold_text(item.gold)
    texts: dict[str, list[Piece]] = {}
    for title, markdown in written.items():
        with suppress(ParsevalError):
            texts[title] = pieces_of(markdown, rules)
    with suppress(ParsevalError):
        if item.file:
            own = project.workspace.documents.text(item.file, item.page)
            texts["the PDF's text"] = plain_lines(own)
    return {title: pieces for title, pieces in texts.items() if pieces}


def add(project: Project, id: str, claim: Mapping[str, Json]) -> Added:
    project.refresh()
    config, item = project.config, project.workspace.items.get(id)
    if item is None:
        raise ParsevalError(f'item "{id}" is no longer in the dataset')
    assertion = adding.new_assertion(config, project.dataset, item, claim)
    faults: dict[str, str | None] = dict.fromkeys(config.pipelines)
    for name in config.pipelines:
        if output := _output(project, name, id):
            (fault,) = faults_of([assertion], texts_of(output), config.dataset.assertion_rules)
            faults[name] = fault.reason if fault else ""
    return Added(assertion, adding.add_assertion(config, assertion), faults)


def remove(_: Project, added: Added) -> None:
    adding.remove_assertion(added.file, added.assertion)


def _output(project: Project, pipeline: str, id: str) -> Output | None:
    try:
        outputs = project.evaluate(pipeline).outputs
    except ParsevalError:
        return None
    return outputs.by_id.get(id, None if id in outputs.untried else Output(id, error="no output"))
