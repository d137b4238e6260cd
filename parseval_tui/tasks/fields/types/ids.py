"""Identifiers: every character counts, and there is no credit for coming close."""

import unicodedata

from parseval_tui.config.schema import FieldRule
from parseval_tui.tasks.fields.types.data_type import DataType
from parseval_tui.tasks.fields.types.texts import without_spacing


def _normalise(text: str, rule: FieldRule) -> str:
    if rule.ignore_punctuation:  # Symbols stay: `A+` is not `A`.
        kept = (c for c in text if not c.isspace() and unicodedata.category(c)[0] != "P")
        text = "".join(kept) or text
    if rule.ignore_spacing:
        text = without_spacing(text)
    return text.strip().casefold() if rule.ignore_case else text.strip()


ID = DataType(noun="an id", difference="different id", normalise=_normalise)
