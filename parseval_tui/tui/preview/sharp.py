"""The page in the terminal's own pixels, on the whole screen, until a key. Not for Windows."""

import fcntl
import os
import re
import select
import struct
import termios
import time
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from parseval_tui.pages import PageError
from parseval_tui.tui.preview.frames import Draw, Frame, GraphicsProtocol, Move
from parseval_tui.tui.preview.graphics import Graphics

_TOKEN = re.compile(
    rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b[_P\]].*?(?:\x1b\\|\x07)|[^\x1b]", re.DOTALL
)
_ATTRIBUTES = re.compile(rb"\x1b\[\?([\d;]*)c")
_ESCAPE_WAIT_S = 0.1
_REPLY_WAIT_S = 2.0
_KITTY_QUESTION = b"\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
_KITTY_CLEAR = b"\x1b_Ga=d,d=A,q=2\x1b\\"
_SIZE_QUESTIONS = b"\x1b[16t"
_SIXEL_LIMIT_QUESTION = b"\x1b[?2;1;0S"
_TMUX_BYTES = 1_000_000  # It drops a longer sequence.
_USUAL_CELL = 8, 16
_HINT = "arrows pan · + - zoom · [ ] page · c values · any other key returns"
_KEYS = {
    Move("pan", -1): (b"k", b"\x1b[A", b"\x1bOA"),
    Move("pan", 1): (b"j", b"\x1b[B", b"\x1bOB"),
    Move("pan", across=1): (b"l", b"\x1b[C", b"\x1bOC"),
    Move("pan", across=-1): (b"h", b"\x1b[D", b"\x1bOD"),
    Move("zoom", 1): (b"+", b"="),
    Move("zoom", -1): (b"-",),
    Move("turn", 1): (b"]",),
    Move("turn", -1): (b"[",),
    Move("recentre"): (b"c",),
}
_MOVES = {key: move for move, keys in _KEYS.items() for key in keys}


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


def probe(terminal: Terminal, graphics: Graphics) -> Graphics:
    """Settle an unknown protocol by asking the terminal."""
    if graphics.protocol != "unknown":
        return graphics
    # tmux would take kitty's question for a new title of the pane.
    replies, attributes = terminal.ask(b"" if graphics.in_tmux else _KITTY_QUESTION)
    if attributes is None:
        # A slow reply is still ahead of this key, so it is read here and not by the console.
        terminal.write(b"\x1b[2J\x1b[HThe terminal does not answer. Press Enter to go back.")
        while terminal.key() not in (b"\r", b"\n", b"\x03", b""):
            continue
        return replace(graphics, protocol="none")
    if b"_Gi=31;OK" in replies:
        return replace(graphics, protocol="kitty")
    return replace(graphics, protocol="sixel" if b"4" in attributes else "none")


def browse(
    terminal: Terminal,
    protocol: GraphicsProtocol,
    in_tmux: bool,
    request: Draw,
    draw: Callable[[Draw], Frame | PageError],
) -> PageError | None:
    """Show the request, then follow the keys. Gives the error that ended it, if one did."""

    def send(sequences: bytes) -> None:
        wrap = in_tmux and protocol != "sixel"  # tmux draws sixel itself.
        lines = sequences.splitlines()
        terminal.write(b"".join(map(_past_tmux, lines) if wrap else lines))

    clear = _KITTY_CLEAR if protocol == "kitty" else b""
    request = replace(request, medium=protocol, size=_pixels(terminal, protocol))
    try:
        while isinstance(frame := draw(request), Frame):
            if in_tmux and max(map(len, frame.graphic.splitlines())) > _TMUX_BYTES:
                request = replace(
                    request, size=(request.size[0] * 3 // 4, request.size[1] * 3 // 4)
                )
                continue
            status = f"{frame.view.page}/{frame.pages} · {_HINT}"
            send(clear)
            terminal.write(b"\x1b[2J\x1b[999;1H%s\x1b[H" % status.encode())
            send(frame.graphic)
            if (move := _MOVES.get(terminal.key())) is None:
                return None
            request = replace(request, view=frame.view, moves=(move,))
        return frame
    finally:
        send(clear)


def _past_tmux(sequence: bytes) -> bytes:
    return b"\x1bPtmux;" + sequence.replace(b"\x1b", b"\x1b\x1b") + b"\x1b\\"


def _pixels(terminal: Terminal, protocol: GraphicsProtocol) -> tuple[int, int]:
    """The room above the last line, which is kept for the keys."""
    rows, columns, width, height = terminal.size()
    rows, columns = rows or 24, columns or 80
    replies, _ = terminal.ask(_SIZE_QUESTIONS + _SIXEL_LIMIT_QUESTION * (protocol == "sixel"))
    across, down = width // columns, height // rows
    if cell := re.search(rb"\[6;(\d+);(\d+)t", replies):
        across, down = int(cell[2]), int(cell[1])
    if not (across and down):
        across, down = _USUAL_CELL
    width, height = across * columns, down * max(rows - 1, 1) // 6 * 6
    if limit := re.search(rb"\[\?2;0;([1-9]\d*);([1-9]\d*)S", replies):
        return min(width, int(limit[1])), min(height, int(limit[2]))
    return width, height
