"""One assertion, and the checking of the line that it is read from."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Literal, TypeAlias

from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import Json, dumps

AssertionRules: TypeAlias = Literal["strict", "olmocr"]

PREFIX = "assert:"
RELATIONS = ("up", "down", "left", "right", "top_heading", "left_heading")
STYLES = ("heading", "bold", "italic")
MAX_TEXT = 10_000

KEYS: Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "present": (("text",), ("case_sensitive", "first_n", "last_n")),
    "absent": (("text",), ("case_sensitive", "first_n", "last_n")),
    "order": (("before", "after"), ()),
    "table": (("cell",), (*RELATIONS, "ignore_markdown_tables")),
    "math": (("math",), ("ignore_dollar_delimited",)),
    "baseline": (
        (),
        (
            *("max_length", "max_length_skips_image_alt_tags"),
            *("max_repeats", "check_disallowed_characters"),
        ),
    ),
    "format": (("text", "format"), ("case_sensitive",)),
    "footnote": (("marker",), ("appears_before_marker", "appears_after_marker")),
}
"""By type, the keys that it needs and those that it may have."""

_OF_ANY = ("id", "type", "pdf", "page", "item", "max_diffs")
_IGNORED = ("url", "checked")
_OPTIONS = (
    *("max_diffs", "case_sensitive", "ignore_markdown_tables", "ignore_dollar_delimited"),
    *("max_length_skips_image_alt_tags", "max_repeats", "check_disallowed_characters"),
)
_WANTED = {str: "text in quotes", int: "a whole number, 0 or more", bool: "true or false"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Assertion:
    """The attributes are the keys of its line."""

    id: str
    type: str
    pdf: str = ""
    page: int = 0
    item: str = ""
    max_diffs: int = 0
    text: str = ""
    case_sensitive: bool = True
    first_n: int = 0
    last_n: int = 0
    before: str = ""
    after: str = ""
    cell: str = ""
    up: str = ""
    down: str = ""
    left: str = ""
    right: str = ""
    top_heading: str = ""
    left_heading: str = ""
    ignore_markdown_tables: bool = False
    math: str = ""
    ignore_dollar_delimited: bool = False
    max_length: int = -1
    """Below 0: there is no limit."""
    max_length_skips_image_alt_tags: bool = False
    max_repeats: int = 30
    check_disallowed_characters: bool = True
    format: str = ""
    marker: str = ""
    appears_before_marker: str = ""
    appears_after_marker: str = ""

    def line(self) -> dict[str, Json]:
        """Without the keys that have their default."""
        values = ((key, getattr(self, key.name)) for key in fields(self))
        return {key.name: value for key, value in values if value != key.default}

    def claim(self) -> dict[str, Json]:
        """What it says of its page."""
        return {k: v for k, v in self.line().items() if k not in ("id", "pdf", "page", "item")}


_TYPES: Mapping[str, object] = {key.name: key.type for key in fields(Assertion)}


def assertion_of(line: Mapping[str, Json]) -> Assertion:
    """Raises `InputError`, to which the caller adds the place."""
    kind = line.get("type")
    if not isinstance(kind, str) or kind not in KEYS:
        cause = "has no type" if kind is None else f"has the unknown type {dumps(kind)[:40]}"
        raise InputError(f"the assertion {cause}", suggest(str(kind or "")[:40], KEYS))
    needed, optional = KEYS[kind]
    known = (*_OF_ANY, *needed, *optional)
    given = {}
    for key, value in line.items():
        # A table of all types, written out as lines, has a null for each key of the other types.
        if key in _IGNORED or (value is None and key in _TYPES):
            continue
        if key not in known:
            cause = f'an assertion of type "{kind}" has no key "{key[:40]}"'
            raise InputError(cause, suggest(key[:40], known))
        given[key] = _checked(key, value)
    for key in ("id", *needed):
        if not str(given.get(key, "")).strip():
            raise InputError(f'the assertion has no "{key}"', "Add it.")
    assertion = Assertion(**given)
    if bool(assertion.item) == bool(assertion.pdf) or bool(assertion.pdf) != bool(assertion.page):
        remedy = 'Give "pdf" and "page" (from 1), or "item" alone.'
        raise InputError("the assertion does not name one page", remedy)
    if kind == "format" and assertion.format not in STYLES:
        cause = f'there is no format "{assertion.format[:40]}"'
        raise InputError(cause, suggest(assertion.format[:40], STYLES))
    if any(map(str.isspace, assertion.marker)):
        raise InputError('"marker" has a space in it', 'Give the mark alone, such as "1" or "a".')
    return assertion


def _checked(key: str, value: Json) -> Json:
    wanted = _TYPES[key]
    if key in ("id", "item", "marker") and type(value) is int:
        return str(value)
    # pandas writes a column that has gaps as 2.0.
    if wanted is int and not isinstance(value, str | bool) and str(value).endswith(".0"):
        value = int(value)
    if type(value) is not wanted or (wanted is int and value < 0):
        remedy = f"It must be {next(words for kind, words in _WANTED.items() if kind is wanted)}."
        raise InputError(f'"{key}" is {dumps(value)[:40]}', remedy)
    if isinstance(value, str) and len(value) > MAX_TEXT:
        cause = f'"{key}" is longer than the limit of {MAX_TEXT:,} characters'
        raise InputError(cause, "Assert a sentence or two.")
    return value


def in_words(claim: Mapping[str, Json]) -> str:
    """One line for a reviewer, which leaves none of its keys out."""
    options = [f"{key} = {dumps(claim[key])}" for key in _OPTIONS if key in claim]
    return f"{_gist(claim)} ({', '.join(options)})" if options else _gist(claim)


def _gist(claim: Mapping[str, Json]) -> str:
    kind, text = claim["type"], claim.get("text")
    if kind == "order":
        return f'"{claim["before"]}" comes before "{claim["after"]}"'
    if kind == "table":
        around = (f'{key.replace("_", " ")} "{claim[key]}"' for key in RELATIONS if key in claim)
        return ", ".join([f'a table has the cell "{claim["cell"]}"', *around])
    if kind == "math":
        return f"a formula has {claim['math']}"
    if kind == "format":
        return f'"{text}" is {"a heading" if claim["format"] == "heading" else claim["format"]}'
    if kind == "footnote":
        sides = (("after", "appears_before_marker"), ("before", "appears_after_marker"))
        beside = (f'{word} "{claim[key]}"' for word, key in sides if key in claim)
        return " ".join([f"the footnote mark {claim['marker']} is there", *beside])
    if kind == "baseline":
        if "max_length" in claim:
            return f"there are at most {claim['max_length']} letters and digits"
        return "the page is not empty, looping or in a stray script"
    ends = [f"{end} {claim[f'{end}_n']}" for end in ("first", "last") if f"{end}_n" in claim]
    where = f"in the {' and '.join(ends)} characters" if ends else "there"
    return f'"{text}" is {"not " if kind == "absent" else ""}{where}'
