"""The page in the terminal's own pixels, on the whole screen, until a key ends it."""

import re
from collections.abc import Callable
from dataclasses import replace

from parseval_tui.pages import PageError
from parseval_tui.tui.preview.frames import Draw, Frame, Move, Protocol
from parseval_tui.tui.preview.graphics import Graphics
from parseval_tui.tui.preview.terminal import Terminal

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
    protocol: Protocol,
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


def _pixels(terminal: Terminal, protocol: Protocol) -> tuple[int, int]:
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
