"""Whether output values stand in their document, however it spells them."""

import re
from collections import defaultdict
from collections.abc import Hashable, Set
from decimal import Decimal
from functools import cached_property
from itertools import accumulate

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json
from parseval_tui.model import Evidence, Item
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.pairs import walk
from parseval_tui.tasks.fields.score import compare_item
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.texts import normalise
from parseval_tui.tasks.fields.values import Comparer, as_text
from parseval_tui.tasks.tally import Counts
from parseval_tui.tasks.task import Case, DocumentFacts

# Words of the scripts that part them by spaces, up to Cyrillic; otherwise single characters.
_PIECE = re.compile(r"[0-9a-zß-öø-ӿ]+|\S")
_BROKEN_WORD = re.compile(r"(?<=[^\W\d])(?:[-‐]|\u00ad)[ \t]*\r?\n\s*(?=[^\W\d])")


class Haystack:
    """A document's text, or that of a cited place."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._scanned: dict[object, Set[Hashable]] = {}

    def holds(self, comparer: Comparer, value: Json, kind: str) -> bool:
        """Case and line breaks aside. Signs too, as a page shows them in too many ways."""
        if self._holds(comparer, value, kind):
            return True
        return self._unbroken is not None and self._unbroken._holds(comparer, value, kind)

    @cached_property
    def _unbroken(self) -> "Haystack | None":
        """A hyphen at the end of a line may belong to the word or only break it."""
        text, breaks = _BROKEN_WORD.subn("", self._text)
        return Haystack(text) if breaks else None

    def _holds(self, comparer: Comparer, value: Json, kind: str) -> bool:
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


def ground(
    form: Form, case: Case, locale: str | None, documents: DocumentFacts
) -> dict[str, Counts] | None:
    """Empty for a document with no text, and None for one that cannot be read.

    A failed item's counts are those of its worst case.
    """
    item = case.item
    text = document_text(documents, item, item.page)
    if text is None or not text.strip():
        return None if text is None else {}
    values: defaultdict[Field, list[Json]] = defaultdict(list)
    compared = compare_item(form, item, case.output, locale)
    failed = compared.error is not None
    for pair in walk(compared.pairs):
        value = pair.gold if failed else pair.output
        if pair.kind in ("value", "entry") and is_quotable(pair.field, value):
            values[pair.field].append(value)
    if failed:
        return {field.name: Counts(sought=len(each), cited=1) for field, each in values.items()}
    document, counts = Haystack(text), {}
    for field, each in values.items():
        found = sum(is_on_page(document, field, locale, value) for value in each)
        counts[field.name] = Counts(sought=len(each), found=found)
        if evidence := case.output.evidence.get(field.name):
            place = _cited_place(documents, item, evidence, field, locale)
            valid = all(is_on_page(place, field, locale, value) for value in each)
            counts[field.name] = counts[field.name]._replace(cited=1, valid=int(valid))
    return counts


def is_quotable(field: Field, value: Json) -> bool:
    """Whether a page could have it in print, as it could not a `true`."""
    is_printed = TYPES[field.type].is_printed and type(value) in (str, int, Decimal)
    return is_printed and not field.absence.absent(value)


def is_on_page(place: Haystack, field: Field, locale: str | None, value: Json) -> bool:
    comparer = field.comparer(locale)
    return any(place.holds(comparer, value, kind) for kind in {field.type, comparer.type_of(value)})


def _cited_place(
    documents: DocumentFacts, item: Item, evidence: Evidence, field: Field, locale: str | None
) -> Haystack:
    """The page, the box or the quote. A quote that is not really there holds nothing."""
    place = Haystack(document_text(documents, item, evidence.page or item.page, evidence) or "")
    quote = (evidence.quote or "").strip()
    if not quote:
        return place
    return Haystack(quote if place.holds(field.comparer(locale), quote, "text") else "")


def document_text(
    documents: DocumentFacts, item: Item, page: int | None, evidence: Evidence | None = None
) -> str | None:
    if item.file is None or not documents.digest(item.file):
        return None
    try:
        if evidence and evidence.box:
            return documents.text_in_box(item.file, page or 1, evidence.box)
        return documents.text(item.file, page)
    except ParsevalError:
        return None
