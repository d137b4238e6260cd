"""The judge demo tells its story from its committed files alone."""

import pytest

from parseval_tui.project import Project
from parseval_tui.setup.demo import copy_demo
from scripts.demo.judge.sheets import KINDS, sheets
from scripts.demo.judge.simulation import MISTAKES, PARSERS, parse
from tests.demo.sets import DATA
from tests.projects import cli

SHEETS = [sheet for kind in KINDS for sheet in sheets(kind)]
PARSED = {parser.name: parse(parser, SHEETS) for parser in PARSERS}


def truth(name):
    return sum(page.mistake is None for page in PARSED[name].values()) / len(SHEETS)


@pytest.fixture
def project(tmp_path):
    with Project.load(copy_demo("judge", tmp_path / "demo")) as opened:
        yield opened


def test_the_judge_prefers_the_worse_parser_and_the_audit_stops_it(project):
    candidate, baseline = map(project.review.audit, ("candidate", "baseline"))
    assert truth("candidate") < truth("baseline")
    assert candidate.judged > baseline.judged
    assert (
        candidate.corrected.low < truth("candidate") < candidate.corrected.high < candidate.judged
    )
    assert [clause.holds for clause in project.gate().clauses] == [True, False]


def test_the_baseline_is_left_for_the_user_to_audit(project):
    desk = project.review
    todo = desk.progress("baseline").todo
    assert len(todo) == 40
    for id in todo:
        action = "reject" if PARSED["baseline"][id].mistake else "accept"
        desk.label(desk.blind_cell(id, "baseline"), action, "baseline")
    found = desk.audit("baseline").corrected
    assert found.low < truth("baseline") < found.high


def test_the_numbers_queue_holds_the_misread_digits_that_the_judge_passed(project):
    queued = {line.id for line in project.review.queue("numbers")}
    pages = PARSED["candidate"].items()
    missed = {id for id, page in pages if page.passed and page.mistake is MISTAKES["digit"]}
    assert queued == missed - project.verdicts.book.ids != set()


def test_every_reply_and_label_says_that_it_is_synthetic(project):
    for name in PARSED:
        replies = project.current(name).outputs.judgements.values()
        assert sum(reply.reason.startswith("Synthetic") for reply in replies) == len(SHEETS)
    assert {verdict.author for verdict in project.review.export().verdicts} == {"synthetic"}


def test_the_command_copies_it_and_it_is_small(tmp_path):
    assert cli("demo", "judge", "--dir", tmp_path / "demo").code == 0
    assert "Corrected by 40" in cli("audit", "--config", tmp_path / "demo" / "gates.toml").out
    files = (path for path in (DATA / "judge").rglob("*.*") if ".parseval" not in path.parts)
    assert sum(path.stat().st_size for path in files) < 400_000
