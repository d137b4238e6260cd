"""`figure_rows`: the share of the page's table lines that the output keeps as one row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from parseval_tui.checks.checker import Checked
from parseval_tui.tasks.judge.lines import MOST_LINES, against_page, line_pair, row_text
from parseval_tui.tasks.judge.reading import PlainOutput
from parseval_tui.tasks.markdown.strict.characters import fold
from parseval_tui.tasks.text_layer import GRID, Phrase, TextLayer, lines_of

_FIGURE_CELL = re.compile(r"(?:[A-Z]{3} )?[^\w\n]*+\d[\W\d]*+(?:[A-Z]{3}|[kKmMBx]|bn|pts?|bps)?")
_FIGURE = re.compile(r"(\( ?[$€£¥]? ?|(?<![\w%)])-[$€£¥]?)?(\d++(?:[.,]\d++)*+)")
_WORD = re.compile(r"[^\W\d_]{3}")
_RAISED = re.compile(r"\^\{?")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MOST_CANDIDATES = 500
_MOST_CELLS = 30
_PROSE_WORDS = 6

_FAULTS = {
    "order": "figures are in other columns",
    "structure": "figures are under another label",
    "misread": "a row has other figures",
    "flattened": "",
    "missing": "",
}


class _Line(NamedTuple):
    phrases: Sequence[Phrase]
    label: str
    """The letters and digits of the text just before the first figure."""
    figures: tuple[str, ...]


class _Row(NamedTuple):
    cells: Sequence[str]
    letters: str
    figures: tuple[str, ...]


def check_figure_rows(layer: TextLayer, output: PlainOutput, explains: bool) -> Checked | None:
    lines = _table_lines(layer)
    if not lines:
        return None
    rows = _Rows(output, {line.label for line in lines})
    lost = [line for line in lines if not rows.take(line)]
    lost = [line for line in lost if not rows.take_apart(line)]
    if not lost:
        return Checked(1.0)
    faults = [rows.fault(line) for line in lost[:MOST_LINES]]
    cause = Counter(cause for cause, _ in faults).most_common(1)[0][0]
    pairs = (line_pair(line.phrases, row) for line, (_, row) in zip(lost, faults, strict=False))
    first = row_text(phrase.text for phrase in lost[0].phrases)[:80]
    return Checked(
        (len(lines) - len(lost)) / len(lines),
        f'{len(lost):,} of {len(lines):,} table lines are not kept as a row, such as "{first}"',
        cause=cause,
        how=_FAULTS[cause],
        detail=against_page(pairs) if explains else None,
    )


def _table_lines(layer: TextLayer) -> list[_Line]:
    # Prose beside a table stands level with its lines, but the file goes on with the prose.
    prose = {
        id(phrase)
        for phrase, following in pairwise(layer)
        if following.line != phrase.line and phrase.text.count(" ") >= _PROSE_WORDS
        if following.text.count(" ") >= _PROSE_WORDS // 2
    }
    levels = lines_of(p for p in layer if not p.is_furniture and id(p) not in prose)
    lines = [line for phrases in levels if len(phrases) > 1 and (line := _line(phrases))]
    return [
        line
        for at, line in enumerate(lines)
        if len(line.label) > 2 or _is_in_table(line, lines[max(at - 3, 0) : at + 4])
    ]


def _line(phrases: Sequence[Phrase], fewest: int = 2) -> _Line | None:
    texts = [phrase.text if phrase.text.isascii() else fold(phrase.text) for phrase in phrases]
    places = [place for place, text in enumerate(texts) if _FIGURE_CELL.fullmatch(text)]
    if len(places) < fewest:
        return None
    first, last = places[0], places[-1]
    worded = [place for place in range(first) if any(map(str.isalpha, texts[place]))]
    start = worded[-1] if worded else first
    label = _letters(texts[start]) if worded else ""
    return _Line(phrases[start : last + 1], label, _figures(texts[first : last + 1]))


def _is_in_table(line: _Line, around: Sequence[_Line]) -> bool:
    """Figures with no label may be a chart's or a formula's, which do not stand in columns."""
    first, last = line.phrases[0].box, line.phrases[-1].box
    axis = 0 if abs(last[0] - first[0]) >= abs(last[1] - first[1]) else 1
    if len(line.phrases) == 2 and abs(last[axis] - first[axis]) > GRID / 2:
        return False  # A chart's left axis and its right one.

    def shared_columns(other: _Line) -> int:
        spans = [phrase.box[axis::2] for phrase in other.phrases]
        own = (phrase.box[axis::2] for phrase in line.phrases)
        return sum(any(a < end and start < b for a, b in spans) for start, end in own)

    level, needed = line.phrases[0].line, max(2, 0.6 * len(line.phrases))
    near = (other for other in around if 0 < abs(other.phrases[0].line - level) <= 5)
    return any(shared_columns(other) >= needed for other in near)


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).casefold()


def _figures(cells: Sequence[str]) -> tuple[str, ...]:
    """A raised mark is joined to its figure, as in the page's own text."""
    found = _FIGURE.findall(_RAISED.sub("", " | ".join(cells)))
    return tuple(f"-{digits}" if sign else digits for sign, digits in found)


class _Rows:
    """The output's rows. Each can stand for one of the page's lines."""

    def __init__(self, output: PlainOutput, labels: set[str]) -> None:
        self._labels = labels
        self._rows: list[_Row] = []
        self._holding: defaultdict[str, list[int]] = defaultdict(list)
        self._taken: set[int] = set()
        for cells in output.rows:
            if figures := _figures(cells):
                for figure in set(figures):
                    self._holding[figure].append(len(self._rows))
                self._rows.append(_Row(cells, _letters("".join(cells)), figures))

    def take(self, line: _Line) -> bool:
        if (number := self._row_for(line)) is not None:
            self._taken.add(number)
        return number is not None

    def take_apart(self, line: _Line) -> bool:
        """Tables side by side share their lines, and are rightly given one after the other."""
        rest, taken = line.phrases, []
        while 0 < len(rest) <= _MOST_CELLS:
            for cut in range(len(rest), 1, -1):
                part, after = _line(rest[:cut], fewest=1), _line(rest[cut:], fewest=1)
                is_own_table = cut == len(rest) or (after and (after.label or not line.label))
                if part and is_own_table and (number := self._row_for(part)) is not None:
                    taken.append(number)
                    rest = rest[cut:]
                    break
            else:
                return False
        self._taken.update(taken)
        return not rest

    def _row_for(self, line: _Line) -> int | None:
        for number in self._with_all(line):
            row = self._rows[number]
            if _has_figures(row, line) and self._has_label(row, line):
                return number
        return None

    def fault(self, line: _Line) -> tuple[str, str]:
        """The cause, and the row that the output has in the line's place."""
        rows = (self._rows[number] for number in self._with_all(line))
        whole = [row for row in rows if len(row.figures) >= len(line.figures)]
        for row in whole:
            if len(row.figures) <= 2 * len(line.figures) + 2:
                cause = "structure" if _has_figures(row, line) else "order"
                return cause, row_text(row.cells)
        if whole:
            is_table = len(whole[0].cells) > 1
            return "structure" if is_table else "flattened", row_text(whole[0].cells)
        shared = Counter(n for f in set(line.figures) for n in self._holding[f][:_MOST_CANDIDATES])
        for number, count in shared.most_common(_MOST_CANDIDATES):
            row = self._rows[number]
            is_like = line.label in row.letters if line.label else 2 * count >= len(line.figures)
            if is_like and len(row.cells) > 1 and number not in self._taken:
                return "misread", row_text(row.cells)
        if all(self._holding[figure] for figure in line.figures):
            parts = dict.fromkeys(self._holding[figure][0] for figure in line.figures)
            pieces = [self._rows[number].cells for number in parts]
            cause = "structure" if all(len(cells) > 1 for cells in pieces) else "flattened"
            return cause, "\n".join(map(row_text, pieces))
        return "missing", ""

    def _with_all(self, line: _Line) -> Iterator[int]:
        """The free rows that have all of a line's figures."""
        wanted = set(line.figures)
        rarest = min((self._holding[figure] for figure in wanted), key=len)
        for number in rarest[:_MOST_CANDIDATES]:
            if number not in self._taken and wanted.issubset(self._rows[number].figures):
                yield number

    def _has_label(self, row: _Row, line: _Line) -> bool:
        """A label that wraps is longer in the output. `Total revenue` is still not `Revenue`."""
        own = _letters(row.cells[0])
        is_anothers = own != line.label and line.label in own and own in self._labels
        return not line.label or (line.label in row.letters and not is_anothers)


def _has_figures(row: _Row, line: _Line) -> bool:
    """One after the other. A heading's cells wrap, so they can hold other lines' figures too."""
    if f" {' '.join(line.figures)} " in f" {' '.join(row.figures)} ":
        return True
    if sum(_WORD.search(cell) is not None for cell in row.cells[1:]) < 2:
        return False
    cells = (f" {' '.join(_figures([cell]))} " for cell in row.cells)
    wanted = (_figures([fold(p.text)]) for p in line.phrases[1 if line.label else 0 :])
    return all(any(f" {' '.join(own)} " in cell for cell in cells) for own in wanted if own)
