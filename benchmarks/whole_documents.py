"""The share of words that land on the right page when a document with no page breaks is split.

    python benchmarks/whole_documents.py --markitdown VENV/bin/python FOLDER...

Each PDF of several pages is converted whole, its breaks are removed, and the product splits it.
The right pages come from the parser, not from the text layer that the split goes by: pymupdf4llm
reports its pages, and markitdown is also run on each page alone, to count that page's letters.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

import pymupdf

from parseval_tui.documents import Documents
from parseval_tui.model import Item, Output
from parseval_tui.pipelines.whole_documents import SplitDocument

MARKITDOWN = """\
import json, sys, markitdown
convert = markitdown.MarkItDown().convert
for line in sys.stdin:
    print(json.dumps(convert(json.loads(line)).markdown), flush=True)
"""
WORD = re.compile(r"[^\W_]+")


def letters(text: str) -> int:
    return sum(map(len, WORD.findall(text)))


def by_pymupdf4llm(file: Path) -> tuple[str, list[str]]:
    import pymupdf4llm

    chunks = pymupdf4llm.to_markdown(file, page_chunks=True, use_ocr=False)
    pages = [chunk["text"] for chunk in chunks]
    return "".join(pages), pages


class Markitdown:
    def __init__(self, python: str, folder: Path) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen([python, "-c", MARKITDOWN], text=True, **pipes)
        self._page = folder / "page.pdf"

    def __call__(self, file: Path) -> tuple[str, list[str]]:
        pages = []
        for number in range(pymupdf.open(file).page_count):
            with pymupdf.open(file) as document:
                document.select([number])
                document.save(self._page)
            pages.append(self._convert(self._page))
        return self._convert(file).replace("\f", ""), pages

    def _convert(self, file: Path) -> str:
        print(json.dumps(str(file)), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


def pages_of_words(text: str, pages: list[str]) -> list[int]:
    ends = list(accumulate(map(letters, pages)))
    starts = list(accumulate(map(len, WORD.findall(text)), initial=0))[:-1]
    return [bisect_right(ends, start) for start in starts]


def measure(name: str, convert, files: list[Path], documents: Documents) -> None:
    right = words = pages = used = 0
    seconds, notes = 0.0, []
    for file in files:
        text, truth = convert(file)
        if letters(text) != sum(map(letters, truth)):
            notes.append(f"{file.name}: left out, as its pages alone give other text")
            continue
        began = time.process_time()
        split = SplitDocument(Output("", text), file, documents)
        found = [split.output(Item("", page=n + 1)).value or "" for n in range(len(truth))]
        seconds += time.process_time() - began
        assert split.flaw or "".join(found).split() == text.split(), f"{file} lost text"
        expected = pages_of_words(text, truth)
        hits = sum(map(int.__eq__, expected, pages_of_words(text, found))) * (not split.flaw)
        right, words, pages, used = (
            right + hits,
            words + len(expected),
            pages + len(truth),
            used + 1,
        )
        if hits < 0.98 * len(expected):
            notes.append(f"{file.name}: {hits:,} of {len(expected):,} {split.flaw or ''}")
    print(f"{name}: {right:,} of {words:,} words ({right / words:.2%}) on the right page")
    print(f"  {used} documents, {pages} pages, {seconds:.1f} s CPU to split", *notes, sep="\n  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--markitdown", help="a python that has markitdown[pdf]")
    options = parser.parse_args()
    found = sorted(file.resolve() for each in options.folders for file in each.rglob("*.pdf"))
    files = [file for file in found if pymupdf.open(file).page_count > 1]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.markitdown:
            convert = Markitdown(options.markitdown, folder)
            measure("markitdown", convert, files, Documents(folder))
        measure("pymupdf4llm", by_pymupdf4llm, files, Documents(folder))


if __name__ == "__main__":
    main()
