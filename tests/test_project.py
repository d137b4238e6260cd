"""What Python programs get from `Project`."""

import pytest

import parseval_tui
from parseval_tui import FieldEdit, ParsevalError, Project
from tests.projects import Sample

GOLD = {id: {"total": 1} for id in "abcd"}
META = {id: {"vendor": "acme"} for id in GOLD}


@pytest.fixture
def sample(tmp_path):
    return Sample(tmp_path, GOLD, GOLD, "[[gate.require]]\nmin = 1", meta=META)


@pytest.fixture
def project(sample):
    with Project.load(str(sample.config)) as project:
        yield project


READINGS = {
    "score": lambda p: p.score().metrics["complete"],
    "gate": lambda p: p.gate().clauses[0].worst.value,
    "evaluate": lambda p: p.evaluate().scoreboard().metrics["complete"],
    "side": lambda p: p.analysis.side("p").scoreboard().metrics["complete"],
    "variant": lambda p: p.variant(p.config).evaluate().scoreboard().metrics["complete"],
    "queue": lambda p: 1 - len(p.review.queue("wrong")) / 4,
}


@pytest.mark.parametrize("read", READINGS.values(), ids=READINGS)
def test_every_reading_follows_the_files(sample, project, read):
    assert read(project) == 1
    sample.set_outputs(GOLD | {"a": {"total": 222}})
    assert read(project) == 0.75


def test_a_snapshot_stands_still_until_it_is_refreshed(sample, project):
    with project.snapshot():
        before = project.score().metrics["complete"], project.revision
        sample.set_outputs(GOLD | {"a": {"total": 222}})
        assert (project.score().metrics["complete"], project.revision) == before
        assert project.refresh()
        assert not project.refresh()
        assert project.revision > before[1]
        assert project.score().metrics["complete"] == 0.75


def test_paths_and_a_lone_key_may_be_text(sample, project):
    sample.set_outputs({id: {"total": 2} for id in GOLD}, "other")
    assert project.gate(outputs=str(sample.folder / "other.jsonl")).answer == "no-ship"
    assert [stratum.value for stratum in project.score(by="vendor").strata] == ["acme"]
    project.judge(project.evaluate().cell("a", "total"), "reject")
    project.review.write_to(str(sample.folder / "verdicts.jsonl"))
    assert project.review.import_file(str(sample.folder / "verdicts.jsonl")).known == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda p: Project.load(3),
        lambda p: p.score("nobody"),
        lambda p: p.score(["p"]),
        lambda p: p.score(by=[1]),
        lambda p: p.gate(outputs=3),
        lambda p: p.evaluate().cell(1, "total"),
        lambda p: p.evaluate().cell("a", None),
        lambda p: list(p.evaluate().cells(show="bad")),
        lambda p: p.judge(p.evaluate().cell("a", "total"), "approve"),
        lambda p: p.judge("a", "accept"),
        lambda p: p.analysis.compare("p", 3),
        lambda p: p.review.queue("nothing"),
    ],
)
def test_a_wrong_argument_is_a_parseval_error(project, call):
    with pytest.raises(ParsevalError):
        call(project)


def test_the_package_has_the_edit_types_and_nothing_by_chance(project):
    tried = project.analysis.what_if([FieldEdit("total", "tier", "gate")])
    assert 'tier = "gate"' in tried.draft.after
    assert not hasattr(parseval_tui, "Evaluator")
