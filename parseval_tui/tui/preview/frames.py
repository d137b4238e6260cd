"""What the pane asks of the drawing process, and what it gets back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from parseval_tui.pages.grid import WordGrid
from parseval_tui.pages.marks import Side
from parseval_tui.pages.target import Target

Mode: TypeAlias = Literal["text", "image"]
GraphicsProtocol: TypeAlias = Literal["kitty", "iterm2", "sixel"]
Medium: TypeAlias = Literal["blocks", "dots"] | GraphicsProtocol
StyledText: TypeAlias = tuple[str, str]
"""Text and its look: "gold", "output", "both", nothing, or a pair of colours as Rich names it."""


@dataclass(frozen=True, slots=True)
class Viewport:
    page: int
    mode: Mode
    centre: tuple[float, float]
    """In points, on the page turned so that its text is upright."""
    scale: float
    """Pixels a point in the image view."""
    corner: tuple[int, int] | None = None
    """The first column and row of the text view; None puts `centre` in the middle."""
    side: Side | None = None
    """The value that the view was last centred on, until it is moved."""


@dataclass(frozen=True, slots=True)
class Move:
    kind: Literal["pan", "zoom", "readable", "turn", "toggle", "recentre"]
    step: int = 0
    """Downwards, inwards or forwards."""
    across: int = 0


@dataclass(frozen=True, slots=True)
class Pixels:
    """What a terminal with graphics has, across and down."""

    cell: tuple[int, int] = 8, 16
    most: tuple[int, int] = 2400, 2400
    """In one picture."""


_USUAL_PIXELS = Pixels()


@dataclass(frozen=True, slots=True)
class Draw:
    """Draw the view that these moves lead to. With no view, start at the values."""

    target: Target
    size: tuple[int, int]
    """In cells."""
    medium: Medium
    ocr_cache: Path
    modes: tuple[Mode, Mode] = ("text", "image")
    """How to open a page that has text, and a scan."""
    view: Viewport | None = None
    moves: tuple[Move, ...] = ()
    pixels: Pixels = _USUAL_PIXELS


@dataclass(frozen=True, slots=True)
class Recognise:
    """Put a page's OCR in the cache."""

    file: Path
    page: int
    ocr_cache: Path


@dataclass(frozen=True, slots=True)
class Export:
    """Give the whole marked page as a PNG."""

    target: Target
    page: int
    ocr_cache: Path


@dataclass(frozen=True, slots=True)
class LayOut:
    """Give a page's words on a grid. With no page, the one where the target's values stand."""

    target: Target
    page: int | None
    columns: int
    ocr_cache: Path


@dataclass(frozen=True, slots=True)
class PageText:
    grid: WordGrid
    page: int
    pages: int
    start: int
    """The index of the word where the target's first value begins."""
    is_ocr: bool


@dataclass(frozen=True, slots=True)
class Sighting:
    side: Side
    note: str
    """Where the value is if not in view, and how sure that is."""


@dataclass(frozen=True, slots=True)
class Picture:
    protocol: GraphicsProtocol
    cells: tuple[int, int]
    """The columns and rows that it fills."""
    data: str


@dataclass(frozen=True, slots=True)
class Frame:
    view: Viewport
    pages: int
    zoom: float
    """1 when the whole page is in view."""
    scan: bool
    ocr: Literal["", "done", "wanted", "unavailable"]
    sightings: tuple[Sighting, ...]
    next_ocr: int | None
    """A page whose OCR would improve this frame."""
    lines: tuple[tuple[StyledText, ...], ...] = ()
    picture: Picture | None = None
    """In place of lines."""


def look_of(side: Side) -> str:
    """No candidate may stand out more than another, as gold does beside an output."""
    if side.isdecimal():
        return "odd" if int(side) % 2 else "even"
    return side
