"""Writes the pages of docs/ that are made from the code: `python -m scripts.reference`."""

from pathlib import Path

from scripts.reference import pages

DOCS = Path(__file__).resolve().parents[2] / "docs"

for name, text in pages().items():
    (DOCS / name).write_text(text, encoding="utf-8", newline="\n")
