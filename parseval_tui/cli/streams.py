"""Results to stdout, errors to stderr. A reader that stops early changes no exit code."""

import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TextIO

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import printed
from parseval_tui.textio import visible

_COLOURS = {"✓": "32", "✗": "31", "?": "33", "!": "33"}
_ASCII = str.maketrans(
    {"✓": "+", "✗": "x", "≥": ">=", "≤": "<=", "–": "-", "−": "-", "·": "-", "…": "...", "×": "x"}
)


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """Text for people, with control characters shown as symbols.

    On a terminal, the symbol that starts a line is coloured.
    """
    stream = stream or sys.stdout
    if stream is None:
        return
    lines = map(visible, lines)
    if stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        lines = map(_coloured, lines)
    text = "".join(f"{line}\n" for line in lines)
    encoding = (stream.encoding or "utf-8").lower()
    if not encoding.startswith("utf"):
        text = text.translate(_ASCII).encode(encoding, "backslashreplace").decode(encoding)
    _write(stream, [text])


def print_data(chunks: Iterable[str]) -> None:
    """For other programs: UTF-8 whatever the locale, with its line endings as they are."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    if sys.stdout is not None:
        on_screen = sys.stdout.isatty()
        _write(sys.stdout, map(_harmless, chunks) if on_screen else chunks)


def print_report(text: str, *, is_for_terminal: bool) -> None:
    if is_for_terminal:
        print_lines(text.removesuffix("\n").split("\n"))
    else:
        print_data([text])


def print_json(value: object) -> None:
    print_data([printed(value)])


def print_error(error: BaseException) -> None:
    print_note(f"error: {error_message(error)}")
    if os.environ.get("PARSEVAL_DEBUG"):
        import traceback

        traceback.print_exception(error)


def print_note(message: str) -> None:
    with suppress(OSError):
        print_lines(message.split("\n"), sys.stderr)


def error_message(error: BaseException) -> str:
    if isinstance(error, ParsevalError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return "interrupted."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    return (
        f"parseval-tui itself failed ({type(error).__name__}: {error}). "
        "Please report this, with the traceback that PARSEVAL_DEBUG=1 prints."
    )


def _write(stream: TextIO, chunks: Iterable[str]) -> None:
    try:
        stream.writelines(chunks)
        stream.flush()
    except OSError as error:
        # Python flushes again at exit, and would then replace the exit code with its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise


def _harmless(chunk: str) -> str:
    return visible(chunk.replace("\r\n", "\n").removeprefix("\ufeff"), keep_newlines=True)


def _coloured(line: str) -> str:
    colour = _COLOURS.get(line.lstrip()[:1])
    if colour is None:
        return line
    indent = len(line) - len(line.lstrip())
    end = indent + 1 if indent else len(line.partition("  ")[0])
    return f"{line[:indent]}\x1b[1;{colour}m{line[indent:end]}\x1b[0m{line[end:]}"
