"""A confidence for each field: what may go unseen, and what to look at first."""

import pytest

from parseval_tui.project import Project
from tests.projects import Sample, write_lines
from tests.tui.driving import console


@pytest.fixture
def sample(tmp_path):
    """The total is wrong only where it is unsure. The name is wrong where it is surest."""
    gold = {id: {"total": 1, "name": "x", "rows": [{"n": 1}, {"n": 2}]} for id in "abcd"}
    made = Sample(tmp_path, gold, {}, 'rename = { Sum = "total", "rows.N" = "n" }')
    lines = [
        {
            "id": id,
            "output": {"Sum": total, "name": name, "rows": [{"N": 1}, {"N": 2}], "extra": 1},
            "confidence": {"Sum": a, "name": b, "rows": [{"N": 0.99}, {"N": 0.5}], "extra": 0},
        }
        for id, total, a, name, b in [
            ("a", 1, 0.9, "x", 0.7),
            ("b", 1, 0.8, "x", 0.6),
            ("c", 1, 0.85, "y", 0.95),
            ("d", 2, 0.3, "x", 0.4),
        ]
    ]
    write_lines(tmp_path / "p.jsonl", lines)
    return made


def test_each_field_has_its_own_threshold_and_an_item_the_least_of_its_scored_fields(sample):
    with Project.load(sample.config) as project:
        workload = project.evaluate().workload()
    found = [(f.value, f.operating.threshold, f.operating.accepted) for f in workload.fields]
    assert found == [("name", None, 0), ("total", 0.8, 3), ("rows", 0.5, 4)]
    assert [(point.threshold, point.accepted) for point in workload.whole.curve] == [
        (0.5, 3),
        (0.3, 4),
    ]


def test_an_item_with_a_value_of_no_confidence_goes_to_review(sample):
    line = {"id": "a", "output": {"total": 1, "name": "x"}, "confidence": {"total": 1}}
    write_lines(sample.folder / "p.jsonl", [line])
    with Project.load(sample.config) as project:
        assert project.evaluate().workload().whole.curve == ()


def test_the_queue_starts_with_the_least_confident_cell_that_has_no_verdict(sample):
    def first():
        with Project.load(sample.config) as project:
            return [(line.id, line.field) for line in project.review.queue("confidence")[:2]]

    assert first() == [("d", "total"), ("d", "name")]
    sample.cli("verdict", "d", "total", "reject")
    assert first()[0] == ("d", "name")


async def test_the_screen_says_which_fields_may_go_unseen(sample):
    async with console(sample.config) as user:
        await user.shows("total")
        user.press("W")
        await user.shows("May go unseen: rows from 0.5, total from 0.8", "Always review: name")
        await user.shows("flatters")
