"""A Parquet file, as Hugging Face and LanceDB export it. Embedded images become documents."""

import hashlib
import math
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy
import platformdirs

from parseval_tui.datasets.entries import Entry
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.textio import write_atomically

_ROWS_AT_ONCE = 32
"""Few, as each may hold an image."""
_SUFFIXES = {
    b"%PDF": ".pdf",
    b"\x89PNG": ".png",
    b"\xff\xd8\xff": ".jpg",
    b"II*\0": ".tif",
    b"MM\0*": ".tif",
    b"RIFF": ".webp",
    b"GIF8": ".gif",
    b"BM": ".bmp",
}


def read_parquet(path: Path) -> list[Entry]:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        remedy = "Install it with `pip install 'parseval-tui[parquet]'`."
        raise InputError("Parquet files need pyarrow", remedy, path) from None
    entries: list[Entry] = []
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                for row in batch.to_pylist(maps_as_pydicts="strict"):
                    entries.append(Entry(_line(row), path, len(entries) + 1))
    except (pyarrow.ArrowException, OSError, KeyError, ValueError) as error:
        raise InputError(f"cannot be read as Parquet: {error}", "Write it again.", path) from None
    return entries


def _line(row: dict[str, Any]) -> dict[str, Json]:
    """The first embedded document is the line's `file`, and its column keeps the name."""
    line, files = {}, []
    for key, value in row.items():
        name = None
        if isinstance(value, dict) and value.keys() == {"bytes", "path"}:
            name, value = value["path"], value["bytes"] or value["path"]
        if isinstance(value, bytes) and (file := _kept(value)):
            files.append(file)
            value = name or file.name
        if not key.startswith("__index_level_"):  # pandas' row numbers
            line[key] = _json(value)
    return {**line, "file": str(files[0])} if files else line


def _kept(content: bytes) -> Path | None:
    """In the user's cache, under a name that follows from its content."""
    suffix = next((s for start, s in _SUFFIXES.items() if content.startswith(start)), None)
    if suffix is None or (content.isascii() and suffix != ".pdf"):
        return None
    folder = platformdirs.user_cache_path("parseval-tui") / "documents"
    path = folder / f"{hashlib.sha256(content).hexdigest()[:24]}{suffix}"
    try:
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(path, content)
    except OSError as error:
        cause = f"cannot keep an embedded document: {error.strerror}"
        raise InputError(cause, "Set XDG_CACHE_HOME to a folder with room.", folder) from None
    return path


def _json(value: Any) -> Json:
    if isinstance(value, dict):
        return {str(key): _json(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_json(entry) for entry in value]
    if isinstance(value, float):
        return None if math.isnan(value) else _decimal(value)
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, str | int | Decimal | None) else str(value)


def _decimal(number: float) -> Decimal:
    """A float32 arrives as 12.300000190734863, where 12.3 was written."""
    text = repr(number)
    if len(text) > 16 and abs(number) < 1e38 and float(numpy.float32(number)) == number:
        text = str(numpy.float32(number))
    return Decimal(text)
