"""A program written against a release keeps working: things may be added, and nothing may go."""

import json

import pytest

from parseval_tui import Project
from parseval_tui.evaluation.changes import rule_hashes
from tests.projects import Sample
from tests.public.surface import HERE, PARTS

RELEASES = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(HERE.glob("*.json"))]


@pytest.mark.parametrize("part", PARTS)
def test_all_that_was_released_is_still_there(part, tmp_path):
    released = {promise for release in RELEASES for promise in release.get(part, ())}
    assert released
    assert sorted(released - set(PARTS[part](tmp_path))) == []


def test_unchanged_clauses_keep_their_hash_so_an_upgrade_is_no_change(tmp_path):
    records = {"a": {"total": 1}}
    sample = Sample(tmp_path, records, records, "[[gate.require]]\nmin = 0.9")
    with Project.load(sample.config) as project:
        by_release_0_2 = "767d89024abe619434cd80463a1f8121"
        assert rule_hashes(project.workspace)["clauses"] == by_release_0_2
