"""Keys that wait for scoring, against quick ones in the same console, in an 80×24 pty.

    python -m benchmarks.console_waits DOCUBENCH

DOCUBENCH is a folder with that benchmark's labels and results. Times are medians, taken as in
`console_keys`.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.console_keys import quieten, scoreboard_moves
from benchmarks.processes import compile_package
from benchmarks.wide_and_long import long
from tests.projects import cli
from tests.tui.terminal import Terminal

_TURNS = 9
_READING_S = 1.0


def timed(terminal: Terminal, key: str, is_shown: Callable[[str], bool]) -> float:
    quieten(terminal, _READING_S)
    started = time.perf_counter()
    terminal.send(key)
    terminal.until(lambda: is_shown(terminal.text))
    return time.perf_counter() - started


def say(name: str, seconds: float, quick: float) -> None:
    print(f"{name:44} {1000 * seconds:5.0f} ms  {seconds / quick:5.1f}×")


def analyses(config: Path) -> None:
    def is_tried(changes: int) -> Callable[[str], bool]:
        return lambda text: f" {changes} unsaved" in text and "working" not in text

    with Terminal("-m", "parseval_tui", "--config", config) as terminal:
        terminal.shows("SHIP")
        quieten(terminal, 15)  # It looks for causes and reads the documents meanwhile.
        move = median(scoreboard_moves(terminal))
        say("a cursor move", move, move)
        say("all pipelines", timed(terminal, "C", lambda text: "decision" in text), move)
        pairs, strata = [], []
        for _ in range(_TURNS):
            pairs.append(timed(terminal, "\r", lambda text: "▌overall" in text))
            started = time.perf_counter()
            terminal.shows("ftype ")
            strata.append(pairs[-1] + time.perf_counter() - started)
            terminal.send("\x1b")
        say("two of them compared", median(pairs), move)
        say("with their strata", median(strata), move)
        quieten(terminal, _READING_S)
        terminal.send("\x1b")
        say("the what-if screen", timed(terminal, "w", lambda text: "as saved" in text), move)
        tries = []
        for turn in range(_TURNS):
            terminal.send("j")
            tries.append(timed(terminal, "c", is_tried(turn + 1)))
        say("a what-if", median(tries), move)


def row_verdict(config: Path) -> float:
    """Until the cursor stands on the next wrong value."""

    def at_cursor(text: str) -> list[str]:
        lines = text.splitlines()
        return next((lines[n - 2 : n + 1] for n, line in enumerate(lines) if line[0] == "▌"), [])

    with Terminal("-m", "parseval_tui", "--config", config) as terminal:
        terminal.shows("SHIP")
        terminal.send("/rows\r\r")
        terminal.shows("go in")
        quieten(terminal, 5)
        terminal.send("\r")
        terminal.shows("accept part")
        times = []
        for _ in range(_TURNS):
            quieten(terminal, _READING_S)
            was = at_cursor(terminal.text)
            times.append(timed(terminal, "a", lambda text, w=was: at_cursor(text) not in (w, [])))
    return median(times)


def main(folder: Path, docubench: Path) -> None:
    compile_package()
    os.environ.pop("PARSEVAL_STORE", None)
    assert cli("init", docubench, "--config", folder).code == 0
    analyses(folder / "gates.toml")
    short = row_verdict(long(folder / "short", 100) / "gates.toml")
    say("a verdict on a row of 100", short, short)
    say("a verdict on a row of 20,000", row_verdict(long(folder, 20_000) / "gates.toml"), short)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), Path(sys.argv[1]).absolute())
