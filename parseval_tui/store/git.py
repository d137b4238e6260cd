"""The commit under which runs and evaluations are kept."""

import subprocess
from pathlib import Path


def git_commit(folder: Path) -> str:
    """With `+` after it if tracked files are edited. Empty outside a repository."""
    command = ["git", "describe", "--always", "--dirty=+", "--abbrev=10", "--exclude=*"]
    try:
        found = subprocess.run(command, cwd=folder, capture_output=True, timeout=5, check=True)
    except (OSError, subprocess.SubprocessError):
        return ""
    return found.stdout.decode(errors="replace").strip()
