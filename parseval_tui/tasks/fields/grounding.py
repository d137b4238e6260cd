"""Whether an output's value stands in a text, however that text spells it."""

import re
from collections.abc import Hashable, Set
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.texts import normalise
from parseval_tui.tasks.fields.values import Comparer, as_text

# Words of the scripts that part them by spaces, up to Cyrillic; otherwise single characters.
_PIECE = re.compile(r"[0-9a-zß-öø-ӿ]+|\S")


class Haystack:
    """A document's text, or that of a cited place."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._scanned: dict[object, Set[Hashable]] = {}

    def holds(self, comparer: Comparer, value: Json, kind: str) -> bool:
        """Case and line breaks aside. Signs too, as a page shows them in too many ways."""
        reading, scan = comparer.read(value, kind), TYPES[kind].scan
        if reading and scan:
            if scan not in self._scanned:
                self._scanned[scan] = scan(self._text)
            meant = (each.copy_abs() if type(each) is Decimal else each for each in reading[:2])
            is_found = not self._scanned[scan].isdisjoint(meant)
            if is_found or TYPES[kind].is_numeric:
                return is_found
        # Spaces aside, as a page breaks lines anywhere, but never from the middle of a word.
        sought = "".join(normalise(as_text(value), ignore_case=True).split())
        squeezed, edges = self._squeezed
        start = squeezed.find(sought)
        while start >= 0 and not (edges[start] and edges[start + len(sought)]):
            start = squeezed.find(sought, start + 1)
        return start >= 0

    @cached_property
    def _squeezed(self) -> tuple[str, bytearray]:
        """The text without spaces, and for each place in it whether a word can start or end."""
        pieces = _PIECE.findall(normalise(self._text, ignore_case=True))
        edges = bytearray(sum(map(len, pieces)) + 1)
        for place in accumulate(map(len, pieces), initial=0):
            edges[place] = True
        return "".join(pieces), edges
