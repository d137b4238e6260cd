"""Writes rewritten gold files, each whole or not at all, once it has kept the old ones."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from parseval_tui.datasets.rewriting.gold_files import Rewrite
from parseval_tui.errors import InputError
from parseval_tui.textio import free_path, write_atomically


def save_rewrites(rewrites: Sequence[Rewrite], gold: Path) -> Path | None:
    """Gives the backup: a file beside the gold, or a hidden folder inside a folder of gold."""
    backup, written, path = _backup_path(gold), 0, gold
    old = [each for each in rewrites if each.before is not None]
    try:
        for each in rewrites:
            _refuse_changed(each, written)
        for each in old:
            path = each.path
            path.open("ab").close()  # One read-only file stops them all.
        for each in old:
            path = backup / each.path.name if gold.is_dir() else backup
            write_atomically(path, each.before or b"")
            shutil.copymode(each.path, path)
        for each in rewrites:
            path = each.path
            write_atomically(path, each.after, lambda: _refuse_changed(each, written))  # noqa: B023
            written += 1
    except OSError as error:
        remedy = f"Check its permissions and the disk. {_so_far(written)}"
        raise InputError(f"cannot be written: {error.strerror}", remedy, path) from None
    return backup if old else None


def _backup_path(gold: Path) -> Path:
    now = time.strftime("%Y%m%d-%H%M%S")
    return free_path(gold / f".{now}.bak" if gold.is_dir() else Path(f"{gold}.{now}.bak"))


def _refuse_changed(rewrite: Rewrite, written: int) -> None:
    if (rewrite.path.read_bytes() if rewrite.path.exists() else None) != rewrite.before:
        remedy = f"{_so_far(written)} Run `parseval-tui apply` again."
        raise InputError("has changed since it was read", remedy, rewrite.path)


def _so_far(written: int) -> str:
    return f"{written:,} of the files were written." if written else "Nothing was written."
