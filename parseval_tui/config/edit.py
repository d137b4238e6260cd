"""Edits to gates.toml that keep its comments and layout."""

import difflib
import re
import tomllib
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from pprint import pformat
from typing import Any, Literal, TypeAlias

from parseval_tui.config.load import parse_config
from parseval_tui.config.schema import Config
from parseval_tui.errors import ConfigError
from parseval_tui.textio import decode, encoded_like, with_endings, write_atomically

Switch: TypeAlias = Literal["ignore_case", "ignore_punctuation", "ignore_spacing"]
"""The keys of a field that are true or false."""


@dataclass(frozen=True, slots=True)
class FieldEdit:
    field: str
    """A field's name, or a pattern."""
    key: Literal["tier", "weight", "match", "order", "lens"] | Switch
    value: str | float | None
    """None takes the key out, so that its default applies."""


@dataclass(frozen=True, slots=True)
class ClauseEdit:
    number: int
    """The clause's place in gates.toml, from 0."""
    key: Literal["min", "max", "max_drop"]
    value: float | None


@dataclass(frozen=True, slots=True)
class NewClause:
    """The way to move the line of an implied clause, which gates.toml does not hold."""

    field: str
    metric: str
    min: float


@dataclass(frozen=True, slots=True)
class DatasetEdit:
    key: Literal["assertions", "path", "files", "absent"]
    value: str


Edit: TypeAlias = FieldEdit | ClauseEdit | NewClause


@dataclass(frozen=True, slots=True)
class Draft:
    """gates.toml as it was read and as it would be, both with `\\n` for a line's end."""

    path: Path
    before: str
    after: str

    @property
    def diff(self) -> tuple[str, ...]:
        """The lines of a unified diff: none where nothing would change."""
        old, new = (text.removesuffix("\n").split("\n") for text in (self.before, self.after))
        name = self.path.name
        return tuple(difflib.unified_diff(old, new, name, name, n=2, lineterm=""))

    def config(self) -> Config:
        return parse_config(self.after, self.path)


def draft_of(config: Config, edits: Sequence[Edit | DatasetEdit]) -> Draft:
    """In memory. Of two edits to one key, the later stands."""
    text = config.places.text
    for edit in edits:
        text = _edited(text, edit, config.path)
    return Draft(config.path, config.places.text, text)


@lru_cache(maxsize=64)  # A what-if gives all of its earlier edits again with each new one.
def _edited(text: str, edit: Edit | DatasetEdit, path: Path) -> str:
    """The first way of writing the edit that changes that and nothing else."""
    wanted = tomllib.loads(text)
    if isinstance(edit, ClauseEdit):
        count = len(wanted.get("gate", {}).get("require", ()))
        if not 0 <= edit.number < count:
            raise ConfigError(f"there is no clause {edit.number + 1}", f"It has {count}.", path)
    elif isinstance(edit, FieldEdit):
        table = _field_table(wanted.get("fields", {}), edit.field) or {}
        if isinstance(table.get(edit.key), dict):  # a column that is named `weight` or `order`
            inner = f"{edit.field}.{edit.key}"
            remedy = f'Write its header as [fields."{inner}"], and try again.'
            raise ConfigError(f'the edit would replace the field "{inner}"', remedy, path)
    before = repr(wanted)
    _apply(wanted, edit)
    if repr(wanted) == before:
        return text
    for candidate in _candidates(text, edit):
        with suppress(tomllib.TOMLDecodeError):
            if _comparable(tomllib.loads(candidate)) == _comparable(wanted):
                return candidate
    remedy = "Make the change in an editor."
    raise ConfigError("its layout does not allow this edit", remedy, path)


def _comparable(data: Mapping[str, Any]) -> str:
    """Compared as text, so that a nan equals itself. The config reader reports it later."""
    return pformat(data)


def _candidates(text: str, edit: Edit | DatasetEdit) -> Iterator[str]:
    import tomlkit

    declared = tomllib.loads(text).get("fields", {})
    # tomlkit would put a new table under the comment that heads the next one.
    if isinstance(edit, NewClause):
        yield _with_table(
            text, "[[gate.require]]", tomlkit.dumps(_keys(edit)), after="[[gate.require"
        )
    elif isinstance(edit, FieldEdit) and _field_table(declared, edit.field) is None:
        header = f"[fields.{tomlkit.key(edit.field).as_string()}]"
        yield _with_table(text, header, tomlkit.dumps(_keys(edit)), after="[fields")
    document = tomlkit.parse(text)
    _apply(document, edit)
    yield document.as_string()


def _keys(edit: Edit) -> dict[str, Any]:
    if isinstance(edit, NewClause):
        return {"field": edit.field, "metric": edit.metric, "min": edit.min}
    return {edit.key: edit.value}


def _with_table(text: str, header: str, keys: str, after: str) -> str:
    """Below the last table whose header starts with `after`, or else at the end."""
    lines = text.removesuffix("\n").split("\n")
    headers = [n for n, line in enumerate(lines) if line.lstrip().startswith("[")]
    last = max((n for n in headers if lines[n].lstrip().startswith(after)), default=len(lines))
    end = next((n for n in headers if n > last), len(lines))
    while end < len(lines) and lines[end - 1].strip()[:1] in ("", "#"):
        end -= 1
    lines[end:end] = ["", header, keys.rstrip("\n")]
    return "\n".join(lines) + "\n"


def _apply(root: MutableMapping[str, Any], edit: Edit | DatasetEdit) -> None:
    """On plain dicts and on tomlkit's document alike."""
    if isinstance(edit, NewClause):
        _inner(_inner(root, "gate", {}), "require", []).append(_keys(edit))
    elif isinstance(edit, DatasetEdit):
        _set(root["dataset"], edit.key, edit.value)
    elif isinstance(edit, ClauseEdit):
        _set(root["gate"]["require"][edit.number], edit.key, edit.value)
    elif (table := _field_table(root.get("fields", {}), edit.field)) is not None:
        _set(table, edit.key, edit.value)
    elif edit.value is not None:
        _inner(root, "fields", {})[edit.field] = _keys(edit)


def _inner(table: MutableMapping[str, Any], key: str, empty: object) -> Any:
    if key not in table:
        table[key] = empty
    return table[key]


def _field_table(tables: Mapping[str, Any], name: str) -> MutableMapping[str, Any] | None:
    """`[fields.a.b]` means the same as `[fields."a.b"]`."""
    for key, table in tables.items():
        if isinstance(table, MutableMapping):
            if key == name:
                return table
            if name.startswith(f"{key}."):
                found = _field_table(table, name[len(key) + 1 :])
                if found is not None:
                    return found
    return None


def _set(table: MutableMapping[str, Any], key: str, value: object) -> None:
    from tomlkit.items import Table

    if value is None:
        table.pop(key, None)
    elif key in table:
        if table[key] != value:
            table[key] = value
    else:
        # To tomlkit, the blank lines and comments above the next table end this one.
        body = table.value.body if isinstance(table, Table) else []
        trailing = []
        while body and body[-1][0] is None:
            trailing.append(body.pop())
        table[key] = value
        body.extend(reversed(trailing))


def save(draft: Draft) -> None:
    """All or nothing, and only over the text that the draft was made from."""
    draft.config()
    try:
        data = draft.path.read_bytes()
        original = _as_drafted(draft, data)
        if draft.after != draft.before:
            write_atomically(draft.path, encoded_like(data, with_endings(original, draft.after)))
    except UnicodeEncodeError as error:
        cause = f'its encoding has no "{error.object[error.start : error.end]}"'
        raise ConfigError(cause, "Save it as UTF-8 and try again.", draft.path) from None
    except OSError as error:
        remedy = "Check its permissions and the disk. It is as it was."
        raise ConfigError(f"cannot be saved: {error.strerror}", remedy, draft.path) from None


def _as_drafted(draft: Draft, data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        text = decode(data)
        if re.sub(r"\r\n?", "\n", text) == draft.before:
            return text
    remedy = "Nothing was saved. Look at the changes again, then save."
    raise ConfigError("has changed since these edits were made", remedy, draft.path)
