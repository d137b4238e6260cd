"""Copies a demo, from the installed package or from a checkout, to where it can be written to."""

import shutil
import tempfile
from pathlib import Path

from parseval_tui.errors import InputError

_PACKAGE = Path(__file__).resolve().parents[1]
_NOT_COPIED = shutil.ignore_patterns(".parseval", "__pycache__")


def copy_demo(name: str, folder: Path | None = None) -> Path:
    """Gives the copy's gates.toml. A folder that already has one is left as it is."""
    folder = folder.absolute() if folder else Path(tempfile.mkdtemp(prefix=f"parseval-{name}-"))
    config = folder / "gates.toml"
    if config.exists():
        return config
    if folder.exists() and any(folder.iterdir()):
        raise InputError("is not empty", "Name a new or empty folder.", folder)
    # A wheel carries gates.toml and data/ inside the package; a checkout has them beside it.
    root = _PACKAGE / "demo" if (_PACKAGE / "demo").is_dir() else _PACKAGE.parent
    source = root / "data" / name
    own_config = (source / "gates.toml").exists()
    target = folder if own_config else folder / "data" / name
    copies = {source: target}
    if name == "unlabelled":  # It has the documents of the invoices, without their gold.
        copies[root / "data" / "invoices" / "pdfs"] = target / "pdfs"
    for original, copy in copies.items():
        shutil.copytree(
            original, copy, ignore=_NOT_COPIED, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
    if not own_config:
        shutil.copyfile(root / "gates.toml", config)
    return config
