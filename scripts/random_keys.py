"""Presses random keys at the console in a pty, in bursts and with resizes, until it crashes.

    python -m scripts.random_keys [KEYS [SEED [PROJECT…]]]

It works on copies of the projects, by default the demos. It gives verdicts and starts runs there,
so name no project whose pipelines cost money.
"""

import os
import random
import shutil
import string
import sys
import tempfile
from pathlib import Path

import pexpect

from parseval_tui.setup.demo import copy_demo
from tests.environment import isolate
from tests.tui.terminal import Terminal

DEMOS = ("invoices", "unlabelled", "pages", "judge")
ARROWS = ("\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[5~", "\x1b[6~")
# `q` would end the console, and `o` start a viewer. Enter and Escape get from screen to screen.
LETTERS = [key for key in string.ascii_letters if key not in "qo"]
KEYS = (*LETTERS, *"0123 []<>+-/:?\t\x7f", *ARROWS, *"\r" * 10, *"\x1b" * 9)
SIZES = ((80, 24), (80, 24), (160, 48), (100, 30), (40, 10), (20, 5))
CRASHES = (b"Traceback", b"This is a bug")


def crash_in(config: Path, count: int, rng: random.Random) -> str | None:
    """The end of what the console wrote, if it crashed."""
    while count > 0:
        with Terminal("-m", "parseval_tui", "--config", config, EDITOR="true") as terminal:
            try:
                terminal.shows("? help")
                while count > 0 and not any(sign in terminal.received for sign in CRASHES):
                    burst = rng.choices(KEYS, k=rng.choice((1, 1, 1, 2, 5, 12)))
                    count -= len(burst)
                    terminal.send("".join(burst))
                    if rng.random() < 0.03:
                        terminal.process.setwinsize(*reversed(rng.choice(SIZES)))
                    for _ in range(20):
                        if not terminal.read(0.1):
                            break
            except pexpect.EOF:  # The palette has a command that quits.
                if terminal.process.wait():
                    return terminal.received[-6000:].decode(errors="replace")
            if any(sign in terminal.received for sign in CRASHES):
                return terminal.text
    return None


def main(count: int, seed: int, projects: list[str], scratch: Path) -> int:
    isolate(os.environ)
    for number, name in enumerate(projects or DEMOS):
        folder = scratch / str(number)
        if name in DEMOS:
            copy_demo(name, folder)
        else:
            shutil.copytree(name, folder)
        crash = crash_in(folder / "gates.toml", count, random.Random(seed))
        print(f"{name}: {crash or f'no crash in {count:,} keys'}", flush=True)
        if crash:
            return 1
    return 0


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 3000
    seed = int(sys.argv[2]) if sys.argv[2:] else 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        sys.exit(main(count, seed, sys.argv[3:], Path(temporary)))
