"""Users' text: read however it was saved, and shown without its control characters acting."""

import re
import unicodedata
from pathlib import Path

from parseval_tui.errors import InputError

MAX_FILE_BYTES = 2**30

_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_NUMBER = re.compile(r"\+?(-?)0*(\d+)(?:[.,](\d*))?")
_MARK = "\ufeff"
# UTF-32 first, as its little-endian mark begins with UTF-16's.
_MARKED = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")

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


def decode(data: bytes) -> str:
    return _decoded(data)[0].removeprefix(_MARK)


def encoded_like(data: bytes, text: str) -> bytes:
    """The text in the encoding of `data`, with a byte-order mark if that has one."""
    original, encoding = _decoded(data)
    return (_MARK * original.startswith(_MARK) + text).encode(encoding)


def _decoded(data: bytes) -> tuple[str, str]:
    """The text, still with its byte-order mark, and its encoding."""
    encoding = next((name for name in _MARKED if data.startswith(_MARK.encode(name))), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    if encoding:
        return data.decode(encoding), encoding
    try:
        return data.decode(), "utf-8"
    except UnicodeDecodeError:
        if not _is_western(data):
            raise
        return data.decode("cp1252"), "cp1252"


def _is_western(data: bytes) -> bool:
    """Nearly any bytes decode as cp1252, so other encodings must be told by what they would give.

    Cyrillic, Greek and CJK give long runs of accents; UTF-8 with a damaged byte is still mostly
    valid UTF-8.
    """
    runs = _HIGH_BYTES.findall(data)
    in_long_runs = sum(len(run) for run in runs if len(run) >= 4 and len(set(run)) > 2)
    in_utf8 = sum(len(run.decode(errors="ignore").encode()) for run in runs)
    return 2 * max(in_long_runs, in_utf8) < sum(map(len, runs))
