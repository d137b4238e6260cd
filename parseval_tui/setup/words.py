"""The words of a file's or a field's name, which hint at what it holds."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


def words(name: str) -> list[str]:
    """`invoiceNo`, `invoice_no` and `Invoice No.` all give invoice and no."""
    return [word.lower() for word in _WORD.findall(name)]


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())
