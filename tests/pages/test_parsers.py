import subprocess
import sys

import pytest

from parseval_tui.pages import PageError
from parseval_tui.pages.parsers import parse
from parseval_tui.pages.text import page_words
from tests.pages.samples import INVOICE, write_pdf, write_scan


@pytest.mark.parametrize("name", ["pymupdf", "pymupdf4llm"])
def test_one_page_or_all_of_them_in_silence(tmp_path, capfd, name):
    path = write_pdf(tmp_path / "a.pdf", INVOICE, [(50, 300, "Terms of payment")])
    words = page_words(path, 1)
    second, whole = parse(name, path, 2), parse(name, path, None)
    assert "Terms of payment" in second and "Northwind" not in second
    assert whole.index("Northwind") < whole.index("Terms of payment")
    assert page_words(path, 1) == words
    with pytest.raises(PageError, match="no page 3"):
        parse(name, path, 3)
    assert capfd.readouterr() == ("", "")


def test_scan_is_not_read_whether_or_not_tesseract_is_there(tmp_path):
    assert "Northwind" not in parse("pymupdf4llm", write_scan(tmp_path / "a.png"), 1)


def test_version_does_not_load_pymupdf():
    script = (
        "import sys; from parseval_tui.pages.parsers import parser_version;"
        "print(parser_version('pymupdf4llm')[0].isdigit(), 'pymupdf' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"True", b"False"]
