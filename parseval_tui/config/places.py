"""The line on which a key of gates.toml stands, which tomllib does not keep."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

TomlPath = tuple[str | int, ...]

# Strings and comments come first, since the brackets and line breaks inside them mean nothing.
_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*"'''
    r"""|'''.*?'{3,5}|'[^'\n]*'"""
    r"""|#[^\n]*|[][{}=,\n]|[^][{}=,#"'\s]+""",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Places:
    text: str = ""

    def has(self, *where: str | int) -> bool:
        return any(_undotted(path) == _undotted(where) for path, _ in _keys(self.text))

    def line(self, *where: str | int) -> int | None:
        """The line of this key, or else of the nearest table around it."""
        lines: dict[TomlPath, int] = {}
        around: dict[TomlPath, int] = {}
        for path, number in _keys(self.text):
            lines.setdefault(path := _undotted(path), number)
            for length in range(1, len(path)):
                around.setdefault(path[:length], number)
        sought, known = _undotted(where), around | lines
        paths = (sought[:length] for length in range(len(sought), 0, -1))
        return next((known[path] for path in paths if path in known), None)


def _undotted(path: TomlPath) -> TomlPath:
    """`[fields."a.b"]` and `[fields.a.b]` name one field."""
    return tuple(
        piece for part in path for piece in (part.split(".") if isinstance(part, str) else [part])
    )


def _keys(text: str) -> Iterator[tuple[TomlPath, int]]:
    """Each header, key and entry of an array, with its line."""
    table: TomlPath = ()
    latest: dict[TomlPath, int] = {}
    for statement in _statements(text):
        tokens, line = [token for token, _ in statement], statement[0][1]
        if tokens[0] == "[":
            name = _split([token for token in tokens if token not in ("[", "]")])
            table = _header(name, tokens[1:2] == ["["], latest)
            yield table, line
        elif "=" in tokens:
            at = tokens.index("=")
            path = table + _split(tokens[:at])
            yield path, line
            yield from (((*path, n), at) for n, at in enumerate(_entry_lines(statement[at + 1 :])))


def _header(name: TomlPath, repeats: bool, latest: dict[TomlPath, int]) -> TomlPath:
    """With the position in each array of tables that it is within. `latest` keeps those."""
    path: TomlPath = ()
    for depth, part in enumerate(name, 1):
        path = (*path, part)
        if repeats and depth == len(name):
            latest[path] = latest.get(path, -1) + 1
        if path in latest:
            path = (*path, latest[path])
    return path


def _statements(text: str) -> Iterator[list[tuple[str, int]]]:
    """The tokens of each header or assignment, with their lines."""
    statement: list[tuple[str, int]] = []
    line, depth = 1, 0
    for token in _TOKEN.findall(f"{text}\n"):
        depth += _nesting(token)
        if token == "\n" and statement and not depth:
            yield statement
            statement = []
        elif token != "\n" and not token.startswith("#"):
            statement.append((token, line))
        line += token.count("\n")


def _entry_lines(value: list[tuple[str, int]]) -> Iterator[int]:
    if not value or value[0][0] != "[":
        return
    depth, previous = 0, ""
    for token, line in value:
        if depth == 1 and previous in ("[", ",") and token != "]":
            yield line
        depth, previous = depth + _nesting(token), token


def _nesting(token: str) -> int:
    return (token in ("[", "{")) - (token in ("]", "}"))


def _split(tokens: list[str]) -> TomlPath:
    try:
        node = tomllib.loads(f"{''.join(tokens)} = 0")
    except tomllib.TOMLDecodeError:
        return ()
    parts = []
    while isinstance(node, dict) and node:
        name, node = next(iter(node.items()))
        parts.append(name)
    return tuple(parts)
