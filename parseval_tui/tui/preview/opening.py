"""Getting a marked page in front of the user outside the terminal."""

import getpass
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from parseval_tui.tui.preview.graphics import ask_tmux


def save_page(png: bytes, document: Path, page: int) -> Path:
    """In a folder that only this user can read, under a name that no shell would expand."""
    stem = re.sub(r"[^A-Za-z0-9]+", "-", document.stem).strip("-")[:60] or "document"
    path = Path(tempfile.mkdtemp(prefix="parseval-")) / f"{stem}-page-{page}.png"
    path.write_bytes(png)
    return path


def fetch_command(path: Path, environment: Mapping[str, str] = os.environ) -> str | None:
    """What to run on the user's own machine to get the file; None unless this is over SSH."""
    connection = environment.get("SSH_CONNECTION", "")
    # A pane keeps the variables of the login that made it; tmux knows those of the latest.
    if environment.get("TMUX") and (latest := ask_tmux("show-environment", "SSH_CONNECTION")):
        connection = latest.partition("=")[2]
    if len(parts := connection.split()) != 4:
        return None
    host, port = parts[2:]
    host = f"[{host}]" if ":" in host else host
    # An older scp hands the path to the remote shell, and a newer one also honours backslashes.
    remote = re.sub(r"[^\w/.-]", r"\\\g<0>", str(path))
    options = [] if port == "22" else ["-P", port]
    return shlex.join(["scp", *options, f"{getpass.getuser()}@{host}:{remote}", "."])


def open_in_viewer(path: Path) -> bool:
    """False where there is no desktop to open it on."""
    if sys.platform == "win32":
        os.startfile(path)
        return True
    desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    names = ["wslview", "xdg-open"] if desktop else ["wslview"]
    if sys.platform == "darwin":
        names = ["open"]
    opener = next(filter(None, map(shutil.which, names)), None)
    if opener is None:
        return False
    quiet = subprocess.DEVNULL
    subprocess.Popen(
        [opener, path], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    return True
