"""Two texts with what differs between them marked."""

import re
from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel
from rich.text import Text

from parseval_tui.textio import visible

LONGEST = 20_000
"""Characters of one value that are shown. The raw reply has the rest."""

_FIGURE = r"[-−+]?\d+(?:[.,]\d+)*%?"
_TOKEN = re.compile(rf"(?<![\w]){_FIGURE}|[^\W\d\u2e80-\ud7ff]+|\d+|\s+|.", re.DOTALL)
_DIGIT = re.compile(r"\d")
_ALIKE = 0.6


def shown(text: str, *, lines: bool = False) -> str:
    cut = f" … ({len(text) - LONGEST:,} more characters)" if len(text) > LONGEST else ""
    return visible(text[:LONGEST], keep_newlines=lines) + cut


def differences(gold: str, output: str, *, prose: bool = False) -> tuple[Text, Text]:
    """Word by word, and letter by letter within words that are alike.

    In `prose`, lines are kept, and a figure that changed is marked whole and stressed.
    """
    texts = Text(shown(gold, lines=prose)), Text(shown(output, lines=prose))
    tokens = [_TOKEN.findall(text.plain) for text in texts]
    starts = [[0, *accumulate(map(len, side))] for side in tokens]
    for left, right in _changes(*tokens):
        spans = [
            (at[run.start], at[run.stop]) for at, run in zip(starts, (left, right), strict=True)
        ]
        old, new = (text.plain[a:b] for text, (a, b) in zip(texts, spans, strict=True))
        inner = [(range(len(old)), range(len(new)))]
        if Indel.normalized_similarity(old, new) >= _ALIKE:
            inner = _changes(old, new)
        for side, look in enumerate(("lost", "added")):
            for runs in inner:
                offset = spans[side][0]
                texts[side].stylize(look, offset + runs[side].start, offset + runs[side].stop)
            for n in (left, right)[side] if prose else ():
                if _DIGIT.search(tokens[side][n]):
                    texts[side].stylize("figure", starts[side][n], starts[side][n + 1])
    return texts


def with_figures(text: str, stressed: set[str]) -> Text:
    line = Text(shown(text))
    for figure in re.finditer(_FIGURE, line.plain) if stressed else ():
        if figure[0] in stressed or figure[0].strip("-−+%") in stressed:
            line.stylize("figure", *figure.span())
    return line


def _changes(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """What lies between the stretches that the two have in common."""
    changes, a, b = [], 0, 0
    for same in Indel.opcodes(old, new).as_matching_blocks():
        if (same.a, same.b) != (a, b):
            changes.append((range(a, same.a), range(b, same.b)))
        a, b = same.a + same.size, same.b + same.size
    return changes
