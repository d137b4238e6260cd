"""An output with no gold beside it: as written, but with its tables as grids, open at the error."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import Indel
from rich.text import Text

from parseval_tui.errors import ParsevalError
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.page_detail import Grid
from parseval_tui.tui.drawing.diff import shown
from parseval_tui.tui.drawing.grid import MOST_COLUMNS, whole_grid_blocks
from parseval_tui.tui.drawing.text import TextBlock, paragraphs, plain, value_text
from parseval_tui.wording import NOTHING

_QUOTE = re.compile(r"""(?<!\w)(?:["“`]([^"”`\n]{3,80})["”`]|['‘]([^'’\n]{3,80})['’])(?!\w)""")
_FIGURE = re.compile(r"\d[\d.,]+\d")
_BOLD = re.compile(r"\*\*(?=[^\s*])([^*]+)\*\*")
_BREAK = re.compile(r"<br\s*/?>", re.I)


@dataclass(frozen=True, slots=True)
class Suspects:
    in_output: tuple[str, ...]
    """Texts that may be wrong, the likeliest first."""
    on_page: str | None
    """What the page may have in place of the first."""


def listed_figures(reason: str, word: str) -> list[str]:
    """Those that a numbers cell's reason gives as `missing` or as `invented`."""
    clauses = (clause for clause in reason.split("; ") if clause.startswith(f"{word} "))
    return [each.rstrip(",") for clause in clauses for each in re.findall(r"\S*\d\S*", clause)]


def suspects(cell: Cell) -> Suspects:
    """What a judge's objection quotes, then the figures that the page's own text lacks."""
    output, named = value_text(cell.output), []
    if cell.type == "judge" and cell.machine == "wrong":
        named = [double or single for double, single in _QUOTE.findall(cell.reason)]
        named += _FIGURE.findall(cell.reason)
    numbers = cell.reason if cell.type == "page" else cell.numbers_reason
    invented = [each.strip("-−+%()") for each in listed_figures(numbers, "invented")]
    # A figure that stands in the output several times does not say which of them is wrong.
    invented.sort(key=lambda each: len(_pattern([each]).findall(output)))
    found = [each for each in (*named, *invented) if _pattern([each]).search(output)]
    absent = [each for each in named if each not in found] + listed_figures(numbers, "missing")
    if found and absent:
        absent.sort(key=lambda each: Indel.normalized_distance(each, found[0]))
    return Suspects(tuple(found), next(iter(absent or found), None))


def output_blocks(cell: Cell, width: int) -> Iterator[TextBlock]:
    text, wrong = value_text(cell.output).strip("\n"), suspects(cell).in_output
    if not text.strip():
        yield TextBlock([plain(NOTHING, "muted")])
        return
    stressed, first = _pattern(wrong), _pattern(wrong[:1])
    for piece in _pieces(text):
        if isinstance(piece, Grid):
            yield from whole_grid_blocks(piece, width, stressed, first)
            continue
        for block in paragraphs(piece, width):
            lines = [_stressed(line, stressed) for line in block.lines]
            is_first = first.search(" ".join(line.plain.strip() for line in lines))
            yield TextBlock(lines, is_opening=bool(is_first))


def under(heading: Sequence[Text], blocks: Iterator[TextBlock]) -> Iterator[TextBlock]:
    return (replace(block, heading=(*heading, *block.heading)) for block in blocks)


def _stressed(line: Text, pattern: re.Pattern[str]) -> Text:
    text = Text(shown(line.plain))
    text.highlight_regex(pattern, "figure")
    return text


def _pattern(texts: Sequence[str]) -> re.Pattern[str]:
    """Any of these, but not as part of a longer figure."""
    either = "|".join(map(re.escape, filter(None, texts))) or "(?!)"
    return re.compile(rf"(?<!\d)(?<!\d[.,])(?:{either})(?![.,]?\d)")


def _cell_text(written: str) -> str:
    """Without the stars of bold type, which would take the room of a column."""
    return _BOLD.sub(r"\1", _BREAK.sub("\n", written)).strip()


def _pieces(text: str) -> Iterator[str | Grid]:
    """A table that cannot be drawn whole stays text, so nothing of the output is hidden."""
    # They would slow the console's start.
    from parseval_tui.tasks.markdown.strict import table_syntax as syntax
    from parseval_tui.tasks.markdown.tables import as_grid

    text = text.replace("\r\n", "\n")
    starts = re.compile(
        rf"^(?=[^\n|]*+\|[^\n]*+\n{syntax.PIPE_RULE})|(?P<html>(?i:<table(?=[\s>])))", re.M
    )
    done = 0
    while start := starts.search(text, done):
        try:
            if start["html"]:
                table = syntax.read_html_table(text, start.start())
            else:
                table = syntax.read_pipe_table(text, start.start(), "output")
        except ParsevalError:
            break
        rows = [[c._replace(text=_cell_text(c.text)) for c in r] for r in table.rows]
        grid = as_grid("", rows)
        columns = max((c.column + c.colspan for row in grid.rows for c in row), default=0)
        if not 0 < columns <= MOST_COLUMNS:
            break
        yield from filter(None, [text[done : start.start()].removesuffix("\n"), table.outside])
        yield grid
        done = table.end
    if rest := text[done:]:
        yield rest
