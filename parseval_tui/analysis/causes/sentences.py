"""One sentence for the cells of a field that share a cause."""

import re
from collections import Counter
from collections.abc import Mapping

from parseval_tui.tasks.task import FieldSpec
from parseval_tui.wording import plural

_Phrases = Mapping[str, tuple[str, str]]
"""By cause: what is said of any such cells, and of cells that share one detail, `{}`."""

_OF_VALUES: _Phrases = {
    "failed": ("are lost with failed items", "are lost with failed items ({})"),
    "missing": ("are missing", "are missing ({})"),
    "invented": ("are given where the gold has none", ""),
    "other": ("are wrong in some other way", "are {}"),
    "format": ("differ only in format", "differ only in {}"),
    "extra-text": ("have extra text", "have extra text {} them"),
    "cut-short": ("are cut short", "are cut short {}"),
    "misread": ("have a few characters misread", ""),
    "scale": ("are off by a power of ten", "are {}"),
    "sign": ("have the wrong sign", ""),
    "currency": ("have the wrong currency", "differ in currency ({})"),
    "day-month": ("have day and month swapped", ""),
    "other-field": ("are another field's value", "are the {}"),
    "other-row": ("are taken from another row", ""),
    "elsewhere": ("are another value of the page", "are another value of the page, {}"),
    "shifted": ("are off by a row", ""),
}
_OF_LISTS: _Phrases = {
    "missing": ("have {parts} missing", ""),
    "invented": ("have {parts} that the gold lacks", ""),
    "cut-off": ("have lost the last {parts}", ""),
    "duplicated": ("have duplicate {parts}", ""),
    "order": ("have {parts} in another order", ""),
}
_OF_PAGES: _Phrases = {
    "failed": ("the parser failed", "the parser failed ({})"),
    "missing": ("{parts} are missing", ""),
    "invented": ("{parts} are added", ""),
    "other": ("wrong in some other way", "{}"),
    "furniture": (
        "headers, footers or page numbers differ",
        "headers, footers or page numbers are {}",
    ),
    "repeated": ("{parts} are repeated", ""),
    "order": ("{parts} are out of order", "{}"),
    "flattened": ("{parts} came as plain text", "{} came as plain text"),
    "structure": ("rows and columns are laid out differently", "{}"),
    "misread": ("characters are misread", "{}"),
}
_PARTS = {
    "text_block": "blocks",
    "reading_order": "blocks",
    "table": "tables or rows",
    "table_teds": "tables or rows",
    "display_formula": "formulas",
    "numbers": "numbers",
    "words": "words",
    "figure_rows": "table lines",
    "repetition": "passages",
    "table_values": "values",
}
_SINGULAR = {"are": "is", "have": "has", "differ": "differs"}
_NOUNS = {
    *("account", "address", "amount", "balance", "city", "code", "company", "country", "currency"),
    *("customer", "date", "description", "discount", "email", "id", "merchant", "name", "number"),
    *("payment", "phone", "price", "quantity", "reference", "subtotal", "supplier", "tax"),
    *("title", "total", "vendor", "weight"),
}
"""Field names that are known to have a plural. `due` and `issued` have none."""
_SHOWN_DETAILS = 2


def sentence(spec: FieldSpec, cause: str, details: Counter[str], stratum: str = "") -> str:
    """`details` counts the cells by their detail. `stratum` is such as `all from acme`."""
    count, said = details.total(), phrase(spec, cause, details)
    if spec.family in ("page", "assertions"):
        said = f"{spec.name}: {said} {'on' if spec.name in _PARTS else 'in'} "
        said += plural(count, "page" if spec.name in _PARTS else "item")
    elif spec.table or spec.type in ("list", "rows"):
        said = f"{spec.name} {_singular(said)} in {plural(count, 'item')}"
    else:
        said = f"{_values(spec.name, count)} {said if count > 1 else _singular(said)}"
    named = [(detail, n) for detail, n in details.most_common() if detail][:_SHOWN_DETAILS]
    if len(details) > 1:
        shares = [_share(cause, *each) for each in named]
        if sum(map(bool, details)) > len(named):
            shares.append("…")
        said += f" ({', '.join(shares)})"
    return f"{said}, {stratum}." if stratum else f"{said}."


def reason(spec: FieldSpec, cause: str, detail: str) -> str:
    """For one cell, beside its values."""
    said = phrase(spec, cause, Counter([detail]))
    return said if spec.family in ("page", "assertions") else _singular(said)


def phrase(spec: FieldSpec, cause: str, details: Counter[str]) -> str:
    if spec.family in ("page", "assertions"):
        phrases, parts = _OF_PAGES, _PARTS.get(spec.name, "parts")
        if cause == "other" and spec.name not in _PARTS and (len(details) > 1 or not any(details)):
            return "wrong"
    elif spec.type in ("list", "rows"):
        phrases, parts = {**_OF_VALUES, **_OF_LISTS}, "rows" if spec.type == "rows" else "entries"
    else:
        phrases, parts = _OF_VALUES, ""
    general, detailed = phrases.get(cause, (cause, ""))
    detail = next(iter(details)) if len(details) == 1 else ""
    if detail and detailed:
        return detailed.format(_detail(cause, detail))
    return general.format(parts=parts)


def _detail(cause: str, detail: str) -> str:
    return f'beside "{detail}"' if cause == "elsewhere" else detail


def _share(cause: str, detail: str, count: int) -> str:
    """Such as `8 the subtotal`."""
    if " are " in detail and cause != "failed":
        return f"{detail} in {count:,}"
    start = {"other-field": "the ", "format": "in ", "failed": "× "}.get(cause, "")
    if cause == "scale":
        start = "is " if count == 1 else "are "
    return f"{count:,} {start}{_detail(cause, detail)}"


def _singular(said: str) -> str:
    verb, _, rest = said.partition(" ")
    return re.sub(r" them$", " it", f"{_SINGULAR.get(verb, verb)} {rest}")


def _values(name: str, count: int) -> str:
    if re.split(r"[_. ]", name)[-1] not in _NOUNS:
        return f"{plural(count, 'value')} of {name}"
    if count == 1:
        return f"1 {name}"
    if name.endswith("y"):
        return f"{count:,} {name[:-1]}ies"
    return f"{count:,} {name}{'es' if name.endswith(('s', 'x')) else 's'}"
