"""Running text as paragraphs, headings and list items, each with its mark set apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parseval_tui.tasks.markdown.strict.inline import ATTRIBUTES, BLOCK_TAGS

_BREAK = re.compile(
    rf"</?(?i:{BLOCK_TAGS}){ATTRIBUTES}>|<!(?i:doctype) \w+>"
    r"|\\(?:begin|end)\{(?:table\*?|center|itemize|enumerate|document)\}(?:\[[!htbpH]+\])?"
    r"|\\(?:centering|item)\b|\\label\{[^{}]*\}"
)
_RULE = re.compile(r"([-*_=])(?: *+\1){2,}+|#{1,6}|>")
_BULLETS = "•◦▪▫●○■‣⁃∙·\uf0a7\uf0b7"
# `> 5` is a comparison and no quotation. OmniDocBench's gold indents with a written-out \t.
_MARK = re.compile(
    r"(?:\\t\s*+(?![a-z])|>++\s*+(?![\d=.$-]|\s)|>\s++(?=-\s|\d+[.)]\s))*+"
    r"(?P<heading>#{1,6}\s++)?"
    rf"(?P<bullet>(?:[-*+]\s++|[{_BULLETS}]\s*+){{1,3}}+(?=\S))?"
    r"(?(heading)|(?P<number>\d{1,3}[.)]\s++(?=\S))?)"
)


class Paragraph(NamedTuple):
    raw: str
    mark: str
    body: str


def paragraphs(text: str) -> Iterator[Paragraph]:
    lines: list[str] = []
    mark = ""
    for line in (*map(str.strip, _BREAK.sub("\n\n", text).split("\n")), ""):
        if _RULE.fullmatch(line):
            line = ""
        new_mark = _mark(line, lines[-1] if lines else "", in_list=bool(mark))
        if lines and (new_mark or not line or mark.startswith("#")):
            raw = "\n".join(lines)
            body = raw[len(mark) :]
            yield Paragraph(raw, mark, re.sub(r" #+$", "", body) if "#" in mark else body)
            lines, mark = [], ""
        if line:
            mark = mark if lines else new_mark
            lines.append(line)


def _mark(line: str, previous: str, in_list: bool) -> str:
    found = _MARK.match(line)
    if not found:
        return ""
    # A sentence that wraps just before its last word, a number, starts no list.
    mid_sentence = previous[-1:].isalpha() and not in_list
    if found["number"] and found.start("number") == 0 and mid_sentence:
        return found[0] if line.startswith(("1.", "1)")) else ""
    return found[0]
