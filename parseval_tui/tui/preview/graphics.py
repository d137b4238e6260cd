"""Which graphics protocol the terminal speaks: from its name, then from its replies."""

import os
import re
import struct
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from parseval_tui.errors import InputError, suggest
from parseval_tui.tui.preview.frames import GraphicsProtocol, Pixels

_NAMES: dict[str, GraphicsProtocol] = {
    "kitty": "kitty",
    "ghostty": "kitty",
    "iterm": "iterm2",
    "wezterm": "iterm2",
    "mintty": "iterm2",
}
_KITTY_WITH_PLACEHOLDERS = 0, 28
_NO_GRAPHICS = "This terminal shows no graphics. If it can, set PARSEVAL_GRAPHICS."
_NOT_IN_TMUX = (
    "In tmux, sharp pages need sixel and tmux 3.4, or kitty 0.28 and `set -g allow-passthrough on`."
)
_USUAL = Pixels()


@dataclass(frozen=True, slots=True)
class Graphics:
    protocol: GraphicsProtocol | Literal["none", "unknown"]
    """If unknown, the terminal's reply settles it."""
    in_tmux: bool = False
    why_not: str = _NO_GRAPHICS
    cell: tuple[int, int] = _USUAL.cell
    most: tuple[int, int] = _USUAL.most


def detect_graphics(environment: Mapping[str, str] = os.environ) -> Graphics:
    """As far as can be told without asking the terminal."""
    in_tmux = bool(environment.get("TMUX"))
    if chosen := environment.get("PARSEVAL_GRAPHICS", "").strip().lower():
        choices: tuple[GraphicsProtocol | Literal["none"], ...] = (
            *get_args(GraphicsProtocol),
            "none",
        )
        for choice in choices:
            if choice == chosen:
                # tmux would lose iTerm2's pictures. Every terminal that has them has sixel too.
                return Graphics("sixel" if in_tmux and choice == "iterm2" else choice, in_tmux)
        raise InputError(f'PARSEVAL_GRAPHICS cannot be "{chosen}"', suggest(chosen, choices))
    if in_tmux:
        return Graphics(_through_tmux(), in_tmux, _NOT_IN_TMUX)
    if environment.get("STY") or environment.get("TERM", "").startswith(("screen", "tmux")):
        return Graphics("none")  # A multiplexer that cannot be asked what lies beyond it.
    if sys.platform == "win32":
        return Graphics("none")
    names = " ".join(environment.get(key, "") for key in ("TERM", "TERM_PROGRAM", "LC_TERMINAL"))
    return Graphics(_named(names) or "unknown")


def answered(graphics: Graphics, replies: str) -> Graphics:
    """With what the terminal has said of its cells, its largest picture and its attributes."""
    if cell := re.search(r"\[6;([1-9]\d{0,2});([1-9]\d{0,2})t", replies):
        graphics = replace(graphics, cell=(int(cell[2]), int(cell[1])))
    if graphics.protocol == "unknown" and re.search(r"\[\?\d+(;\d*)*;4(;\d*)*c", replies):
        graphics = replace(graphics, protocol="sixel")
    most = re.search(r"\[\?2;0;([1-9]\d{1,4});([1-9]\d{1,4})S", replies)
    if most and graphics.protocol == "sixel":
        across, down = map(min, map(int, most.groups()), _USUAL.most)
        graphics = replace(graphics, most=(across, down))
    return graphics


def cell_of_window() -> tuple[int, int] | None:
    """In pixels, if the terminal has told the system."""
    if sys.platform == "win32":
        return None
    import fcntl
    import termios

    try:
        size = fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8))
    except OSError:
        return None
    rows, columns, width, height = struct.unpack("HHHH", size)
    is_known = 0 < columns <= width and 0 < rows <= height
    return (width // columns, height // rows) if is_known else None


def ask_tmux(*arguments: str) -> str:
    try:
        done = subprocess.run(
            ["tmux", *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=2
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace").strip()


def _through_tmux() -> GraphicsProtocol | Literal["none", "unknown"]:
    # The variables in a pane describe whichever terminal first started the server.
    asked = "#{client_termname} #{client_termtype}|#{client_termfeatures}|#{allow-passthrough}"
    names, features, passthrough = [*ask_tmux("display", "-p", asked).split("|"), "", ""][:3]
    # Without placeholders, a picture would stay behind when tmux turns to another window.
    version = re.search(r"kitty\((\d+)\.(\d+)", names)
    is_old = version and (int(version[1]), int(version[2])) < _KITTY_WITH_PLACEHOLDERS
    if _named(names) == "kitty" and passthrough in ("on", "all", "1") and not is_old:
        return "kitty"
    # tmux claims sixel whenever it was built with it, so the terminal outside must have it too.
    return "unknown" if "sixel" in features.split(",") else "none"


def _named(names: str) -> GraphicsProtocol | None:
    return next((protocol for name, protocol in _NAMES.items() if name in names.lower()), None)
