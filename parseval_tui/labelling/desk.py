"""The facade for labelling: `project.labelling`."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, islice

from parseval_tui.arguments import AnyPath, as_path, check_choice
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator, Facade, fresh
from parseval_tui.gate.decision import Decision
from parseval_tui.jsonio import Json, loads
from parseval_tui.labelling.entry import LabelEntry, check_has_unlabelled
from parseval_tui.labelling.files import read_labels
from parseval_tui.labelling.needs import Needs
from parseval_tui.labelling.progress import progress_of
from parseval_tui.labelling.questions import given_values, questions_on
from parseval_tui.labelling.results import Candidate, LabellingProgress, Question
from parseval_tui.model import Output, Verdict
from parseval_tui.review.verdicts.authorship import author
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.store.reservations import Reservation, reserve
from parseval_tui.tasks.fields.likeness import likeness
from parseval_tui.tasks.fields.rules import item_locale

_OPEN = ("unlabelled", "conflict", "none")
"""A full gold set needs a value for each of these."""


class LabellingDesk(Facade):
    """A label is on disk, and in every score, when its method returns. A bad one raises.

    `by` is its author, and `seconds` how long they looked at the cell.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._decided: tuple[object, Decision, Needs] | None = None

    @fresh
    def next(
        self,
        count: int,
        pipeline: str | None = None,
        *,
        everything: bool = False,
        skip: Collection[tuple[str, str]] = (),
        session: str | None = None,
    ) -> tuple[Question, ...]:
        """The cells that an undecided clause needs, and with `everything` then all the others.

        For some minutes their documents are kept for `session`, which by default is the author.
        """
        if count < 1:
            raise InputError(f"cannot list {count} cells", "Give a number from 1 up.")
        check_has_unlabelled(self._evaluator.workspace)
        evaluation, _, needs = self._state(pipeline)
        skipped = set(skip)

        def choose(others: Sequence[Reservation]) -> list[tuple[str, str]]:
            taken = {each.id for each in others if not self._is_answered(each)}
            wanted = self._all_open(evaluation, needs) if everything else needs.cells()
            cells = ((id, name) for id, names in wanted if id not in taken for name in names)
            return list(islice((cell for cell in cells if cell not in skipped), count))

        cells = reserve(evaluation.workspace.store.folder, session or author(), choose)
        asked = {id: self._questions(id, needs) for id in dict.fromkeys(id for id, _ in cells)}
        return tuple(q for id, name in cells for q in asked[id] if q.field == name)

    def release(self, session: str | None = None) -> None:
        """Let others have the cells that `next` gave."""
        reserve(self._evaluator.workspace.store.folder, session or author(), lambda _: [])

    @fresh
    def questions(self, id: str, pipeline: str | None = None) -> tuple[Question, ...]:
        """All the fields of an item that take a label."""
        check_choice("item", id, self._evaluator.workspace.items)
        return self._questions(id, self._state(pipeline)[2])

    @fresh
    def progress(self, pipeline: str | None = None) -> LabellingProgress:
        return progress_of(*self._state(pipeline))

    @fresh
    def label(
        self,
        id: str,
        field: str,
        value: Json,
        *,
        by: str | None = None,
        seconds: float | None = None,
    ) -> Recorded:
        """None says that the document has no value."""
        return self._record(self._entry(id, field, by, seconds).value(value))

    @fresh
    def type_in(
        self, id: str, field: str, text: str, *, by: str | None = None, seconds: float | None = None
    ) -> Recorded:
        """The value as text, `null`, or JSON for a list or table."""
        return self._record(self._entry(id, field, by, seconds).typed(text))

    @fresh
    def none(
        self,
        id: str,
        field: str,
        *,
        shown: Sequence[Candidate] | None = None,
        by: str | None = None,
        seconds: float | None = None,
    ) -> Recorded:
        """The document has a value, and it is none of those `shown`: by default, the present."""
        entry, workspace = self._entry(id, field, by, seconds), self._evaluator.workspace
        if shown is None:
            shown = next(q for q in self._questions(id) if q.field == field).candidates
        values = [each.value for each in shown]
        for label in workspace.labels.of(id).labels.get(field, ()):
            if (label.author, label.action) == (entry.author, "label-none"):
                values += loads(label.value)
        unique = {likeness(entry.field, value, entry.locale): value for value in values}
        return self._record(entry.none_of(list(unique.values())))

    @fresh
    def unresolved(
        self, id: str, field: str, *, by: str | None = None, seconds: float | None = None
    ) -> Recorded:
        """The document is ambiguous, so the cell is not scored."""
        return self._record(self._entry(id, field, by, seconds).unresolved())

    @fresh
    def clear(
        self, id: str, field: str, *, by: str | None = None, seconds: float | None = None
    ) -> Recorded:
        """Take the author's own label back."""
        return self._record(self._entry(id, field, by, seconds).cleared())

    @fresh
    def accept_rest(self, id: str, pipeline: str | None = None) -> tuple[Recorded, ...]:
        """Label an item's open cells on which the pipelines agree, with that value."""
        workspace, outputs, labels = self._evaluator.workspace, self._outputs(id), []
        form, locale = workspace.form, item_locale(workspace.config, workspace.items[id])
        for question in self.questions(id, pipeline):
            assert form is not None
            entry = self._entry(id, question.field)
            values = list(given_values(form, entry.field, outputs, locale).values())
            is_new = question.state == "unlabelled" and not question.labels
            if is_new and len(values) == 1 and all(each.parses for each in question.candidates):
                labels.append(entry.value(values[0]))
        return tuple(self._evaluator.label(labels))

    @fresh
    def import_file(self, path: AnyPath, *, by: str | None = None) -> tuple[Recorded, ...]:
        """All of a file's labels, or none. Gives those that were new."""
        workspace = self._evaluator.workspace

        def is_new(label: Verdict) -> bool:
            said = workspace.labels.of(label.id).labels.get(label.field, ())
            own = [(each.action, each.value) for each in said if each.author == label.author]
            return own != [(label.action, label.value)]

        labels = read_labels(workspace, as_path(path), by)
        return tuple(self._evaluator.label(list(filter(is_new, labels))))

    def undo(self, recorded: Recorded) -> Recorded:
        return self._evaluator.undo(recorded)

    def _entry(
        self, id: str, field: str, by: str | None = None, seconds: float | None = None
    ) -> LabelEntry:
        return LabelEntry(self._evaluator.workspace, id, field, by, seconds)

    def _record(self, label: Verdict) -> Recorded:
        return self._evaluator.label([label])[0]

    def _state(self, pipeline: str | None) -> tuple[Evaluation, Decision, Needs]:
        """One key asks several questions, which share a decision."""
        evaluator = self._evaluator
        evaluation = evaluator.evaluate(pipeline)
        source = evaluation, evaluator.revision, evaluator.verdicts.book.version
        if self._decided is None or self._decided[0] != source:
            decision = evaluation.decision()
            self._decided = source, decision, Needs(evaluation, decision)
        return evaluation, *self._decided[1:]

    def _questions(self, id: str, needs: Needs | None = None) -> tuple[Question, ...]:
        outputs = self._outputs(id)
        return questions_on(self._evaluator.workspace, id, outputs, needs.of(id) if needs else ())

    def _outputs(self, id: str) -> list[Output]:
        found = []
        for name in self._evaluator.config.pipelines:
            with suppress(ParsevalError):  # If the gate needs that pipeline, the gate says so.
                case = self._evaluator.evaluate(name).cases.get(id)
                if case and not case.failed:
                    found.append(case.output)
        return found

    def _all_open(self, evaluation: Evaluation, needs: Needs) -> Iterator[tuple[str, list[str]]]:
        """In the sample's order, so that they count for it too."""
        survey, entries = evaluation.survey(), evaluation.ledger.whole.entries
        places = survey.places if survey else {}
        for id in chain(places, (id for id in entries if id not in places)):
            cells = entries[id].tallies() if id in entries else ()
            if any(cell.counts.unlabelled or cell.counts.unmeasured for cell in cells):
                yield id, [q.field for q in self._questions(id, needs) if q.state in _OPEN]

    def _is_answered(self, held: Reservation) -> bool:
        said = self._evaluator.verdicts.book.said(held.id, "value")
        times = (datetime.fromisoformat(v.time).timestamp() for v in said if v.field == held.field)
        return any(time >= held.since for time in times)
