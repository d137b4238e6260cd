"""A cell to be labelled: its numbered candidates, and how far the decision has come."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from rich.text import Text

from parseval_tui.jsonio import Json, loads
from parseval_tui.labelling.results import LabellingProgress, Question
from parseval_tui.model import Verdict
from parseval_tui.pages.target import Target
from parseval_tui.tui.backend.labels import RowKeys, as_rows
from parseval_tui.tui.drawing.diff import differences, shown
from parseval_tui.tui.drawing.document import size_of, summary
from parseval_tui.tui.drawing.targets import candidates_target
from parseval_tui.tui.drawing.text import (
    TextBlock,
    bar,
    fitted,
    joined,
    plain,
    shared_out,
    value_text,
    widest,
    wrapped,
)
from parseval_tui.wording import plural

MOST_CANDIDATES = 9
_INDENT = "    "
_LOOKS = "lost", "added"
"""Those of the odd and the even marks on the page."""
_SAID = {"none": "none of the candidates", "unresolved": "ambiguous"}


def progress_line(progress: LabellingProgress, width: int) -> Text:
    settled = sum(result.holds is not None for result in progress.clauses)
    facts = [plural(progress.labels, "label")]
    if progress.about and not progress.is_done:
        facts.append(f"about {progress.about:,} more")
    if len(progress.clauses) > 1:
        facts.append(f"{settled} of {len(progress.clauses)} clauses settled")
    # The bar keeps its width while the counts change theirs.
    length = max(min(width - 58, 40), 6)
    return joined(bar(progress.share, length, "accent"), " ", " · ".join(facts))


def saved_line(labels: Sequence[Verdict]) -> Text:
    """What one key has saved, so that a slip shows though its cell has gone."""
    first = labels[0]
    if len(labels) > 1:
        return plain(f"{plural(len(labels), 'field')} of {first.id}")
    return joined(f"{first.field}: ", _said(first))


def _said(label: Verdict) -> Text:
    if label.action == "label":
        return summary(loads(label.value))
    return plain(_SAID.get(label.action.removeprefix("label-"), "no label"))


def state_mark(question: Question, *, is_asked: bool) -> Text:
    if question.state == "conflict":
        return plain("!", "bad")
    if is_asked:
        return plain("?", "accent")
    if question.state == "unlabelled":
        return plain("·", "muted")
    return plain("~", "muted") if question.state == "unresolved" else plain("✓", "good")


def state_words(question: Question) -> Text:
    """Its label, or what there is to choose from."""
    if question.state in _SAID:
        return plain(_SAID[question.state], "muted")
    if question.state in ("labelled", "gold"):
        return summary(question.value)
    if len(question.candidates) > 1:
        return plain(plural(len(question.candidates), "candidate"), "muted")
    return summary(question.candidates[0].value if question.candidates else None)


def number(index: int) -> Text:
    return joined((f" {index + 1} ", _LOOKS[index % 2]), " ")


def value_target(question: Question) -> Target:
    place = Target(question.file, question.page, type=question.type, label=question.field)
    values = [each.value for each in question.candidates[:MOST_CANDIDATES]]
    if question.state in ("labelled", "gold") and not values:
        values = [question.value]
    return candidates_target(place, values)


def row_target(question: Question, row: Mapping[str, Json], column: str, index: int = 0) -> Target:
    """One value of a row, found among the others of that row."""
    return _cells_target(question, {index: (row, column)})


def value_blocks(question: Question, width: int) -> Iterator[TextBlock]:
    candidates = question.candidates[:MOST_CANDIDATES]
    raw = [value_text(each.value) for each in candidates]
    texts = [Text(shown(text)) for text in raw]
    if len(raw) > 1:  # Each against its neighbour, in its own colour.
        others = [*raw[1:], raw[0]]
        texts = [
            differences(other, own)[1] if index % 2 else differences(own, other)[0]
            for index, (own, other) in enumerate(zip(raw, others, strict=True))
        ]
    for index, (candidate, text) in enumerate(zip(candidates, texts, strict=True)):
        if not candidate.parses:
            text.append(f"  (not a valid {question.type})", "muted")
        yield TextBlock(wrapped(text, width, number(index)))


def standing_blocks(question: Question, width: int) -> Iterator[TextBlock]:
    """What has been said of it so far."""
    if question.state == "conflict":
        yield TextBlock([plain("Two labels differ:", "bad")])
        for label in question.labels:
            yield TextBlock(wrapped(_said(label), width, plain(f"{label.author} ", "muted")))
    elif question.state != "unlabelled":
        lead = plain("gold " if question.state == "gold" else "label ", "good")
        yield TextBlock(wrapped(state_words(question), width, lead))


class CandidateTables:
    """Each candidate's own rows first, as the choice lies in them. Then those that all have."""

    def __init__(self, question: Question, keys: Sequence[RowKeys], columns: Sequence[str]) -> None:
        self._question, self._keys, self._columns = question, keys[:MOST_CANDIDATES], columns
        self._tables = [as_rows(each.value) for each in question.candidates[:MOST_CANDIDATES]]
        self._own = _own_rows(self._keys)

    def target(self) -> Target:
        firsts = {
            index: (self._tables[index][own[0]], self._sought_column(index, own[0]))
            for index, own in enumerate(self._own)
            if own
        }
        return _cells_target(self._question, firsts)

    def blocks(self, width: int) -> Iterator[TextBlock]:
        rows = [row for table in self._tables for row in table]
        widths = column_widths(self._columns, rows, width - len(_INDENT))
        if self._question.type == "rows" and rows:
            yield TextBlock([joined(_INDENT, titles_line(self._columns, widths))])
        shared = [n for n in range(len(self._tables[0])) if n not in self._own[0]] if rows else []
        for index, own in enumerate(self._own):
            value = self._question.candidates[index].value
            size = size_of(value) if isinstance(value, list) else "not a list"
            if shared:
                size += f": the shared ones{' and' if own else ' only'}"
            yield TextBlock([joined(number(index), (size, "strong"))])
            for n in own:
                yield self._row(index, n, widths, self._differing(index, n))
        if shared:
            yield TextBlock([plain(f"{_INDENT}{len(shared):,} shared", "strong")])
            yield from (self._row(0, n, widths, ()) for n in shared)

    def _row(self, index: int, n: int, widths: Sequence[int], marked: Collection[str]) -> TextBlock:
        row = self._tables[index][n]
        looks = dict.fromkeys(marked, _LOOKS[index % 2])
        lines = [joined(_INDENT, row_line(row, self._columns, widths, looks))]
        room = len(_INDENT) + sum(widths) + 2 * (len(widths) - 1)
        for column, width in zip(self._columns, widths, strict=True):
            text = plain(value_text(row.get(column)))
            if column in marked and text.cell_len > width:  # Or the difference may be cut off.
                lines += wrapped(text, room, plain(f"{_INDENT}↳ ", "muted"))
        return TextBlock(
            lines, row_target(self._question, row, self._sought_column(index, n), index)
        )

    def _differing(self, index: int, n: int) -> list[str]:
        """The columns in which a row differs from the likest row of another candidate."""
        row = self._keys[index][n]
        others = (
            self._keys[i][m] for i, own in enumerate(self._own) if i != index for m in own[:50]
        )
        apart = ([c for c in self._columns if row.get(c) != other.get(c)] for other in others)
        nearest = min(apart, key=len, default=[])
        return nearest if len(nearest) < len(row) else []

    def _sought_column(self, index: int, n: int) -> str:
        """One that differs, or else the longest, which is least likely to stand elsewhere too."""
        if n in self._own[index] and (differing := self._differing(index, n)):
            return differing[0]
        row = self._tables[index][n]
        return max(self._columns, key=lambda column: len(value_text(row.get(column))))


def column_widths(
    columns: Sequence[str], rows: Sequence[Mapping[str, Json]], width: int
) -> list[int]:
    needs = [widest((value_text(row.get(c)) for row in rows), max(len(c), 3)) for c in columns]
    return shared_out(needs, width - 2 * (len(columns) - 1))


def titles_line(columns: Sequence[str], widths: Sequence[int]) -> Text:
    return Text("  ").join(
        fitted(plain(c, "muted"), w) for c, w in zip(columns, widths, strict=True)
    )


def row_line(
    row: Mapping[str, Json], columns: Sequence[str], widths: Sequence[int], looks: Mapping[str, str]
) -> Text:
    cells = []
    for column, width in zip(columns, widths, strict=True):
        cells.append(fitted(value_text(row.get(column)), width))
        cells[-1].stylize(looks.get(column, ""))
    return Text("  ").join(cells)


def _own_rows(tables: Sequence[RowKeys]) -> list[list[int]]:
    """For each table, the places of the rows that some other lacks."""
    keys = [[tuple(sorted(row.items())) for row in table] for table in tables]
    common = Counter(keys[0]) if len(keys) > 1 else Counter()
    for table in keys[1:]:
        common &= Counter(table)
    own: list[list[int]] = []
    for table in keys:
        left = common.copy()
        own.append([])
        for n, key in enumerate(table):
            left[key] -= 1
            if left[key] < 0:
                own[-1].append(n)
    # Candidates that differ only in order have to be shown whole.
    return own if any(own) else [list(range(len(table))) for table in keys]


def _cells_target(
    question: Question, cells: Mapping[int, tuple[Mapping[str, Json], str]]
) -> Target:
    """`cells` has a row and a column for some of the candidates."""
    values = {index: row.get(column) for index, (row, column) in cells.items()}
    texts = [value_text(value).strip() for value in values.values()]
    is_figure = all(text[-1:].isdigit() and " " not in text for text in texts)
    others = (
        value_text(v) for row, column in cells.values() for c, v in row.items() if c != column
    )
    near = tuple(dict.fromkeys(filter(None, others)))[:6]
    place = Target(question.file, question.page, type="number" if is_figure else "text", near=near)
    return candidates_target(place, [values.get(n) for n in range(max(cells, default=0) + 1)])
