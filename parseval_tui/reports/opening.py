"""The few sentences that a report opens with, the same in text, Markdown and HTML."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from parseval_tui import wording
from parseval_tui.analysis.briefing import Briefing
from parseval_tui.analysis.changed_cells import ShownCell
from parseval_tui.analysis.comparison import Comparison, Difference
from parseval_tui.gate.decision import Decision
from parseval_tui.scoreboard.results import THIN_BELOW, Scoreboard
from parseval_tui.stats.agreement import Confusion
from parseval_tui.wording import plural, score_text, whole_percent

_NAMED = 3
_NO_CHANGE = 1e-12


@dataclass(frozen=True, slots=True)
class OpeningPoint:
    label: str
    sentences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Opening:
    summary: str
    points: tuple[OpeningPoint, ...]


def opening(decision: Decision, board: Scoreboard, briefing: Briefing) -> Opening:
    """`board` is as people are shown it, and `decision` has its causes."""
    is_scored = bool(board.items)
    blocking = [wording.doubt_text(doubt) for doubt in decision.doubts if doubt.blocks]
    doubts = blocking if decision.answer == "undecided" else []
    points = _points(
        ("Why", [*(() if decision.blocker else _why(decision)), *doubts]),
        ("At risk", _at_risk(decision, board, briefing) if is_scored else ()),
        (f"Against {briefing.baseline}", _against(briefing)),
        ("Rests on", _rests_on(decision, board, briefing) if is_scored else ()),
        ("Before you trust this", (w for w in wording.warnings(decision) if w not in doubts)),
    )
    # What it rests on has a point of its own.
    bare = replace(decision, sampled=None, rests_on_verdicts=False)
    return Opening(wording.decision_summary(bare), points)


def comparison_opening(comparison: Comparison) -> Opening:
    summary, *rest = _changes(comparison)
    decision, answers = comparison.b.decision, []
    if decision and decision.clauses:
        answer = f"{wording.answer_text(decision.answer)} for {comparison.b.pipeline}"
        answers.append(f"{answer}: {wording.decision_summary(decision)}")
    paired = f"{plural(comparison.items, 'item')} paired."
    points = _points(
        ("Changes", [*rest, *_unscored_differences(comparison)]),
        ("The gate", answers),
        ("Rests on", [paired, *comparison.notes]),
    )
    return Opening(summary, points)


def opening_lines(title: str, said: Opening) -> list[str]:
    """For a terminal. A sentence has its line, so that a log can be searched for it."""
    rows = [
        ["" if place else point.label, sentence]
        for point in said.points
        for place, sentence in enumerate(point.sentences)
    ]
    return [f"{title}: {said.summary}", *(f"  {line}" for line in wording.aligned(rows, "<<"))]


def _points(*points: tuple[str, Iterable[str]]) -> tuple[OpeningPoint, ...]:
    found = (OpeningPoint(label, tuple(map(_sentence, sentences))) for label, sentences in points)
    return tuple(point for point in found if point.sentences)


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", ":")) else f"{text}."


def _why(decision: Decision) -> Iterator[str]:
    """The clauses that settle the answer, and the causes behind the first of them."""
    state = {"ship": True, "no-ship": False, "undecided": None}[decision.answer]
    results = [result for result in decision.clauses if result.holds is state]
    for result in results[:_NAMED]:
        reason = result.worst.reason
        yield wording.clause_text(result) + (f"; {reason}" if reason else "")
    if len(results) > _NAMED:
        yield f"And {plural(len(results) - _NAMED, 'more clause')}"
    steps = dropwhile(lambda step: not step.startswith(" "), decision.next_steps)
    yield from (cause.strip() for cause in takewhile(lambda step: step.startswith(" "), steps))


def _at_risk(decision: Decision, board: Scoreboard, briefing: Briefing) -> Iterator[str]:
    stopping = {result.clause.field for result in decision.clauses if result.holds is not True}
    counted = [field for field in board.fields if field.tier != "noise"]
    feared = [f for f in counted if f.name in briefing.feared and (f.wrong or f.name in stopping)]
    feared.sort(key=lambda field: field.name not in stopping)
    items = "labelled item" if board.unlabelled else "item"
    for field in feared[:_NAMED]:
        wrong = f" {field.name} is wrong in {field.wrong:,} of {plural(field.n, items)}"
        yield _sentence(briefing.feared[field.name]) + (wrong if field.wrong else "")
    complete = None if board.unlabelled else board.metrics.get("complete")
    said = []
    if complete is not None and (faulty := round((1 - complete) * board.items)):
        have = "has" if faulty == 1 else "have"
        said.append(f"{faulty:,} of {plural(board.items, 'item')} {have} an error.")
    worst = max(counted, key=lambda field: field.wrong, default=None)
    if worst and worst.wrong and worst not in feared[:_NAMED] and worst.n >= THIN_BELOW:
        often = f"{worst.wrong:,} of {plural(worst.n, items)}"
        said.append(f"Most often wrong is {worst.name}, in {often}.")
    if said:
        yield " ".join(said)
    if lost := board.failed + board.abstained:
        yield f"{plural(lost, 'item')} got no answer at all"


def _against(briefing: Briefing) -> Iterator[str]:
    if briefing.no_comparison:
        yield f"It cannot be compared: {briefing.no_comparison}"
    if briefing.comparison:
        yield from _changes(briefing.comparison)
        if briefing.broken:
            yield f"Newly broken, for example: {'; '.join(map(_broken, briefing.broken[:_NAMED]))}"
        yield from briefing.comparison.notes


def _changes(comparison: Comparison) -> Iterator[str]:
    """Labels are given where pipelines differ, so their cells can be counted but give no score."""
    is_partial = _has_unlabelled(comparison)
    counts = Counter(cell.change for cell in comparison.cells)
    if is_partial:
        items = plural(comparison.items, "item")
        yield f"The outputs differ in {len(comparison.differing):,} of {items}."
    else:
        yield _headline_change(comparison.headline)
    cell_noun = "labelled cell" if is_partial else "cell"
    cells = f"{plural(counts['fixed'], cell_noun)} fixed and {counts['broken']:,} newly broken"
    if counts["better"] or counts["worse"]:
        cells += f"; of those still wrong, {counts['better']:,} better, {counts['worse']:,} worse"
    yield f"{cells}." if comparison.cells else f"No {cell_noun} changed."
    counted = [field for field in comparison.fields if field.tier != "noise"]
    for word, sign in (("Worse", -1), ("Better", 1)):
        moved = [field for field in counted if sign * _gain(field, is_partial) > _NO_CHANGE]
        if moved:
            yield f"{word}: {_named_fields(moved, is_partial)}."


def _has_unlabelled(comparison: Comparison) -> bool:
    return any(side.board and side.board.unlabelled for side in (comparison.a, comparison.b))


def _headline_change(headline: Difference) -> str:
    name = f"The {wording.headline_name(headline.name)}"
    a, b, delta = score_text(headline.a), score_text(headline.b), headline.delta
    if delta is None:
        return f"{name} was {a} and is {b}."
    if abs(delta) < _NO_CHANGE:
        return f"{name} is unchanged at {b}."
    moved = f"{'rose' if delta > 0 else 'fell'} by {score_text(abs(delta))}, from {a} to {b}"
    chance = "more than chance explains" if headline.is_clear else "which could be chance"
    interval = wording.delta_interval_text(headline.interval)
    return f"{name} {moved}, {chance}{f' (95%: {interval})' if interval else ''}."


def _gain(field: Difference, by_cells: bool) -> float:
    """A field that only one side invents has no score on the other."""
    return field.fixed - field.broken if by_cells or field.delta is None else field.delta


def _named_fields(fields: Sequence[Difference], by_cells: bool) -> str:
    """Among thousands, those that one document has would swing furthest and say least."""

    def rank(field: Difference) -> tuple[object, ...]:
        size = abs(_gain(field, by_cells))
        return field.tier != "gate", not field.is_clear, field.thin, -round(size * field.n, 9)

    def text(field: Difference) -> str:
        if by_cells or field.delta is None:
            return f"{field.name} ({field.fixed:,} fixed, {field.broken:,} broken)"
        few = f" on {plural(field.n, 'item')}" if field.thin else ""
        return f"{field.name} ({score_text(field.a)} to {score_text(field.b)}{few})"

    named = ", ".join(map(text, sorted(fields, key=rank)[:_NAMED]))
    more = len(fields) - _NAMED
    return f"{named} and {plural(more, 'more field')}" if more > 0 else named


def _unscored_differences(comparison: Comparison) -> Iterator[str]:
    rescored = {cell.id for cell in comparison.cells}
    ids = [id for id in comparison.differing if id not in rescored]
    if ids and not _has_unlabelled(comparison):
        yield (
            f"The outputs differ with the same scores in {plural(len(ids), 'item')}: "
            f"{wording.some_of(ids, _NAMED)}. See --item."
        )


def _broken(shown: ShownCell) -> str:
    example = shown.example
    others = f" and {plural(shown.others, 'more cell')}" if shown.others else ""
    return f"{example.field}{others} in {example.place or f'item {example.id}'}"


def _rests_on(decision: Decision, board: Scoreboard, briefing: Briefing) -> Iterator[str]:
    yield _evidence(board, briefing)
    if decision.split:
        yield f"The clauses are tried on {decision.split} alone. Other scores are of all items"
    if sample := wording.sample_text(decision):
        yield sample
    if briefing.judge is not None and not briefing.machine:
        yield from _judge(briefing.judge, board)
    if board.unjudged:
        yield f"The judge gave no verdict on {plural(board.unjudged, 'page')}"
    if board.no_text_layer:
        yield f"There is no text to check against on {plural(board.no_text_layer, 'page')}"
    if briefing.machine:
        yield "People's verdicts are left out"
    if briefing.accepted or briefing.rejected:
        said = f"People accepted {plural(briefing.accepted, 'cell')}"
        needed = " Without their verdicts it would not ship" if decision.rests_on_verdicts else ""
        yield f"{said} and rejected {briefing.rejected:,}.{needed}"
    elif decision.rests_on_verdicts:
        yield "Without people's verdicts it would not ship"


def _evidence(board: Scoreboard, briefing: Briefing) -> str:
    size = plural(board.dataset_items, "item" if board.has_records else "page")
    if board.items < board.dataset_items:
        size = f"{board.items:,} of {size}"
    if 0 < briefing.documents < board.items:
        size += f" of {plural(briefing.documents, 'document')}"
    if board.stand_in:
        return f"{size}, checked against the documents' own text, with no gold and no judge"
    if board.is_judged:
        return f"{size}, with a model as the judge and no gold"
    if board.unlabelled:
        return f"{size}, with no gold yet for {plural(board.unlabelled, 'cell')}"
    return f"{size}, checked against the gold"


def _judge(counts: Confusion, board: Scoreboard) -> Iterator[str]:
    bad = counts.false_pass + counts.true_fail
    audit = f"In a blind audit of {plural(counts.n, 'page')},"
    if not counts.n:
        yield "Nobody has checked the judge: `parseval-tui audit` says how often it errs"
    elif not bad:
        yield f"{audit} people found no bad one, so nothing shows that the judge would catch one"
    else:
        share = whole_percent(counts.false_pass_rate)
        passed = f"{counts.false_pass:,} of {plural(bad, 'bad page')}"
        yield f"{audit} the judge passed {passed} ({share})"
    value, low, high = (board.metrics.get(f"corrected{end}") for end in ("", "_low", "_high"))
    if value is not None:
        shares = [whole_percent(share) for share in (value, low, high)]
        yield "Allowing for its errors, about {} of the pages are right ({} to {})".format(*shares)
