"""Which verdicts stand: each author's latest, with reject winning between authors."""

from collections import defaultdict
from collections.abc import Iterable, KeysView
from typing import NamedTuple

from parseval_tui.model import Verdict
from parseval_tui.scoring.tally import Human, Rulings


class Subject(NamedTuple):
    """What a verdict is about, within one item. It lapses when any of this changes."""

    field: str
    part: str
    content: str
    document: str


def subject_of(verdict: Verdict) -> Subject:
    return Subject(verdict.field, verdict.part, verdict.content, verdict.document)


class Book:
    def __init__(self, verdicts: Iterable[Verdict] = ()) -> None:
        self._latest: defaultdict[str, dict[tuple[Subject, str], Verdict]] = defaultdict(dict)
        self.add(verdicts)

    @property
    def ids(self) -> KeysView[str]:
        return self._latest.keys()

    def add(self, verdicts: Iterable[Verdict]) -> set[str]:
        """Take in verdicts, known ones too. Gives the ids of the items that they change."""
        changed = set()
        for verdict in verdicts:
            key = subject_of(verdict), verdict.author
            known = self._latest[verdict.id].get(key)
            if known is None or _order(verdict) > _order(known):
                self._latest[verdict.id][key] = verdict
                changed.add(verdict.id)
        return changed

    def latest(self, id: str, subject: Subject, author: str) -> Verdict | None:
        return self._latest.get(id, {}).get((subject, author))

    def standing(self, id: str, document: str) -> list[Verdict]:
        """Each author's latest on the item as its document is now.

        Where the document is not at hand, as in a checkout without it, nothing shows that it has
        changed or that it has not. A reject then stands and an accept does not.
        """
        return [
            verdict
            for verdict in self._latest.get(id, {}).values()
            if verdict.action != "clear"
            if verdict.document == document
            or (verdict.action == "reject" and not (document and verdict.document))
        ]

    def rulings(self, id: str, document: str) -> Rulings:
        rulings: dict[tuple[str, str, str], Human] = {}
        for verdict in self.standing(id, document):
            key = verdict.field, verdict.part, verdict.content
            if rulings.get(key) != "reject":
                rulings[key] = "reject" if verdict.action == "reject" else "accept"
        return rulings


def _order(verdict: Verdict) -> tuple[str, bool, str]:
    """By time; at one instant the same on every machine, with reject last."""
    return verdict.time, verdict.action == "reject", verdict.action
