"""`parseval-tui doctor`."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator, Sequence

import typer

from parseval_tui import __version__
from parseval_tui.cli import exits
from parseval_tui.cli.options import ConfigOption, JsonOption
from parseval_tui.cli.streams import print_json, print_lines
from parseval_tui.errors import ParsevalError
from parseval_tui.reports.json_report import FORMAT
from parseval_tui.setup.doctor.diagnosis import Diagnosis
from parseval_tui.wording import plural

_SYMBOLS = {"ok": "✓", "warning": "!", "fault": "✗"}
_INDENT = 12


def doctor(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """Check config, files, keys, store, terminal and OCR. Exit 2 on a fault, not on a warning.

    It calls no model, starts no pipeline's command, and neither prints nor sends a key.

    So it cannot tell whether a key is valid: `run --limit 1` can. A fault (✗) would stop `gate` or
    `run`, and a warning (!) would not. Each comes with its remedy. It opens at most 500 documents,
    and checks the structure of the whole store.
    """
    from parseval_tui.setup.doctor.examine import examine
    from parseval_tui.setup.doctor.files import check_ocr
    from parseval_tui.tui.keymap import Keymap

    versions = f"parseval-tui {__version__}, Python {platform.python_version()}, {sys.platform}"
    findings = [Diagnosis("version", "ok", versions), *examine(config, Keymap)]
    findings += _check_terminal(), _check_graphics(), check_ocr()
    if as_json:
        print_json({"format": FORMAT, "findings": findings})
    else:
        print_lines(_lines(findings))
    if any(found.state == "fault" for found in findings):
        raise typer.Exit(exits.ERROR)


def _lines(findings: Sequence[Diagnosis]) -> Iterator[str]:
    for found in findings:
        yield f"{_SYMBOLS[found.state]} {found.topic}".ljust(_INDENT) + found.text
        if found.remedy:
            yield " " * _INDENT + found.remedy
    states = [found.state for found in findings]
    faults, warnings = (plural(states.count(state), state) for state in ("fault", "warning"))
    yield from ("", f"{faults}, {warnings}.")


def _check_terminal() -> Diagnosis:
    if not any(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        return Diagnosis("terminal", "ok", "none here: only the console needs one")
    if os.getenv("TERM") == "dumb":
        remedy = "Set TERM to your terminal's name, such as xterm-256color."
        return Diagnosis("terminal", "warning", "TERM is dumb, so the console cannot open.", remedy)
    columns, rows = shutil.get_terminal_size()
    if columns < 80 or rows < 24:
        text = f"At {columns}×{rows}, the console leaves some things out."
        return Diagnosis("terminal", "warning", text, "Enlarge the window to 80×24 or more.")
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        text = f"Its encoding is {sys.stdout.encoding}, so some characters cannot be shown."
        return Diagnosis(
            "terminal", "warning", text, "Set LANG to a UTF-8 locale, such as C.UTF-8."
        )
    return Diagnosis("terminal", "ok", f"{columns}×{rows}")


def _check_graphics() -> Diagnosis:
    from parseval_tui.tui.preview.graphics import detect_graphics

    try:
        graphics = detect_graphics()
    except ParsevalError as error:
        return Diagnosis.of_error("graphics", error, "warning")
    if graphics.protocol == "unknown":
        return Diagnosis("graphics", "ok", "the console asks the terminal whether it has sixel")
    if graphics.protocol == "none":
        text = "No sharp images here. Pages are still shown as text and in half-blocks."
        return Diagnosis("graphics", "warning", text, graphics.why_not)
    return Diagnosis("graphics", "ok", f"sharp images through {graphics.protocol}")
