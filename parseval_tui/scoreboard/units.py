"""Items grouped by document, the unit of evidence: the pages of one file tend to fail together."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from parseval_tui.model import Item
from parseval_tui.tasks.tally import Tally

Holders: TypeAlias = dict[str, dict[Tally, list[int]]]
"""By field, each of its tallies with the number of the document of every item that has it."""


def document_of(item: Item) -> str:
    """Where the file is not at hand, as in a fresh checkout, an id like `report:3` still tells."""
    if item.file is not None:
        return str(item.file)
    name, _, page = item.id.rpartition(":")
    return name if name and page.isdecimal() else item.id


class Units:
    """The documents of some items, numbered in the order of the ids, so alike on any machine."""

    def __init__(self, items: Iterable[Item]) -> None:
        numbers: dict[str, int] = {}
        self.numbers = {
            item.id: numbers.setdefault(document_of(item), len(numbers))
            for item in sorted(items, key=lambda item: item.id)
        }
        self.documents = len(numbers)

    @property
    def has_pages(self) -> bool:
        """Some document is more than one item."""
        return self.documents < len(self.numbers)

    def holders(self, tallies: Iterable[tuple[str, Iterable[Tally]]]) -> Holders:
        """Given each item's id and tallies."""
        documents: defaultdict[Tally, list[int]] = defaultdict(list)
        for id, cells in tallies:
            number = self.numbers[id]
            for cell in cells:
                documents[cell].append(number)
        holders: Holders = {}
        for cell, numbers in documents.items():
            holders.setdefault(cell.field, {})[cell] = numbers
        return holders
