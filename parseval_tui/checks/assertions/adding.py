"""Adds a line to the user's file of assertions, and takes it out again."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from parseval_tui.checks.assertions.assertion import Assertion, assertion_of
from parseval_tui.checks.assertions.files import check_texts, read_assertions
from parseval_tui.config.edit import DatasetEdit, draft_of, save
from parseval_tui.config.schema import Config
from parseval_tui.datasets.page_names import PageNames
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Dataset, Item
from parseval_tui.textio import decode, encoded_like, free_path, write_atomically

_IN_A_FOLDER = "added.jsonl"


def new_assertion(
    config: Config, dataset: Dataset, item: Item, claim: Mapping[str, Json]
) -> Assertion:
    """Its id follows from what it says, so that two people's files merge. Raises `InputError`."""
    id = f"{item.id}_{claim['type']}_{digest(claim)[:6]}"
    assertion = assertion_of({**claim, "id": id, "item": item.id})
    check_texts(assertion, config.dataset.assertion_rules)
    if path := config.dataset.assertions:
        for known in read_assertions(path, dataset.items, config.dataset.assertion_rules):
            is_same = known.item == item.id and known.assertion.claim() == assertion.claim()
            if is_same or known.assertion.id == id:
                raise InputError(f'that is asserted already, as "{known.assertion.id}"')
    if item.page and (name := PageNames(dataset.items).name(item)):
        return replace(assertion, item="", pdf=name[0], page=name[1])
    return assertion


def add_assertion(config: Config, assertion: Assertion) -> Path:
    """With no file yet, makes one and names it in gates.toml. Gives the file."""
    if path := config.dataset.assertions:
        path = path / _IN_A_FOLDER if path.is_dir() else path
        _append(path, assertion)
        return path
    path = free_path(config.folder / "assertions.jsonl")
    draft = draft_of(config, [DatasetEdit("assertions", path.name)])
    _append(path, assertion)
    try:
        save(draft)
    except BaseException:
        path.unlink()
        raise
    return path


def remove_assertion(path: Path, assertion: Assertion) -> None:
    """Only the very line that `add_assertion` wrote."""
    data, text = _read(path)
    lines, written = text.split("\n"), _line(assertion)
    kept = [line for line in lines if line.strip() != written]
    if len(kept) == len(lines):
        raise InputError("the assertion has been edited since", "Take it out by hand.", path)
    _write(path, data, "\n".join(kept))


def _line(assertion: Assertion) -> str:
    # In ASCII, which a file of any encoding can hold.
    return json.dumps(assertion.line())


def _append(path: Path, assertion: Assertion) -> None:
    data, text = _read(path)
    if text.lstrip().startswith("["):
        cause = "is one JSON list, to which no line can be added"
        raise InputError(cause, "Write it with one assertion a line.", path)
    end = "\r\n" if "\r\n" in text else "\n"
    gap = end if text and not text.endswith("\n") else ""
    _write(path, data, f"{text}{gap}{_line(assertion)}{end}")


def _read(path: Path) -> tuple[bytes, str]:
    try:
        data = path.read_bytes() if path.exists() else b""
        return data, decode(data)
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot be read: {error}", "It is as it was.", path) from None


def _write(path: Path, before: bytes, text: str) -> None:
    try:
        write_atomically(path, encoded_like(before, text))
    except OSError as error:
        remedy = "Check its permissions and the disk. It is as it was."
        raise InputError(f"cannot be saved: {error.strerror}", remedy, path) from None
