"""The line on which a key of gates.toml stands, which tomllib does not keep."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass

_HEADER = re.compile(r"\s*(\[\[?)(.+?)\]\]?\s*(?:#.*)?$")
_ASSIGNMENT = re.compile(r"""\s*((?:[\w.\s-]|"[^"]*"|'[^']*')+?)\s*=""")

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True, slots=True)
class Places:
    text: str = ""

    def line(self, *where: str | int) -> int | None:
        """The line of this key, or else of the nearest table around it."""
        lines = self._lines()
        return next(
            (lines[where[:n]] for n in range(len(where), 0, -1) if where[:n] in lines), None
        )

    def _lines(self) -> dict[KeyPath, int]:
        lines: dict[KeyPath, int] = {}
        repeats: Counter[KeyPath] = Counter()
        table: KeyPath = ()
        for number, line in enumerate(self.text.split("\n"), 1):
            if (header := _HEADER.match(line)) and (name := _split(header[2])):
                table = name
                if header[1] == "[[":
                    table = (*name, repeats[name])
                    repeats[name] += 1
                path = table
            elif assignment := _ASSIGNMENT.match(line):
                path = table + _split(assignment[1])
            else:
                continue
            for length in range(1, len(path) + 1):
                lines.setdefault(path[:length], number)
        return lines


def _split(dotted: str) -> KeyPath:
    try:
        node = tomllib.loads(f"{dotted} = 0")
    except tomllib.TOMLDecodeError:
        return ()
    parts = []
    while isinstance(node, dict) and node:
        name, node = next(iter(node.items()))
        parts.append(name)
    return tuple(parts)
