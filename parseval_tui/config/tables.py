"""Turns a TOML table into a dataclass of the schema, checking each key by its annotation."""

import dataclasses
import datetime
import sys
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeVar

from parseval_tui.config.places import Places, TomlPath
from parseval_tui.errors import ConfigError, suggest

T = TypeVar("T")

_CONTAINERS: dict[type, str] = {dict: "a table", list: "a list"}
_WANTED = {
    str: "text in quotes",
    Path: "a path in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    Decimal: "a number",
}


@dataclass(frozen=True, slots=True)
class Key:
    attribute: str
    annotation: Any
    default: Any
    """`dataclasses.MISSING` where the key is required."""
    metadata: Mapping[str, Any]


def keys_of(table: type) -> dict[str, Key]:
    """A table's keys, by their name in gates.toml."""
    return {
        spec.metadata.get("name", spec.name): Key(
            spec.name,
            _without_none(spec.type),
            spec.default if spec.default_factory is dataclasses.MISSING else spec.default_factory(),
            spec.metadata,
        )
        for spec in dataclasses.fields(table)
        if "doc" in spec.metadata
    }


def _without_none(annotation: Any) -> Any:
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return next(arg for arg in typing.get_args(annotation) if arg is not type(None))
    return annotation


@dataclass(frozen=True, slots=True)
class TableReader:
    path: Path
    places: Places

    def error(self, cause: str, remedy: str, where: TomlPath) -> ConfigError:
        return ConfigError(cause, remedy, self.path, self.places.line(*where))

    def table(self, kind: type[T], raw: object, where: TomlPath) -> T:
        given = self.mapping(raw, where)
        keys = keys_of(kind)
        self.only(given, keys, where)
        values = {}
        for name, key in keys.items():
            if name in given:
                values[key.attribute] = self.value(key.annotation, given[name], (*where, name))
                self._check_range(key, given[name], (*where, name))
            elif key.default is dataclasses.MISSING:
                remedy = f"Add it. {key.metadata['doc']}"
                raise self.error(f'{_dotted(where)} has no "{name}"', remedy, where)
        return kind(**values)

    def mapping(self, raw: object, where: TomlPath) -> dict[str, Any]:
        if not isinstance(raw, dict):
            raise self._mistyped(raw, "a table", where)
        return raw

    def only(self, given: Mapping[str, Any], known: Mapping[str, Any], where: TomlPath) -> None:
        for name in given:
            if name not in known:
                inside = f" in {_dotted(where)}" if where else ""
                raise self.error(
                    f'unknown key "{name}"{inside}', suggest(name, known), (*where, name)
                )

    def value(self, annotation: Any, raw: Any, where: TomlPath) -> Any:
        origin, args = typing.get_origin(annotation), typing.get_args(annotation)
        if annotation is Any:
            return _as_json(raw)
        if origin is Literal:
            if raw not in args:
                cause = f'{_dotted(where)} cannot be "{raw}"'
                raise self.error(cause, suggest(str(raw), args), where)
            return raw
        if origin is tuple:
            return self._array(args[0], raw, where)
        if origin is Mapping:
            entries = self.mapping(raw, where).items()
            return {name: self.value(args[1], entry, (*where, name)) for name, entry in entries}
        if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
            return self.table(annotation, raw, where)
        return self._scalar(annotation, raw, where)

    def _array(self, entry: Any, raw: Any, where: TomlPath) -> tuple[Any, ...]:
        is_text = entry is str or typing.get_origin(entry) is Literal
        if is_text and isinstance(raw, str) and where[-1] != "command":
            raw = [raw]
        if not isinstance(raw, list):
            tables = dataclasses.is_dataclass(entry)
            wanted = f"tables headed [[{_dotted(where)}]]" if tables else 'a list like ["a", "b"]'
            raise self._mistyped(raw, wanted, where)
        return tuple(self.value(entry, value, (*where, n)) for n, value in enumerate(raw))

    def _scalar(self, kind: type, raw: Any, where: TomlPath) -> Any:
        if kind in (float, Decimal) and type(raw) in (int, float):
            if not abs(raw) <= sys.float_info.max:
                raise self._mistyped(raw, "a finite number", where)
            return kind(repr(raw))
        if kind is Path and isinstance(raw, str) and raw and "\0" not in raw:
            return self._path(raw)
        if kind is str and type(raw) is int:
            return str(raw)
        if type(raw) is not kind:
            raise self._mistyped(raw, _WANTED[kind], where)
        return raw

    def _path(self, raw: str) -> Path:
        # A gates.toml written on Windows has to work in CI on Linux.
        path = Path(raw.replace("\\", "/"))
        return self.path.parent / (path.expanduser() if raw.startswith("~/") else path)

    def _check_range(self, key: Key, raw: Any, where: TomlPath) -> None:
        low, above, high = (key.metadata.get(name) for name in ("low", "above", "high"))
        if low is not None and raw < low:
            raise self._mistyped(raw, f"at least {low}", where)
        if above is not None and raw <= above:
            raise self._mistyped(raw, f"more than {above}", where)
        if high is not None and raw > high:
            raise self._mistyped(raw, f"at most {high}", where)

    def _mistyped(self, raw: object, wanted: str, where: TomlPath) -> ConfigError:
        shown = _CONTAINERS.get(type(raw)) or (repr(raw) if type(raw) is str else str(raw).lower())
        return self.error(f"{_dotted(where)} is {shown}", f"It must be {wanted}.", where)


def _as_json(raw: Any) -> Any:
    """A date that was written without quotes is the text that JSON has in its place."""
    if isinstance(raw, list):
        return [_as_json(entry) for entry in raw]
    return raw.isoformat() if isinstance(raw, datetime.date | datetime.time) else raw


def _dotted(where: TomlPath) -> str:
    return ".".join(part for part in where if isinstance(part, str))
