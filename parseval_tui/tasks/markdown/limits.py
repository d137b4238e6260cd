"""The sizes beyond which a page is refused. None of them depends on a clock or a machine."""

from typing import Literal, TypeAlias

from parseval_tui.errors import ParsevalError

PageSide: TypeAlias = Literal["gold", "output"]

MAX_CHARACTERS_WITH_IMAGES = 50_000_000
MAX_CHARACTERS = {"gold": 200_000, "output": 600_000}
MAX_BLOCKS = {"gold": 5_000, "output": 25_000}
MAX_TABLES = 500
MAX_TABLE_CELLS = 50_000
MAX_NODE_PAIRS = 36_000_000
"""TEDS holds a float for each pair of a gold and an output node: this is 288 MB."""
MAX_BLOCK_PAIRS = 2_000_000
BASE_STEPS = 10_000_000
STEPS_A_GOLD_CHARACTER = 1_000
MAX_STEPS = 60_000_000


class PageTooLarge(ParsevalError):
    """A page was refused for its size. `side` says whose fault that is."""

    def __init__(self, side: PageSide, excess: str) -> None:
        remedy = (
            "Split it into pages."
            if side == "gold"
            else "Look for runaway repetition, or for several pages in one output."
        )
        super().__init__(f"The page's {side} is too large to score: {excess}", remedy)
        self.side = side
        # Unpickling calls the class with `args`.
        self.args = (side, excess)


def check_size(side: PageSide, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise PageTooLarge(side, f"{size:,} {unit}, where the limit is {limit:,}")


def check_pairs(gold: int, output: int, limit: int, unit: str) -> None:
    """Refuse work that grows as the product of the two sides, and blame the larger."""
    if gold * output > limit:
        raise PageTooLarge(
            "gold" if gold >= output else "output",
            f"{gold:,} × {output:,} {unit}, where the limit is {limit:,} pairs",
        )


class WorkLimit:
    """Counts the steps of a search whose cost cannot be told beforehand.

    A step is about one comparison of two short strings. The allowance grows with the gold, which
    the output cannot inflate, so that a poor reading of a dense newspaper page is still scored.
    """

    __slots__ = ("_allowed", "_spent")

    def __init__(self, gold_length: int) -> None:
        self._allowed = min(BASE_STEPS + STEPS_A_GOLD_CHARACTER * gold_length, MAX_STEPS)
        self._spent = 0

    def spend(self, steps: int) -> None:
        self._spent += steps
        if self._spent > self._allowed:
            raise PageTooLarge("output", f"matching it takes over {self._allowed:,} steps")

    def compare(self, length: int, other_length: int) -> None:
        """Pay for one edit distance between strings of these lengths."""
        self.spend(1 + (length + 64) * (other_length + 64) // 10_000)
