import shutil

import pytest

from parseval_tui.pages import PageError
from parseval_tui.pages.locate import locate
from parseval_tui.pages.ocr import cached_words, ocr_words
from parseval_tui.pages.target import Target
from tests.pages.samples import needs_tesseract, write_scan


@needs_tesseract
def test_scan_is_read_once_and_known_again_by_its_content(tmp_path, monkeypatch):
    scan, cache = write_scan(tmp_path / "a.png"), tmp_path / "ocr"
    target = Target(scan, gold="1234.5", type="money")
    assert locate(target, cache) == ()
    words = ocr_words(scan, 1, cache)
    (place,) = locate(target, cache)
    assert words.ocr
    assert place.box[::3] == pytest.approx((450 / 600, 700 / 800), abs=0.01)

    monkeypatch.setenv("PATH", "")
    assert ocr_words(shutil.copy(scan, tmp_path / "copy.png"), 1, cache) == words
    assert cached_words(write_scan(tmp_path / "b.png", []), 1, cache) is None
    (entry,) = cache.iterdir()
    entry.write_text("[600, 8")
    assert cached_words(scan, 1, cache) is None


def test_missing_tesseract_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(PageError, match="Tesseract is not installed"):
        ocr_words(write_scan(tmp_path / "a.png"), 1, tmp_path)


@needs_tesseract
def test_unknown_language_is_an_error_and_not_an_empty_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PARSEVAL_OCR_LANGUAGE", "klingon")
    with pytest.raises(PageError, match="klingon"):
        ocr_words(write_scan(tmp_path / "a.png"), 1, tmp_path)
