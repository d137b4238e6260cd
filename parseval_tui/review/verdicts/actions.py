"""What a person can say about a cell. A verdict replaces only its author's on its topic."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

from parseval_tui.model import Action, Verdict

Topic: TypeAlias = Literal["ruling", "label", "gold", "pin", "note", "seen", "value"]

TOPICS: Mapping[Action, Topic] = {
    "accept": "ruling",
    "reject": "ruling",
    "clear": "ruling",
    "correct": "gold",
    "gold-wrong": "gold",
    "unresolved": "gold",
    "withdraw": "gold",
    "pin": "pin",
    "unpin": "pin",
    "note": "note",
    # The author was shown the judge's verdict on the page, and can no longer label it blind.
    "seen": "seen",
    # A sampled page that nobody can label blind any more counts as wrong in the audit.
    "forfeit": "label",
    # The gold of a cell that has none: a value, none of the outputs' values, or ambiguous.
    "label": "value",
    "label-none": "value",
    "label-unresolved": "value",
    "unlabel": "value",
}
RETRACTIONS: Mapping[Topic, Action] = {
    "ruling": "clear",
    "label": "clear",
    "gold": "withdraw",
    "pin": "unpin",
    "note": "note",
    "seen": "seen",
    "value": "unlabel",
}
CATEGORIES: Mapping[str, str] = {
    "ocr": "OCR error",
    "reading-order": "reading order",
    "missed-section": "missed section",
    "wrong-association": "wrong association",
    "normalisation": "normalisation",
    "unsupported": "unsupported",
}
"""Error categories: the name that is stored and typed, and the one that is shown."""


def topics_of(verdict: Verdict) -> tuple[Topic, ...]:
    """A blind ruling is an audit label too, and stays one under later rulings that are not."""
    topic = TOPICS[verdict.action]
    if topic == "ruling" and (verdict.blind or verdict.action == "clear"):
        return "ruling", "label"
    return (topic,)
