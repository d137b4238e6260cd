"""An output's numbers against those of the page's own text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from parseval_tui.tasks.judge.lines import against_page, lines_with
from parseval_tui.tasks.judge.reading import read_output
from parseval_tui.tasks.markdown.strict.blocks import Block, read_blocks
from parseval_tui.tasks.markdown.strict.numbers import compare_numbers, numbers_in
from parseval_tui.tasks.markdown.strict.signs import with_signs
from parseval_tui.tasks.page_detail import Numbers, PageDetail
from parseval_tui.tasks.text_layer import Phrase, TextLayer

_RAISED = re.compile(r"(?:(?<![\d.,])(\d[\d.,]*+) ?|([(.]))[\^_]\{?(\d++)")
_SUBTRACTED = re.compile(r"(?:[\^_]\w|\}|(?<![a-z])[a-z])-(\d++(?:\.\d++)?)")
_BEFORE_PERCENT = re.compile(r"(?<![\d.,])(\d[\d.,]*+)\s++%")


def page_numbers(layer: TextLayer, markdown: str) -> Numbers:
    """Those of running headers and footers may be left out. Raises `PageTooLarge`."""
    page, output = _blocks(layer), read_output(markdown)
    found = compare_numbers(with_signs(page, output.blocks), with_signs(output.blocks, page))
    if not found.missed:
        return found
    missed, invented, matched = Counter(found.missed), Counter(found.invented), found.matched
    optional = numbers_in(_blocks(phrase for phrase in layer if phrase.is_furniture))
    spare = invented + (optional - missed)  # One of the output's may have passed for a header's.
    for owed, given in _respelled(layer, "\n".join(" | ".join(row) for row in output.rows)):
        if missed[owed] and Counter(given) <= spare:
            missed[owed] -= 1
            spare.subtract(given)
            invented.subtract(given)
            matched += 1
    missed -= optional
    found = Numbers(matched, tuple(missed.elements()), tuple(invented.elements()))
    # A page whose only number is its own has a cell, whether or not the output keeps that.
    return replace(found, matched=1) if found.f1 is None else found


def numbers_detail(layer: TextLayer, markdown: str) -> PageDetail:
    """With the lines that the wrong numbers stand in."""

    def bag(text: str) -> Counter[str]:
        return numbers_in([Block("text", text, text)])

    found = page_numbers(layer, markdown)
    wrong = Counter(found.missed), Counter(found.invented)
    return against_page(lines_with(layer, read_output(markdown), *wrong, bag), found)


def _blocks(phrases: Iterable[Phrase]) -> list[Block]:
    """A line for each phrase, whose dollar signs open no formula. The bar keeps a heading's `%`
    from the number before it."""
    text = "\n".join(phrase.text for phrase in phrases)
    return read_blocks(text.replace("\n%", "\n¦%").replace("$", "\\$"), "gold")


def _respelled(layer: TextLayer, output: str) -> Iterable[tuple[str, tuple[str, ...]]]:
    """A number of the page, and those that a right output can have in its place."""
    # The page's text does not show that a footnote's mark is raised.
    for number, stop, mark in _RAISED.findall(output):
        if number:
            yield number + mark, (number.rstrip(".,"), mark)
        else:
            yield f"({mark})" if stop == "(" else f"0.{mark}", (mark,)
    # Nor that in `2x −3` the minus is no sign.
    yield from ((f"-{number}", (number,)) for number in _SUBTRACTED.findall(output))
    if any(phrase.text.startswith("%") for phrase in layer):
        yield from ((number, (f"{number}%",)) for number in _BEFORE_PERCENT.findall(output))
