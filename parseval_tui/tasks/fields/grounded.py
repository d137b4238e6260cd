"""Counts the output values that stand in their document, and at the places cited for them."""

from collections import defaultdict
from decimal import Decimal

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json
from parseval_tui.model import Evidence, Item
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.grounding import Haystack
from parseval_tui.tasks.fields.pairs import walk
from parseval_tui.tasks.fields.score import compare_item
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.tally import Counts
from parseval_tui.tasks.task import Case, DocumentFacts


def ground(
    form: Form, case: Case, locale: str | None, documents: DocumentFacts
) -> dict[str, Counts] | None:
    """Empty for a document with no text, and None for one that cannot be read.

    A failed item's counts are those of its worst case.
    """
    item = case.item
    text = _text(documents, item, item.page)
    if text is None or not text.strip():
        return None if text is None else {}
    values: defaultdict[Field, list[Json]] = defaultdict(list)
    compared = compare_item(form, item, case.output, locale)
    failed = compared.error is not None
    for pair in walk(compared.pairs):
        value = pair.gold if failed else pair.output
        is_quotable = TYPES[pair.field.type].is_printed and type(value) in (str, int, Decimal)
        is_own = pair.kind in ("value", "entry")
        if is_quotable and is_own and not pair.field.absence.absent(value):
            values[pair.field].append(value)
    if failed:
        return {field.name: Counts(sought=len(each), cited=1) for field, each in values.items()}
    document, counts = Haystack(text), {}
    for field, each in values.items():
        found = sum(_holds(document, field, locale, value) for value in each)
        counts[field.name] = Counts(sought=len(each), found=found)
        if evidence := case.output.evidence.get(field.name):
            place = _cited_place(documents, item, evidence, field, locale)
            valid = all(_holds(place, field, locale, value) for value in each)
            counts[field.name] = counts[field.name]._replace(cited=1, valid=int(valid))
    return counts


def _holds(place: Haystack, field: Field, locale: str | None, value: Json) -> bool:
    comparer = field.comparer(locale)
    return any(place.holds(comparer, value, kind) for kind in {field.type, comparer.type_of(value)})


def _cited_place(
    documents: DocumentFacts, item: Item, evidence: Evidence, field: Field, locale: str | None
) -> Haystack:
    """The page, the box or the quote. A quote that is not really there holds nothing."""
    place = Haystack(_text(documents, item, evidence.page or item.page, evidence) or "")
    quote = (evidence.quote or "").strip()
    if not quote:
        return place
    return Haystack(quote if place.holds(field.comparer(locale), quote, "text") else "")


def _text(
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
