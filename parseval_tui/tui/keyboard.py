"""Tells Escape and a key from Alt and that key, which a terminal sends as the same two bytes."""

import sys
from collections.abc import Iterable
from functools import partial
from importlib import import_module

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

from parseval_tui.tui.replies import Questions, ReplyFilter

WORD_KEYS = ("alt+b", "alt+f", "alt+backspace")
"""What terminals send to move or delete by a word. They must not cancel a prompt."""


class _KeyParser(XTermParser):
    """Textual's own drops an Escape that another key follows closely, or turns it into `^`."""

    def __init__(self, questions: Questions, debug: bool = False) -> None:
        super().__init__(debug)
        self._replies = ReplyFilter(questions)

    def feed(self, data: str) -> Iterable[Message]:
        keys = self._replies.keys_in(data)
        return super().feed(keys) if keys or not data else ()  # To feed nothing ends the input.

    def tick(self) -> Iterable[Message]:
        if escape := self._replies.overdue():
            yield from super().feed(escape)
        yield from super().tick()

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        if len(sequence) == 2 and sequence[0] == "\x1b" and sequence[1] not in "[O":
            sequence, alt = sequence[1], True
        for key in super()._sequence_to_key_events(sequence, alt):
            if alt and not key.key.startswith("alt+"):
                yield events.Key(f"alt+{key.key}", sequence)
            else:
                yield key


def read_keys_apart_from(questions: Questions) -> None:
    """Textual's drivers take no parser as an argument."""
    driver = "win32" if sys.platform == "win32" else "linux_driver"
    vars(import_module(f"textual.drivers.{driver}"))["XTermParser"] = partial(_KeyParser, questions)


def as_two_keys(key: events.Key) -> list[events.Key]:
    """Escape and the key after it, if this may have been those two."""
    if not (key.key.startswith("alt+") and key.character):
        return []
    name = key.character if key.character.isupper() else key.key.removeprefix("alt+")
    keys = [events.Key("escape", "\x1b"), events.Key(name, key.character)]
    for each in keys:
        each.time = key.time
    return keys
