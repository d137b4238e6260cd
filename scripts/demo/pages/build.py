"""Writing the page set's documents, gold, strata and frozen outputs."""

from pathlib import Path
from random import Random

from scripts.demo.files import write_bytes
from scripts.demo.pages.blocks import Page
from scripts.demo.pages.contents import pages
from scripts.demo.pages.markdown import document, gold_dialect
from scripts.demo.pages.parsers import PARSERS
from scripts.demo.pages.typeset import typeset
from scripts.demo.scan import scan


def write_pages(folder: Path) -> None:
    meta = "id,kind,layout,language,scan\n"
    for page in pages():
        name = f"{page.id}.md"
        write_bytes(folder / "pdfs" / f"{page.id}.pdf", _pdf(page))
        write_bytes(folder / "gold" / name, document(page.blocks, gold_dialect).encode())
        for parser in PARSERS:
            write_bytes(folder / "outputs" / parser.name / name, parser.output(page).encode())
        layout = "two columns" if len(page.columns) == 2 else "one column"
        meta += f"{page.id},{page.kind},{layout},{page.language},{str(page.scan).lower()}\n"
    write_bytes(folder / "meta.csv", meta.encode())


def _pdf(page: Page) -> bytes:
    pdf = typeset(page)
    return scan(pdf, {}, Random(f"scan {page.id}"))[0] if page.scan else pdf
