"""The user's own editor, for a correction that is longer than a line."""

import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path

from textual.app import App

from parseval_tui.errors import InputError

_REMEDY = "Name an editor in the variable VISUAL or EDITOR."


def new_draft(text: str, suffix: str) -> Path:
    """A file that only this user can read. It outlives a console that is cut off."""
    handle, name = tempfile.mkstemp(suffix, "parseval-correction-")
    with os.fdopen(handle, "w", encoding="utf-8", errors="replace", newline="") as file:
        file.write(text)
    return Path(name)


def edit(app: App[None], draft: Path) -> str | None:
    """Waits for the editor, and gives the draft's text. None if the editor was quit in error."""
    command = _command()
    # Nothing may be raised inside: Textual would not take the terminal back.
    with nullcontext() if app.is_headless else app.suspend():
        try:
            status: int | OSError = subprocess.call([*command, draft])
        except OSError as error:
            status = error
    if isinstance(status, OSError):
        raise InputError(f'"{command[0]}" cannot be started: {status.strerror}', _REMEDY)
    try:
        return None if status else draft.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeError):
        raise InputError("cannot be read as UTF-8", "Save it again as that.", draft) from None


def _command() -> list[str]:
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        command = shlex.split(named, posix=os.name == "posix")
    except ValueError as error:
        raise InputError(f'the editor "{named}" cannot be read: {error}', _REMEDY) from None
    if command := command or [*filter(shutil.which, ("editor", "nano", "vi", "notepad"))][:1]:
        return command
    raise InputError("no editor was found", _REMEDY)
