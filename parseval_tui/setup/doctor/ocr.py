"""Whether scans can be read for the preview. No score depends on it."""

from parseval_tui.errors import ParsevalError
from parseval_tui.pages.ocr import missing_languages, ocr_available
from parseval_tui.setup.doctor.findings import Finding

_TOPIC = "ocr"


def check_ocr() -> Finding:
    if not ocr_available():
        text = "Tesseract is not installed, so values cannot be found on scans."
        remedy = "Install it: `apt install tesseract-ocr` or `brew install tesseract`."
        return Finding(_TOPIC, "warning", text, remedy)
    try:
        missing = missing_languages()
    except ParsevalError as error:
        return Finding.of_error(_TOPIC, error, "warning")
    if missing:
        remedy = "Install its language data, or change PARSEVAL_OCR_LANGUAGE."
        return Finding(_TOPIC, "warning", f"Tesseract lacks {' and '.join(missing)}.", remedy)
    return Finding(_TOPIC, "ok", "Tesseract can read scans")
