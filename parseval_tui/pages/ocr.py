"""The words of a scan, read by Tesseract once and kept on disk under the document's hash."""

import hashlib
import json
import os
import shutil
import subprocess
from functools import lru_cache
from pathlib import Path

from parseval_tui.pages import PageError
from parseval_tui.pages.document import file_version, open_page, pixel_size
from parseval_tui.pages.render import WHOLE_PAGE, page_raster
from parseval_tui.pages.words import PageWords, Word
from parseval_tui.textio import write_atomically

_RECIPE = 1  # Raise it when a change here makes cached words out of date.
_TIMEOUT_S = 120
_FEW_WORDS = 20


def is_scan(path: Path, words: PageWords) -> bool:
    """Whether the page has no text of its own, or only a stamp over a picture of the rest."""
    if not words.words or len(words.words) >= _FEW_WORDS:
        return not words.words
    with open_page(path, words.page) as page:
        images = (box for kind, box in page.get_bboxlog() if kind in ("fill-image", "fill-imgmask"))
        covered = sum((right - left) * (bottom - top) for left, top, right, bottom in images)
    return bool(covered > words.width * words.height / 2)


def ocr_available() -> bool:
    return shutil.which("tesseract") is not None


def missing_languages() -> list[str]:
    """Those that are asked for and that Tesseract has no data for."""
    try:
        done = subprocess.run(["tesseract", "--list-langs"], capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PageError(f"Tesseract failed ({error})", "Install it again.") from None
    installed = (done.stdout + done.stderr).decode(errors="replace").splitlines()
    return [language for language in _language().split("+") if language not in installed]


def cached_words(path: Path, page: int, cache: Path) -> PageWords | None:
    try:
        width, height, entries = json.loads(_entry(path, page, cache).read_bytes())
        words = tuple(Word(text, tuple(box), line) for text, box, line in entries)
    except (OSError, ValueError, TypeError):
        return None  # A damaged entry is made again, like a missing one.
    return PageWords(page, width, height, words, ocr=True)


def ocr_words(path: Path, page: int, cache: Path) -> PageWords:
    if found := cached_words(path, page, cache):
        return found
    found = _recognise(path, page)
    entries = [(word.text, word.box, word.line) for word in found.words]
    try:
        data = json.dumps([found.width, found.height, entries]).encode()
        write_atomically(_entry(path, page, cache), data)
    except OSError as error:
        raise PageError(f"OCR cannot be saved ({error.strerror})", file=cache) from None
    return found


def _language() -> str:
    return os.environ.get("PARSEVAL_OCR_LANGUAGE") or "eng"


def _entry(path: Path, page: int, cache: Path) -> Path:
    key = f"{_content_hash(path, file_version(path))} {page} {_language()} {_RECIPE}"
    return cache / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"


@lru_cache(maxsize=256)
def _content_hash(path: Path, _version: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _recognise(path: Path, page: int) -> PageWords:
    with open_page(path, page) as opened:
        width, height = opened.rect.br
        pixels = pixel_size(opened)
    # An image is read best at its own resolution, and a PDF at about 250 dpi.
    scale = max(pixels[0] / width, pixels[1] / height) if pixels else 3.5
    scale = min(scale, (7e6 / (width * height)) ** 0.5, 10_000 / max(width, height))
    across, down = max(1, round(width * scale)), max(1, round(height * scale))
    raster = page_raster(path, page, WHOLE_PAGE, across, down)
    words = []
    line = 0
    for row in _tesseract(raster.png(), path).splitlines()[1:]:
        cells = row.split("\t")
        line += cells[0] == "4"
        if cells[0] == "5" and len(cells) == 12 and cells[11].strip():
            x, y, w, h = map(int, cells[6:10])
            box = x / across, y / down, (x + w) / across, (y + h) / down
            words.append(Word(cells[11].strip(), box, line))
    return PageWords(page, width, height, tuple(words), ocr=True)


def _tesseract(png: bytes, path: Path) -> str:
    # Mode 6 reads right across the page, which keeps an amount on the line of its label.
    command = ["tesseract", "stdin", "stdout", "--psm", "6", "-l", _language()]
    try:
        done = subprocess.run(
            [*command, "-c", "tessedit_create_tsv=1"],
            input=png,
            capture_output=True,
            timeout=_TIMEOUT_S,
            env={"OMP_THREAD_LIMIT": "1", **os.environ},
        )
    except FileNotFoundError:
        raise PageError("Tesseract is not installed", file=path) from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PageError(f"Tesseract failed ({error})", file=path) from None
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise PageError(f"Tesseract failed ({said})", file=path)
    return done.stdout.decode(errors="replace")
