"""The bare terminal, for as long as the console has let go of it. Not for Windows."""

import fcntl
import os
import re
import select
import struct
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager

_TOKEN = re.compile(
    rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[_P\]].*?(?:\x1b\\|\x07)|[^\x1b]", re.DOTALL
)
_ATTRIBUTES = re.compile(rb"\x1b\[\?([\d;]*)c")
_ESCAPE_WAIT_S = 0.1
_REPLY_WAIT_S = 2.0


class Terminal:
    def __init__(self, keyboard: int, screen: int) -> None:
        self._keyboard, self._screen = keyboard, screen
        self._unread = b""

    def write(self, data: bytes) -> None:
        view = memoryview(data)
        while view:
            view = view[os.write(self._screen, view) :]

    def size(self) -> tuple[int, int, int, int]:
        """Rows, columns, and the width and height in pixels, which are 0 if not known."""
        return struct.unpack("4H", fcntl.ioctl(self._screen, termios.TIOCGWINSZ, bytes(8)))

    def ask(self, questions: bytes) -> tuple[bytes, list[bytes] | None]:
        """The replies, and the terminal's attributes, or None for those if it stays silent."""
        # Every terminal gives its attributes, and in turn, so that reply is the last.
        self.write(questions + b"\x1b[c")
        replies = b""
        deadline = time.monotonic() + _REPLY_WAIT_S
        while token := self._token(deadline):
            if attributes := _ATTRIBUTES.fullmatch(token):
                return replies, attributes[1].split(b";")[1:]
            replies += token
        return replies, None

    def key(self) -> bytes:
        """The next key, passing over late replies. Empty if the terminal has gone."""
        while len(token := self._token(None)) > 3:
            continue
        return token

    def _token(self, deadline: float | None) -> bytes:
        while not (match := _TOKEN.match(self._unread)):
            wait = None if deadline is None else max(deadline - time.monotonic(), 0)
            if self._unread:
                wait = _ESCAPE_WAIT_S if len(self._unread) == 1 else _REPLY_WAIT_S
            ready = select.select([self._keyboard], [], [], wait)[0]
            if not ready or not (more := os.read(self._keyboard, 1024)):
                token, self._unread = self._unread[:1], b""
                return token
            self._unread += more
        self._unread = self._unread[match.end() :]
        return match[0]


@contextmanager
def bare_terminal(keyboard: int = 0, screen: int = 2) -> Iterator[Terminal]:
    """On a screen of its own, which by default is the one that Textual writes to."""
    before = termios.tcgetattr(keyboard)
    terminal = Terminal(keyboard, screen)
    tty.setraw(keyboard)
    try:
        terminal.write(b"\x1b[?1049h\x1b[?25l\x1b[?7l")
        yield terminal
    finally:
        terminal.write(b"\x1b[2J\x1b[?7h\x1b[?25h\x1b[?1049l")
        termios.tcsetattr(keyboard, termios.TCSAFLUSH, before)  # Drops what was not read.
