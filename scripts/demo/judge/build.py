"""Writing the judge set's documents, judged outputs and audit."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from parseval_tui.jsonio import Json
from parseval_tui.pipelines.recipes import judge_key, judge_recipe
from parseval_tui.project import Project
from parseval_tui.review.verdicts.records import Records
from scripts.demo.files import write_bytes, write_lines
from scripts.demo.judge.sheets import KINDS, sheets, typeset
from scripts.demo.judge.simulation import PARSERS, Parsed, parse

AUDITED, SAMPLE_SIZE = "candidate", 40
SEED = 1
"""The first whose sample has a page in each corner of the confusion matrix."""

_WRITTEN_BY_HAND = ("gates.toml", "judge.md")
_AUTHOR, _NOTE = "synthetic", "Synthetic label, from the planted mistakes."
_DRAWN, _LABELLED = (f"2025-01-0{day}T00:00:00.000000+00:00" for day in (1, 2))


def write_judge(folder: Path, source: Path) -> None:
    """`source` has the files that are not generated, on which the recorded replies depend."""
    for name in _WRITTEN_BY_HAND:
        write_bytes(folder / name, (source / name).read_bytes())
    pages = {kind.name: list(sheets(kind)) for kind in KINDS}
    for name, document in pages.items():
        write_bytes(folder / "pdfs" / f"{name}.pdf", typeset(document))
    write_bytes(
        folder / "meta.csv", "".join(["id,kind\n", *(f"{n},{n}\n" for n in pages)]).encode()
    )
    write_bytes(folder / "verdicts.jsonl", b"")
    everything = [sheet for document in pages.values() for sheet in document]
    parsed = {parser.name: parse(parser, everything) for parser in PARSERS}
    with (
        TemporaryDirectory() as store,
        patch.dict(os.environ, PARSEVAL_STORE=store, PARSEVAL_AUTHOR=_AUTHOR),
        Project((folder / "gates.toml").absolute()) as project,
    ):
        for name, outputs in parsed.items():
            write_lines(folder / "outputs" / f"{name}.jsonl", _lines(project, name, outputs))
        write_lines(folder / "verdicts.jsonl", _audit(project, parsed[AUDITED]).lines())


def _lines(project: Project, name: str, outputs: Mapping[str, Parsed]) -> Iterator[Json]:
    """As `export outputs` writes them after a run."""
    assert project.config.judge is not None
    recipe = judge_recipe(project.config.judge)
    for item in project.dataset.items:
        page, document = outputs[item.id], project.workspace.documents.digest(item.file)
        key = judge_key(recipe, item, document, page.markdown)
        reply = {"is_accurate": page.passed, "reason": page.reason, "key": key}
        yield {"id": item.id, "output": page.markdown, "judgement": reply, "exported_from": name}


def _audit(project: Project, outputs: Mapping[str, Parsed]) -> Records:
    desk = project.review
    for id in desk.draw(SAMPLE_SIZE, pipeline=AUDITED, seed=SEED).ids:
        mistake, cell = outputs[id].mistake, desk.blind_cell(id, AUDITED)
        category = mistake.category if mistake else ""
        desk.label(cell, "reject" if mistake else "accept", AUDITED, note=_NOTE, category=category)
    records = desk.export()
    return Records(
        frozenset(replace(verdict, time=_LABELLED) for verdict in records.verdicts),
        frozenset(replace(sample, since=_DRAWN, time=_DRAWN) for sample in records.samples),
    )
