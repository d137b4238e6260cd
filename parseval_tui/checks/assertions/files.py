"""Reads the files of assertions, and finds the item that each one is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.checks.assertions.assertion import Assertion, AssertionRules, assertion_of
from parseval_tui.checks.assertions.readings import READINGS
from parseval_tui.datasets.entries import Entry, composed
from parseval_tui.datasets.folders import assertion_files
from parseval_tui.datasets.json_files import read_json
from parseval_tui.datasets.page_names import PageNames, place_of
from parseval_tui.errors import InputError, suggest
from parseval_tui.model import Item
from parseval_tui.textio import read_text

AUTOMATIC = "baseline"
"""The group of the assertions that the benchmark adds by itself."""


@dataclass(frozen=True, slots=True)
class PlacedAssertion:
    assertion: Assertion
    item: str
    group: str
    """Its file's name."""


def read_assertions(
    path: Path, items: Sequence[Item], rules: AssertionRules
) -> list[PlacedAssertion]:
    """From a file, or the `.jsonl` files of a folder. Raises `InputError`."""
    names, ids = PageNames(items), {item.id for item in items}
    placed: list[PlacedAssertion] = []
    seen: dict[str, Entry] = {}
    for entry in _entries(path):
        try:
            if entry.flaw:
                raise InputError(entry.flaw, "Correct it.")
            assertion = assertion_of(entry.data)
            check_texts(assertion, rules)
            item = _item_of(assertion, names, ids)
        except InputError as error:
            raise entry.error(error.cause, error.remedy) from None
        if (first := seen.setdefault(assertion.id, entry)) is not entry:
            cause = f'the id "{assertion.id}" is also in {first.source.name}, {first.place}'
            raise entry.error(cause, "Give each assertion an id of its own.")
        placed.append(PlacedAssertion(assertion, item, entry.source.name if path.is_dir() else ""))
    return placed + (_automatic(placed, items, names) if rules == "olmocr" else [])


def check_texts(assertion: Assertion, rules: AssertionRules) -> None:
    """Raises `InputError` on an assertion that would be true of any page, or of none."""
    for key in ("text", "before", "after", "cell"):
        if not (text := getattr(assertion, key)):
            continue
        sought = READINGS[rules].sought(text)
        if not sought.strip():
            raise InputError(f'"{key}" is only markup', "Give text that a reader sees.")
        if assertion.type == "order" and assertion.max_diffs > len(sought) // 2:
            cause = f'"max_diffs" is over half the length of "{key}"'
            raise InputError(cause, "Lower it, or give a longer text.")


def _entries(path: Path) -> Iterator[Entry]:
    files = assertion_files(path)
    if not files:
        raise InputError("the folder has no .jsonl file", "Check [dataset] assertions.", path)
    for file in files:
        if (text := read_text(file)).strip():
            yield from read_json(text, file, "type")


def _item_of(assertion: Assertion, names: PageNames, ids: set[str]) -> str:
    if assertion.pdf:
        return names.item(assertion.pdf, assertion.page).id
    if (id := composed(assertion.item.strip())) in ids:
        return id
    raise InputError(f'the dataset has no item "{id}"', suggest(id[:200], sorted(ids)[:2000]))


def _automatic(
    placed: Sequence[PlacedAssertion], items: Sequence[Item], names: PageNames
) -> list[PlacedAssertion]:
    """A `baseline` assertion on the first page of each document that has none."""
    documents = {item.id: place_of(item)[0] for item in items}
    written = {documents[each.item]: each.assertion.pdf for each in placed if each.assertion.pdf}
    covered = {documents[each.item] for each in placed if each.assertion.type == "baseline"}
    added = []
    for item in sorted(items, key=lambda item: item.page or 1):
        if (document := documents[item.id]) not in covered:
            covered.add(document)
            name = written.get(document) or (names.name(item) or (item.id,))[0]
            assertion = Assertion(id=f"{name}_baseline", type="baseline", item=item.id)
            added.append(PlacedAssertion(assertion, item.id, AUTOMATIC))
    return added
