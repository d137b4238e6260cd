"""What people have said on a cell, one remark after another."""

from rich.text import Text

from parseval_tui.jsonio import loads
from parseval_tui.model import Verdict
from parseval_tui.review.actions import CATEGORIES
from parseval_tui.tui.backend.remarks import Said
from parseval_tui.tui.drawing.text import joined, plain, shortened, value_text, wrapped
from parseval_tui.tui.drawing.verdicts import GIVEN

_LONGEST_VALUE = 60


def remark_lines(said: Said, field: str, width: int) -> list[Text]:
    lines = [plain("pinned as a regression example", "accent")] if said.is_pinned else []
    for remark in said.remarks:
        lead = plain(f"{shortened(remark.author, 16):7} ", "muted")
        lines += wrapped(_words(remark, field), width, lead)
    return lines


def _words(remark: Verdict, field: str) -> Text:
    place = f"{remark.part} {remark.field.removeprefix(field).lstrip('.')}".strip()
    action = "" if remark.action == "note" else GIVEN[remark.action]
    if remark.action == "correct":
        value = " ".join(value_text(loads(remark.value)).split()) or "nothing"
        action += f" to {shortened(value, _LONGEST_VALUE)}"
    return joined(
        (place, "muted"),
        (action + " blind" * remark.blind, "accent"),
        (CATEGORIES.get(remark.category, remark.category), "doubt"),
        remark.note and f"“{remark.note}”",
        gap=" · ",
    )
