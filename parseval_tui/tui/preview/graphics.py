"""Which graphics protocol the terminal speaks, as far as can be told without asking it."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from parseval_tui.errors import InputError, suggest
from parseval_tui.tui.preview.frames import GraphicsProtocol

_NAMES: dict[str, GraphicsProtocol] = {
    "kitty": "kitty",
    "ghostty": "kitty",
    "iterm": "iterm2",
    "wezterm": "iterm2",
    "mintty": "iterm2",
}


@dataclass(frozen=True, slots=True)
class Graphics:
    protocol: GraphicsProtocol | Literal["none", "unknown"]
    """If unknown, the terminal is asked later, while the console is not reading keys."""
    in_tmux: bool = False


def detect_graphics(environment: Mapping[str, str] = os.environ) -> Graphics:
    """Writes nothing to the terminal, so there is no reply that could be taken for keys."""
    in_tmux = bool(environment.get("TMUX"))
    if chosen := environment.get("PARSEVAL_GRAPHICS", "").strip().lower():
        choices: tuple[GraphicsProtocol | Literal["none"], ...] = (
            *get_args(GraphicsProtocol),
            "none",
        )
        for choice in choices:
            if choice == chosen:
                return Graphics(choice, in_tmux)
        raise InputError(f'PARSEVAL_GRAPHICS cannot be "{chosen}"', suggest(chosen, choices))
    if in_tmux:
        return Graphics(_through_tmux(), in_tmux=True)
    if environment.get("STY") or environment.get("TERM", "").startswith(("screen", "tmux")):
        return Graphics("none")  # A multiplexer that cannot be asked what lies beyond it.
    names = " ".join(environment.get(key, "") for key in ("TERM", "TERM_PROGRAM", "LC_TERMINAL"))
    return Graphics(_named(names) or "unknown")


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
    if (protocol := _named(names)) and passthrough in ("on", "all", "1"):
        return protocol
    # tmux claims sixel whenever it was built with it, so the terminal outside must have it too.
    return "unknown" if "sixel" in features.split(",") else "none"


def _named(names: str) -> GraphicsProtocol | None:
    return next((protocol for name, protocol in _NAMES.items() if name in names.lower()), None)
