"""How a cell's or a part's verdict is written: a symbol and a word, and who says so."""

from collections.abc import Mapping
from functools import lru_cache

from rich.text import Text

from parseval_tui.model import Action
from parseval_tui.scoreboard.cells import Cell, CellLine, Part
from parseval_tui.scoring.tally import Outcome
from parseval_tui.tui.drawing.text import fitted, joined, plain, score, shortened, spread

_OUTCOMES: Mapping[Outcome, tuple[str, str]] = {
    "right": ("✓", "good"),
    "wrong": ("✗", "bad"),
    "ambiguous": ("?", "doubt"),
    "unjudged": ("?", "doubt"),
    "unresolved": ("~", "muted"),
    "empty": ("·", "muted"),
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
def queue_line(line: CellLine, width: int, *, with_field: bool) -> Text:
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
        ids = min(max(room // 2, min(len(line.id), 12)), 28)
        name = joined(fitted(shortened(line.id, ids), ids), " ")
        name.append(plain(shortened(line.field, room - ids - 1), "muted"))
    return spread(joined(symbol(line.verdict), " ", name), note, width)
