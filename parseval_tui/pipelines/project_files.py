"""Which files are the project's own, as against installed ones, and what to call them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_SCRIPT_SUFFIX = re.compile(
    r"\.(py|[cm]?[jt]s|(ba|z)?sh|rb|pl|php|r|jl|lua|go|java|kts|exs|swift|ps1|bat|cmd|awk|jq)",
    re.IGNORECASE,
)
_TYPED_SUFFIX = re.compile(r"\.(txt|md|ya?ml|toml|ini|cfg|j2|jinja2?|tmpl|prompt)")
INSTALLED = frozenset({"node_modules", "site-packages", "__pycache__"})


def portable(path: Path, folder: Path) -> str:
    """A name for a file that stays the same when the project is moved."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # another drive
        return path.as_posix()


def project_root(folder: Path) -> Path:
    """The repository around gates.toml, or else the Python project, or else its own folder."""
    above = [each for each in (folder, *folder.parents[:-1]) if each != Path("~").expanduser()]
    for mark in (".git", "pyproject.toml", "setup.py"):
        for each in above:
            if os.path.lexists(each / mark):
                return each
    return folder


def is_script(file: Path) -> bool:
    if _SCRIPT_SUFFIX.fullmatch(file.suffix):
        return True
    if is_environment(file.parent.parent):
        return False  # An installed program's launcher says nothing about its version.
    return first_bytes(file, 2) == b"#!"


def is_typed(file: Path) -> bool:
    """Whether it is of a kind that people write more often than programs do."""
    return bool(_TYPED_SUFFIX.fullmatch(file.suffix))


def first_bytes(file: Path, count: int) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(count)
    except OSError:
        return b""


def is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))


def environment_of(folder: Path, program: str) -> Path | None:
    """The program's own, or else the project's. Never by PATH, which differs between shells."""
    root = project_root(folder)
    own = [(folder / program).parent.parent] if "/" in program else []
    usual = [place / name for place in (folder, root) for name in (".venv", "venv")]
    return next(filter(is_environment, own or usual), None)


def is_installed(file: Path, root: Path) -> bool:
    inner = (each for each in file.parents if not root.is_relative_to(each))
    return any(each.name in INSTALLED or is_environment(each) for each in inner)


def is_own_folder(folder: Path) -> bool:
    return folder.name[0] != "." and folder.name not in INSTALLED and not is_environment(folder)


def files_below(top: Path) -> Iterator[Path]:
    """But for hidden and installed ones."""
    seen: set[str] = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if is_own_folder(Path(folder, name)))
        yield from (Path(folder, name) for name in names if name[0] != ".")
