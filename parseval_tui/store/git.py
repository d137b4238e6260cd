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


def committed_bytes(folder: Path, commit: str, name: str) -> bytes | None:
    """A file as it was at a `git_commit`. None if that cannot be told."""
    if not commit.isalnum():
        return None
    command = ["git", "cat-file", "blob", f"{commit}:./{name}"]
    try:
        found = subprocess.run(command, cwd=folder, capture_output=True, timeout=5, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return found.stdout
