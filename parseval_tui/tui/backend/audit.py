"""Questions about the audit of the judge. Nothing here tells a verdict on an unlabelled page."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from parseval_tui.audit.blind import AuditProgress
from parseval_tui.audit.report import AuditReport, audit_headlines
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.model import Action
from parseval_tui.project import Project
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.stats.agreement import Confusion
from parseval_tui.tasks.cells import Cell, CellLine
from parseval_tui.tasks.task import IS_ACCURATE
from parseval_tui.tui.backend.cells import with_numbers
from parseval_tui.tui.backend.remarks import Said, said_on


@dataclass(frozen=True, slots=True)
class AgreementLine:
    """The judge against the labels of a pipeline or stratum, or an earlier judge against them."""

    name: str
    pipeline: str
    confusion: Confusion
    disagreements: tuple[str, ...] | None
    """None for an earlier judge, whose verdicts are no longer the cells'."""


@dataclass(frozen=True, slots=True)
class JudgeStanding:
    headlines: tuple[str, ...]
    lines: tuple[AgreementLine, ...]


def pages(project: Project, pipeline: str, kept: Sequence[str]) -> list[CellLine]:
    """Those left to label, after the `kept` ones that are still to label or have been."""
    now, cases = project.review.progress(pipeline), project.evaluate(pipeline).cases
    todo, lines = set(now.todo), []
    for id in dict.fromkeys([*kept, *now.todo]) if now.size else ():
        own = None if id in todo or id not in cases else read_blind(project, pipeline, id)[0].human
        if id in todo or own:
            lines.append(CellLine(id, IS_ACCURATE, None, "unjudged", own, False))
    return lines


def read_blind(project: Project, pipeline: str, id: str) -> tuple[Cell, Said]:
    """With only what this reviewer has said: a colleague's remark may echo the judge."""
    cell = with_numbers(project.evaluate(pipeline), project.review.blind_cell(id, pipeline))
    own, label = said_on(project, cell).own, project.verdicts.own(cell, topic="label")
    if label and label.action in ("accept", "reject"):
        cell = replace(cell, human=label.action)
    return cell, Said(own, own, project.review.is_pinned(cell))


def reveal(project: Project, pipeline: str, id: str) -> Cell:
    """The page with the judge's verdict, which is noted as seen before it is given out."""
    if read_blind(project, pipeline, id)[0].human is None:
        raise InputError("the judge's verdict stays hidden until you have labelled the page")
    cell = project.evaluate(pipeline).cell(id, IS_ACCURATE)
    project.review.saw(cell)
    return with_numbers(project.evaluate(pipeline), cell)


def label(
    project: Project, /, pipeline: str, cell: Cell, action: Action, **details: Any
) -> tuple[Recorded, AuditProgress]:
    recorded = project.review.label(cell, action, pipeline, **details)
    return recorded, project.review.progress(pipeline)


def standing(project: Project, pipeline: str) -> JudgeStanding:
    report = project.review.audit(pipeline)
    lines = [_whole(report), *_strata(project, report), *_versions(report)]
    for other in project.config.pipelines:
        # One whose outputs cannot be read says so on its own scoreboard.
        with suppress(ParsevalError):
            if other != pipeline:
                lines.append(_whole(project.review.audit(other)))
    return JudgeStanding(tuple(audit_headlines(report)), tuple(x for x in lines if x.confusion.n))


def _whole(report: AuditReport) -> AgreementLine:
    whole = report.agreement
    return AgreementLine(whole.pipeline, whole.pipeline, whole.confusion, whole.disagreements)


def _strata(project: Project, report: AuditReport) -> Iterator[AgreementLine]:
    whole, items = report.agreement, project.workspace.items
    for s in whole.strata:
        ids = tuple(id for id in whole.disagreements if s.value in items[id].strata(s.by))
        yield AgreementLine(f"  {s.by} = {s.value}", whole.pipeline, s.confusion, ids)


def _versions(report: AuditReport) -> Iterator[AgreementLine]:
    whole = report.agreement
    for v in report.versions if any(not v.current for v in report.versions) else ():
        name = f"  judge {'now' if v.current else f'of run {v.run}'}: {v.prompt} {v.model}"
        ids = whole.disagreements if v.current else None
        yield AgreementLine(name, whole.pipeline, v.confusion, ids)
