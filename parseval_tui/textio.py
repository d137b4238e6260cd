"""Users' text: read however it was saved, and shown without its control characters acting."""

import csv
import difflib
import io
import os
import re
import shutil
import unicodedata
from codecs import BOM_UTF16_BE
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import count
from pathlib import Path

from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json, dumps

MAX_FILE_BYTES = 2**30
Record = Mapping[str, Json]

_NUMBER = re.compile(r"\+?(-?)0*(\d+)(?:[.,](\d*))?")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MARK = "\ufeff"
# Among all that it knows, the library misreads short cp1252 files.
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]

# C1 controls start escape sequences too, and the bidirectional ones reorder what is around them.
_UNSEEN = (*range(0x80, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_SYMBOLS: dict[int, str] = {
    **{code: chr(0x2400 + code) for code in range(0x20)},
    0x7F: "␡",
    **{code: f"<U+{code:04X}>" for code in (*_UNSEEN, 0x200B, 0xFEFF)},
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}
_SYMBOLS_BUT_NEWLINE = {code: symbol for code, symbol in _SYMBOLS.items() if code != 0x0A}

# Spreadsheets pass over leading blanks, and take the full-width signs for the plain ones.
_FORMULA_START = re.compile(r"['\s]*[=+\-@＝＋－＠]|'*[\t\r\n]")


def guarded(text: str) -> str:
    """For CSV: with the apostrophe that keeps a spreadsheet from running it."""
    return f"'{text}" if _FORMULA_START.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text[1:]) else text


def retyped(name: str) -> str:
    """The same for a name and for what a typist or a spreadsheet makes of it, as `007` and `7`."""
    name = unicodedata.normalize("NFKC", name).casefold().strip().removeprefix("'")
    if number := _NUMBER.fullmatch(name):
        return f"{number[1]}{number[2]}.{(number[3] or '').rstrip('0')}"
    return re.sub(r"[\s_-]+", " ", name)


def visible(text: str, *, keep_newlines: bool = False) -> str:
    """The text with each control character replaced by a symbol for it."""
    return text.translate(_SYMBOLS_BUT_NEWLINE if keep_newlines else _SYMBOLS)


def numbered(name: str) -> Iterator[str]:
    """`a`, `a-2`, `a-3` and so on, for whoever needs a name that is not taken."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def free_path(path: Path) -> Path:
    """The path itself, or else the first with a number at which there is nothing yet."""
    paths = map(path.with_stem, numbered(path.stem))
    return next(each for each in paths if not os.path.lexists(each))


def read_text(path: Path) -> str:
    """A file's text, whether it is UTF-8, UTF-16 or cp1252."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            cause = f"is larger than the limit of {MAX_FILE_BYTES // 2**30} GiB"
            raise InputError(cause, "Check that it is the right file, or split it.", path)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", "Check the path.", path) from None
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = "is not readable text: its encoding is not UTF-8, UTF-16 or cp1252 throughout"
        raise InputError(cause, "Save it as UTF-8.", path, line) from None


def write_atomically(
    path: Path, data: bytes, last_check: Callable[[], object] = lambda: None
) -> None:
    """All or nothing. The file keeps its permissions, and a link its target. Raises `OSError`.

    `last_check` may raise, once the slow part is done and just before the file is replaced.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # A rename would pass over a file that was made read-only.
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        last_check()
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def decode(data: bytes) -> str:
    return _decoded(data)[0].removeprefix(_MARK)


def encoded_like(data: bytes, text: str) -> bytes:
    """The text in the encoding of `data`, with a byte-order mark if that has one."""
    original, encoding = _decoded(data)
    if data.startswith(BOM_UTF16_BE):  # Python's `utf_16` would write the other byte order.
        original, encoding = _MARK, "utf_16_be"
    return (_MARK + text if original.startswith(_MARK) else text).encode(encoding)


def with_endings(original: str, edited: str) -> str:
    """An untouched line keeps its own ending; the others get the file's usual one."""
    old, new = _LINE.findall(original), _LINE.findall(edited)
    endings = Counter(re.findall(r"\r\n|\r|\n", original))
    usual = max(endings, key=endings.__getitem__, default="\n")
    plain = [re.sub(r"\r\n?", "\n", line) for line in old]
    lines = [line.replace("\n", usual) for line in new]
    for at, to, size in difflib.SequenceMatcher(None, plain, new, False).get_matching_blocks():
        lines[to : to + size] = old[at : at + size]
    return "".join(lines)


def splice(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """Replace stretches, given in order as start, end and new text."""
    pieces, position = [], 0
    for start, end, replacement in changes:
        pieces += [text[position:start], replacement]
        position = end
    return "".join([*pieces, text[position:]])


def _decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding. Raises `UnicodeDecodeError`."""
    # Valid UTF-8 is never guessed at: the library takes about one real page in 100 for cp1252.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data[:2]:
            return data.decode(), "utf_8"
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=_ENCODINGS).best()
    encoding = found.encoding if found else "utf_8"
    return data.decode(encoding), encoding


def jsonl_lines(records: Iterable[Record]) -> Iterator[str]:
    return (f"{dumps(record)}\n" for record in records)


def csv_lines(records: Iterable[Record], columns: Sequence[str]) -> Iterator[str]:
    """With the byte-order mark by which Excel knows UTF-8. A list or record is its JSON."""
    yield _MARK + _csv_line(columns)
    yield from (_csv_line([record.get(column) for column in columns]) for record in records)


def _csv_line(values: Sequence[Json]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_value, values))
    return line.getvalue()


def _csv_value(value: Json) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float | Decimal):
        return dumps(value).strip('"').replace("-Infinity", "'-Infinity")
    text = value if isinstance(value, str) else dumps(value)
    return guarded(text)
