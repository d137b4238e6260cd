"""A program written against a release keeps working: things may be added, and nothing may go."""

import json

import pytest

from tests.public.surface import HERE, PARTS

RELEASES = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(HERE.glob("*.json"))]


@pytest.mark.parametrize("part", PARTS)
def test_all_that_was_released_is_still_there(part, tmp_path):
    released = {promise for release in RELEASES for promise in release.get(part, ())}
    assert released
    assert sorted(released - set(PARTS[part](tmp_path))) == []
