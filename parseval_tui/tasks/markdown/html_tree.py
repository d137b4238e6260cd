"""HTML as a stream of tags and text, and a table in it as the tree that PubTabNet's TEDS sees."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Literal, NamedTuple

from parseval_tui.tasks.markdown.scanning import Scanner
from parseval_tui.tasks.markdown.teds import Node, TableTree

VOID_TAGS = frozenset({"br", "hr", "img", "col", "input", "meta", "link", "wbr", "area", "base"})

_TAG = re.compile(r"""<!--|<(/?)([a-zA-Z][^\s/<>]*+)((?:="[^"]{0,999}+"|[^<>])*+)>""")
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_SECTIONS = ("thead", "tbody", "tfoot")
# An end tag closes the elements inside it, but none that ranks higher than its own.
_RANKS = {"div": 1, "td": 2, "th": 2, "tr": 3, "table": 5} | dict.fromkeys(_SECTIONS, 4)
_IN_CELL = ("td", "th", "p", "span", "font", "a", "b", "i", "u")
_CLOSED_BY = {
    "td": _IN_CELL,
    "th": _IN_CELL,
    "tr": ("td", "th", "p", "tr", "caption", "colgroup"),
} | dict.fromkeys(_SECTIONS, ("td", "th", "p", "tr", "caption", "colgroup", *_SECTIONS))


class Token(NamedTuple):
    kind: Literal["open", "close", "text", "comment"]
    value: str
    """A tag's name in lower case; otherwise the source."""
    attributes: str = ""


def tokens(html: str) -> Iterator[Token]:
    """A tag that closes itself gives an open and a close token."""
    finder = Scanner(html)
    emitted = position = 0
    while tag := _TAG.search(html, position):
        position = tag.end()
        if not tag[2]:
            close = finder.find("-->", position)
            if close == len(html):
                continue
            position = close + len("-->")
        if tag.start() > emitted:
            yield Token("text", html[emitted : tag.start()])
        emitted = position
        if not tag[2]:
            yield Token("comment", html[tag.start() : position])
            continue
        name = tag[2].lower()
        if not tag[1]:
            yield Token("open", name, tag[3])
        if tag[1] or name in VOID_TAGS or tag[3].endswith("/"):
            yield Token("close", name)
    if emitted < len(html):
        yield Token("text", html[emitted:])


def attributes(source: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(source)
    return {name.lower(): double or single or bare for name, double, single, bare in found}


def spans(source: str) -> tuple[int, int]:
    """The colspan and rowspan among a tag's attributes."""
    if not source:
        return 1, 1
    found = attributes(source)
    return span_of(found.get("colspan", "")), span_of(found.get("rowspan", ""))


def span_of(text: str) -> int:
    digits = re.match(r"\s*\+?([0-9]{1,9})", text)
    return int(digits[1]) if digits else 1


def unescaped(text: str) -> str:
    # `unescape` raises on a reference with more digits than `int` reads.
    return unescape(re.sub(r"&(?=#[0-9]{12})", "&amp;", text)) if "&" in text else text


def table_tree(html: str) -> TableTree | None:
    """The first table in `html`."""
    builder = _TreeBuilder()
    for kind, value, source in tokens(html):
        if kind == "open" and (builder.opened or value == "table"):
            builder.open(value, source)
        elif kind == "close" and builder.opened:
            builder.close(value)
            if not builder.opened:
                break
        elif kind == "text" and builder.cell_depth:
            builder.content += unescaped(value)
    while builder.opened:
        builder.pop()
    return TableTree(tuple(builder.nodes), builder.elements - 1) if builder.nodes else None


class _TreeBuilder:
    """Mends unclosed tags as lxml, which PubTabNet reads tables with, does."""

    _MAX_DEPTH = 255

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.opened: list[tuple[str, int, str]] = []
        self.content: list[str] = []
        self.cell_depth = 0
        self.elements = 0

    def open(self, tag: str, source: str) -> None:
        while self.opened and self.opened[-1][0] in _CLOSED_BY.get(tag, ()):
            self.pop()
        if len(self.opened) == self._MAX_DEPTH:
            return
        self.elements += 1
        self.opened.append((tag, len(self.nodes), source))
        if self.cell_depth:
            self.content.append(f"<{tag}>")
        elif tag == "td":
            self.cell_depth = len(self.opened)

    def close(self, tag: str) -> None:
        for depth in reversed(range(len(self.opened))):
            if self.opened[depth][0] == tag:
                while len(self.opened) > depth:
                    self.pop()
                return
            if _RANKS.get(self.opened[depth][0], 0) > _RANKS.get(tag, 0):
                return

    def pop(self) -> None:
        depth = len(self.opened)
        tag, first, source = self.opened.pop()
        if not self.cell_depth:
            self.nodes.append(Node(tag, first))
        elif depth > self.cell_depth:
            self.content.append(f"</{tag}>")
        else:
            text = "".join(self.content)
            content = text if len(text) == len(self.content) else tuple(self.content)
            self.nodes.append(Node(tag, first, content, *spans(source)))
            self.content, self.cell_depth = [], 0
