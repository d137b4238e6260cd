"""Which verdicts stand: those that their author has not replaced, with reject winning."""

from collections import defaultdict
from collections.abc import Iterable, KeysView, Mapping, Sequence
from typing import NamedTuple

from parseval_tui.model import NOTHING_REPLACED, Renamed, Verdict
from parseval_tui.review.verdicts.actions import Topic, topics_of
from parseval_tui.review.verdicts.sample import Sample, sample_text
from parseval_tui.tasks.tally import Human, Rulings

_RETRACTED = ("clear", "withdraw", "unpin")


class Subject(NamedTuple):
    """What a verdict is about, within one item. All but a reject lapse when any of it changes."""

    field: str
    part: str
    content: str
    document: str


def subject_of(verdict: Verdict) -> Subject:
    return Subject(verdict.field, verdict.part, verdict.content, verdict.document)


def replaced_times(verdict: Verdict) -> list[str]:
    """The times of the verdicts that it replaces."""
    return [] if verdict.replaces == NOTHING_REPLACED else verdict.replaces.split()


class Book:
    def __init__(self, verdicts: Iterable[Verdict] = ()) -> None:
        self.version = 0
        """Goes up with every change, so that what is derived from the book can be kept."""
        self.history: set[Verdict] = set()
        """Replaced and lapsed ones too."""
        self.samples: list[Sample] = []
        """Oldest first."""
        self._by_topic: defaultdict[Topic, dict[str, list[Verdict]]] = defaultdict(dict)
        self._said: dict[tuple[str, Topic], list[Verdict]] = {}
        self._by_item: dict[str, list[Verdict]] = {}
        self.add(verdicts)

    @property
    def ids(self) -> KeysView[str]:
        """The items that have had a ruling."""
        return self.ids_with("ruling")

    def ids_with(self, topic: Topic) -> KeysView[str]:
        return self._by_topic[topic].keys()

    def add(self, verdicts: Iterable[Verdict], samples: Iterable[Sample] = ()) -> set[str]:
        """Take these in, known ones too. Gives the ids of the items that they change."""
        changed = set()
        for verdict in verdicts:
            if verdict not in self.history:
                self.history.add(verdict)
                self._by_item.setdefault(verdict.id, []).append(verdict)
                self.version += 1
                for topic in topics_of(verdict):
                    self._by_topic[topic].setdefault(verdict.id, []).append(verdict)
                    self._said.pop((verdict.id, topic), None)
                if verdict.action != "seen":
                    changed.add(verdict.id)
        for sample in samples:
            if sample not in self.samples:
                self.samples.append(sample)
                self.samples.sort(key=lambda each: (each.time, sample_text(each)))
                self.version += 1
                changed.update(sample.ids)
        return changed

    def reset(self, verdicts: Iterable[Verdict], samples: Iterable[Sample]) -> set[str]:
        """Hold these and no others. Gives the ids of the items that this may change."""
        history, drawn = self.history, self.samples
        self.history, self.samples = set(), []
        self._by_topic.clear()
        self._said.clear()
        self._by_item.clear()
        self.version += 1
        self.add(verdicts, samples)
        redrawn = {id for sample in set(drawn) ^ set(self.samples) for id in sample.ids}
        return {verdict.id for verdict in history ^ self.history} | redrawn

    def on_item(self, id: str) -> Sequence[Verdict]:
        """Replaced and lapsed ones too."""
        return self._by_item.get(id, ())

    def on_rows(self, id: str) -> list[Verdict]:
        """The item's verdicts that a change of `key` would rename, replaced ones too."""
        return [verdict for verdict in self.on_item(id) if verdict.row_keys]

    def as_named(self, id: str, renamed: Renamed | None) -> "Book":
        """To ask about this item alone. Which verdict is the latest is settled by the new names."""
        if not renamed:
            return self
        return Book(filter(None, (renamed.get(each, each) for each in self.on_item(id))))

    def own(self, id: str, subject: Subject, author: str, topic: Topic) -> list[Verdict]:
        """Several where one name was used in stores that could not see each other."""
        return [v for v in self.said(id, topic) if v.author == author and subject_of(v) == subject]

    def latest(
        self, id: str, subject: Subject, author: str, topic: Topic = "ruling"
    ) -> Verdict | None:
        """The author's word on the subject: a reject that they have not replaced, or their last."""
        own = self.own(id, subject, author, topic)
        rejects = [verdict for verdict in own if verdict.action == "reject"]
        return (rejects or own)[-1] if own else None

    def said(self, id: str, topic: Topic) -> Sequence[Verdict]:
        """Those that are not replaced, lapsed or retracted as they may be; oldest first."""
        if id not in self._by_topic[topic]:
            return ()
        if (id, topic) not in self._said:
            self._said[id, topic] = _unreplaced(self._by_topic[topic][id], topic)
        return self._said[id, topic]

    def rejects(self, id: str) -> list[Verdict]:
        return [verdict for verdict in self.said(id, "ruling") if verdict.action == "reject"]

    def standing(self, id: str, document: str, topic: Topic = "ruling") -> list[Verdict]:
        """Those that count on the item as its document is now; oldest first.

        Where the document is not at hand, as in a checkout without it, nothing shows that it has
        changed or that it has not. A reject then stands and an accept does not.
        """
        return [
            verdict
            for verdict in self.said(id, topic)
            if verdict.action not in _RETRACTED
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

    def pins(self) -> Mapping[str, frozenset[str]]:
        """The pinned fields by item. A pin is the team's: the last word on it stands."""
        pins = {}
        for id in self.ids_with("pin"):
            last = {verdict.field: verdict.action for verdict in self.said(id, "pin")}
            if fields := frozenset(field for field, action in last.items() if action == "pin"):
                pins[id] = fields
        return pins

    def is_begun(self, sample: Sample) -> bool:
        """A label that was cleared again counts: its author has seen how the sample was going."""
        return any(v.time > sample.since for id in sample.ids for v in self.said(id, "label"))


def _unreplaced(verdicts: Sequence[Verdict], topic: Topic) -> list[Verdict]:
    """A verdict replaces those of its author and subject that it names: the ones that they saw.

    One from release 0.2 names none. It replaces all earlier ones, but for a later release's reject.
    """
    named, cleared, last_old = set(), set(), {}
    ordered = sorted(verdicts, key=lambda verdict: (_order(verdict), verdict.judged))
    for verdict in ordered:
        about = subject_of(verdict), verdict.author
        if not verdict.replaces:
            last_old[about] = verdict
        for time in replaced_times(verdict):
            named.add((about, time))
            # An accept is of one spelling, where `clear` takes a reject back in all of them.
            if verdict.action == "clear" and topic == "ruling":
                cleared.add((verdict.field, verdict.author, time))

    def is_replaced(verdict: Verdict) -> bool:
        about = subject_of(verdict), verdict.author
        if (about, verdict.time) in named:
            return True
        if verdict.action == "reject":
            if (verdict.field, verdict.author, verdict.time) in cleared:
                return True
            if verdict.replaces:
                return False
        return about in last_old and _order(verdict) < _order(last_old[about])

    # A file that lost a column holds a second copy of each verdict in the store.
    left = {(subject_of(v), _order(v)): v for v in ordered if not is_replaced(v)}
    return list(left.values())


def _order(verdict: Verdict) -> tuple[object, ...]:
    """By time; at one instant the same on every machine, with the stricter word last."""
    is_strict = verdict.action in ("reject", "pin")
    return verdict.time, is_strict, verdict.action, verdict.author, verdict.value, verdict.note
