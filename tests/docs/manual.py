"""The README and the pages of docs/, read as a renderer would."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDES = [page for page in PAGES if page.name.startswith("guide-")]

_CALL = re.compile(r"(?:^|[|;&(]\s*|run:\s+|- |\$ |/bin/|\bif (?:! )?)parseval-tui(?=\s|$)(.*)")
_NOT_COMMANDS = ("toml", "json", "jsonc", "python", "text")


@dataclass
class Block:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


@dataclass
class Call:
    words: list
    saved_to: str | None = None
    """The file after `>`."""


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page, kind):
    return [
        inner for token in _tokens(page) for inner in token.children or () if inner.type == kind
    ]


def blocks():
    return [
        Block(page, token.map[0] + 1, token.info.strip(), token.content)
        for page in PAGES
        for token in _tokens(page)
        if token.type == "fence"
    ]


def calls(block):
    """The lines that call parseval-tui, each up to its first pipe or redirection."""
    if block.language in _NOT_COMMANDS:
        return []
    lines = block.text.replace("\\\n", " ").splitlines()
    found = (_CALL.search(re.sub(r"^\s*(\w+=\S+ )*", "", line)) for line in lines)
    return [_call(match[1]) for match in found if match]


def calls_in_prose(page):
    spans = [span.content for span in _inline(page, "code_inline")]
    return [_call(span.partition(" ")[2]) for span in spans if span.startswith("parseval-tui ")]


def _call(arguments):
    lexer = shlex.shlex(re.sub(r"\s2>\S*", "", arguments), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = []
    for word in lexer:
        if word and set(word) <= set(lexer.punctuation_chars):
            return Call(words, next(lexer) if word == ">" else None)
        words.append(word)
    return Call(words)


def links(page):
    targets = [link.attrs["href"] for link in _inline(page, "link_open")]
    return targets + [image.attrs["src"] for image in _inline(page, "image")]


def anchors(page):
    tokens = _tokens(page)
    headings = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
