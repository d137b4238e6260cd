"""A page as blocks in reading order: the one source of its PDF, its gold and its outputs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str


@dataclass(frozen=True, slots=True)
class Steps:
    entries: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Formula:
    latex: str


@dataclass(frozen=True, slots=True)
class Figure:
    bars: tuple[int, ...]
    """Heights, in hundredths of the figure's."""
    height: float


@dataclass(frozen=True, slots=True)
class TableCell:
    text: str
    row: int
    column: int
    rowspan: int
    colspan: int


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[str, ...]
    """Cells between bars. `<` is merged with the cell on its left, `^` with the one above."""
    header_rows: int = 1

    @property
    def grid(self) -> list[list[str]]:
        return [[text.strip() for text in row.split("|")] for row in self.rows]

    @property
    def merged(self) -> bool:
        return any(cell.rowspan * cell.colspan > 1 for cell in self.cells())

    def cells(self) -> Iterator[TableCell]:
        grid = self.grid
        for row, texts in enumerate(grid):
            for column, text in enumerate(texts):
                if text not in ("<", "^"):
                    under = [later[column] for later in grid[row + 1 :]]
                    yield TableCell(
                        text, row, column, _span(under, "^"), _span(texts[column + 1 :], "<")
                    )


def _span(following: list[str], mark: str) -> int:
    return 1 + next((n for n, text in enumerate(following) if text != mark), len(following))


Block: TypeAlias = Heading | Paragraph | Steps | Formula | Figure | Table


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    id: str
    title: str = ""
    columns: tuple[tuple[Block, ...], ...]
    language: Literal["en", "zh", "ja"] = "en"
    scan: bool = False

    @property
    def kind(self) -> str:
        return self.id.partition("-")[0]

    @property
    def blocks(self) -> list[Block]:
        title = [Heading(self.title, 1)] if self.title else []
        return [*title, *(block for column in self.columns for block in column)]
