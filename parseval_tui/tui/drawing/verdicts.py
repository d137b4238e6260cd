"""How verdicts and remarks are written: a symbol and a word, and who says so."""

from collections.abc import Mapping
from functools import lru_cache

from rapidfuzz.distance import Prefix
from rich.text import Text

from parseval_tui.jsonio import loads
from parseval_tui.model import Action, Verdict
from parseval_tui.review.verdicts.actions import CATEGORIES
from parseval_tui.tasks.cells import Cell, CellLine, Part
from parseval_tui.tasks.row_names import row_names
from parseval_tui.tasks.tally import Outcome
from parseval_tui.tui.backend.cells import Brief
from parseval_tui.tui.backend.remarks import Said
from parseval_tui.tui.drawing.diff import differences
from parseval_tui.tui.drawing.text import (
    fitted,
    joined,
    plain,
    score,
    shortened,
    spread,
    value_text,
    wrapped,
)
from parseval_tui.wording import NOTHING

_OUTCOMES: Mapping[Outcome, tuple[str, str]] = {
    "right": ("✓", "good"),
    "wrong": ("✗", "bad"),
    "ambiguous": ("?", "doubt"),
    "unjudged": ("?", "doubt"),
    "unresolved": ("~", "muted"),
    "empty": ("·", "muted"),
    "unlabelled": ("?", "muted"),
}
GIVEN: Mapping[Action, str] = {
    "accept": "accepted",
    "reject": "rejected",
    "clear": "cleared",
    "correct": "corrected",
    "gold-wrong": "gold is wrong",
    "unresolved": "unresolved",
    "withdraw": "withdrawn",
    "pin": "pinned",
    "unpin": "unpinned",
    "note": "noted",
}
_LONGEST_VALUE = 60
_CAUSE = 11


def is_fault(outcome: Outcome) -> bool:
    return outcome in ("wrong", "ambiguous", "unjudged")


def symbol(outcome: Outcome) -> Text:
    return plain(*_OUTCOMES[outcome])


def verdict_words(cell: Cell) -> Text:
    mark, look = _OUTCOMES[cell.verdict]
    words = plain(f"{mark} {'failed' if cell.failed else cell.verdict}", look)
    partly = cell.score is not None and 0 < cell.score < 1
    machine = "judge" if cell.type == "judge" else "machine"
    beside = f"({machine}: {cell.machine})" if cell.machine != cell.verdict else ""
    return joined(
        words, score(cell.score) if partly else "", given(cell), (beside, "muted"), gap=" "
    )


def given(subject: Cell | CellLine | Part) -> Text:
    return plain(GIVEN[subject.human], "accent") if subject.human else Text()


@lru_cache(maxsize=256)
def queue_line(line: CellLine, width: int, *, with_field: bool, ids: int = 28) -> Text:
    """`ids` is the most room that an id needs."""
    if line.human:
        note = given(line)
    elif line.failed:
        note = plain("failed", "bad")
    elif line.verdict in ("right", "wrong"):
        note = score(line.score) if line.score and line.score < 1 else Text()
    else:
        note = plain(line.verdict, "muted")
    room = width - 2 - (note.cell_len + 1 if note else 0)
    name = plain(shortened(line.id, room))
    if with_field:
        ids = min(max(room // 2, min(len(line.id), 12)), ids, 28)
        name = joined(fitted(shortened(line.id, ids), ids), " ")
        name.append(plain(shortened(line.field, room - ids - 1), "muted"))
    return spread(joined(symbol(line.verdict), " ", name), note, width)


@lru_cache(maxsize=256)
def brief_line(brief: Brief, width: int) -> Text:
    """Long values are shown from just before where they differ."""
    if not (brief.gold or brief.output):
        return fitted(plain(brief.cause, "muted"), width)
    half = max((width - _CAUSE - 4) // 2, 1)
    texts = [
        plain(each) if each else plain(NOTHING, "muted") for each in (brief.gold, brief.output)
    ]
    if brief.gold and brief.output and brief.cause:
        texts = list(differences(brief.gold, brief.output))
    same = Prefix.similarity(brief.gold, brief.output) if brief.gold != brief.output else 0
    start = min(same - half // 3, max(map(len, texts)) - half + 1)
    if same > half * 2 // 3 and start > 1:
        texts = [joined("…", text[start:]) for text in texts]
    gold, output = (fitted(text, half) for text in texts)
    return joined(gold, (" → ", "faint"), output, " ", fitted(plain(brief.cause, "muted"), _CAUSE))


def remark_lines(said: Said, cell: Cell, width: int) -> list[Text]:
    names = row_names(cell) if any(remark.part for remark in said.remarks) else {}
    lines = [plain("pinned as a regression example", "accent")] if said.is_pinned else []
    for remark in said.remarks:
        lead = plain(f"{shortened(remark.author, 16):7} ", "muted")
        lines += wrapped(_words(remark, cell.field, names.get(remark.part, "")), width, lead)
    return lines


def _words(remark: Verdict, field: str, row: str) -> Text:
    place = f"{row} {remark.field.removeprefix(field).lstrip('.')}".strip()
    action = "" if remark.action == "note" else GIVEN[remark.action]
    if remark.action == "correct":
        value = " ".join(value_text(loads(remark.value)).split()) or "nothing"
        action += f" to {shortened(value, _LONGEST_VALUE)}"
    return joined(
        (place, "muted"),
        (f"{action} blind" if remark.blind else action, "accent"),
        (CATEGORIES.get(remark.category, remark.category), "doubt"),
        remark.note and f"“{remark.note}”",
        gap=" · ",
    )
