import re

import pytest

from tests.docs.guides import followed
from tests.docs.manual import GUIDES, ROOT

# What each guide's own sentences say of its gates, which rewriting the output must not change.
ANSWERS = {
    "guide-gold.md": ["SHIP", "NO-SHIP"],
    "guide-no-gold.md": ["CANNOT DECIDE", "SHIP"],
    "guide-pdfs.md": ["SHIP", "NO-SHIP"],
    "guide-ci.md": ["NO-SHIP"],
    "guide-judge.md": ["NO-SHIP"],
    "guide-fix.md": [],
}


@pytest.mark.parametrize("name", ANSWERS)
def test_guide_shows_what_its_commands_print(name):
    guide = ROOT / "docs" / name
    text = followed(guide)
    assert guide.read_text(encoding="utf-8") == text, "run `python -m tests.docs.guides`"
    answers = re.findall(r"\$ parseval-tui gate.*\n. (SHIP|NO-SHIP|CANNOT DECIDE)", text)
    assert answers == ANSWERS[name]


def test_every_guide_is_followed():
    assert {guide.name for guide in GUIDES} == set(ANSWERS)
