"""The commit under which runs and evaluations are kept."""

import subprocess
from pathlib import Path


def git_commit(folder: Path) -> str:
    """With `+` after it if tracked files are edited. Empty outside a repository."""
    found = _git(folder, "describe", "--always", "--dirty=+", "--abbrev=10", "--exclude=*")
    return found.decode(errors="replace").strip() if found else ""


def committed_bytes(folder: Path, commit: str, name: str) -> bytes | None:
    """A file as it was at a `git_commit`. None if that cannot be told."""
    return _git(folder, "cat-file", "blob", f"{commit}:./{name}") if commit.isalnum() else None


def _git(folder: Path, *arguments: str) -> bytes | None:
    try:
        return subprocess.check_output(
            ["git", *arguments], cwd=folder, stderr=subprocess.DEVNULL, timeout=5
        )
    except (OSError, subprocess.SubprocessError):
        return None
