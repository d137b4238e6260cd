"""`words`: the F1 of the page's bag of words and the output's."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from parseval_tui.checks.checker import Checked
from parseval_tui.tasks.judge.lines import against_page, lines_with, listed
from parseval_tui.tasks.judge.reading import PlainOutput
from parseval_tui.tasks.markdown.strict.characters import fold
from parseval_tui.tasks.text_layer import TextLayer

UNSPACED = "\u0e00-\u0eff\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff"
"""The scripts that put no space between words. Each of their characters counts as one."""

_VOWEL_SIGNS = "\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0980-\u0dff"
_WORD = re.compile(rf"(?:[^\W\d_{UNSPACED}]++|[{_VOWEL_SIGNS}])++|(?=\w)[{UNSPACED}]")
_ASCII_WORD = re.compile("[a-z]+")
_COMMAND = re.compile(r"\\[a-zA-Z]+")
_BREAK = re.compile(r"-\s+|[\^_]\{?")
_ACCENTS = dict(zip("´ˆ˜¨ˇ", "\u0301\u0302\u0303\u0308\u030c", strict=True))
_LOOSE_ACCENT = re.compile(f"(?![a-z]?´s\\b)([{''.join(_ACCENTS)}])([a-zA-Z])")
_FORMULA = re.compile(r"\\[(\[]|\$\$|\$[^$\n]*[\\^_][^$\n]*\$")
_SYMBOLS = re.compile(r"(?!no$)[a-zα-ω]{1,2}|(?=.*[α-ω])(?=.*[a-z]).+")
_MOST_COMPARED = 200
_WIDEST_TABLE = 50


def words_of(text: str) -> list[str]:
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text.casefold())


def check_words(layer: TextLayer, output: PlainOutput, explains: bool) -> Checked | None:
    body = "\n".join(phrase.text for phrase in layer if not phrase.is_furniture)
    page = fold(_LOOSE_ACCENT.sub(_accented, body.replace("\xad\n", "-\n")))
    text = _COMMAND.sub(" ", "\n".join(" ".join(row) for row in output.rows))
    owed, given = Counter(words_of(page)), Counter(words_of(text))
    missed, invented = owed - given, given - owed
    if missed and invented:
        _cancel_breaks(page, missed, invented)
        _cancel_breaks(text, invented, missed)
        missed, invented = +missed, +invented
    if (missed or invented) and any(_FORMULA.search(block.raw) for block in output.blocks):
        # Symbols that touch on the page are one word there, and several in LaTeX.
        missed, invented = _without_symbols(missed), _without_symbols(invented)
    if invented:
        invented -= Counter(words_of(fold(" ".join(_optional(layer, output)))))
    matched, wrong = owed.total() - missed.total(), missed.total() + invented.total()
    if not wrong:
        return Checked(1.0) if owed else None
    pairs = lines_with(layer, output, missed, invented, _bag) if explains else ()
    cause, how = _cause(missed, invented, owed)
    return Checked(
        2 * matched / (2 * matched + wrong),
        listed(missed, invented),
        cause=cause,
        how=how,
        detail=against_page(pairs) if explains else None,
        has_gold=bool(owed),
    )


def _bag(text: str) -> Counter[str]:
    return Counter(words_of(text))


def _accented(found: re.Match[str]) -> str:
    """TeX sets an accent before its letter, as a character of its own."""
    return found[2] + _ACCENTS[found[1]]


def _without_symbols(bag: Counter[str]) -> Counter[str]:
    return Counter({word: n for word, n in bag.items() if not _SYMBOLS.fullmatch(word)})


def _optional(layer: TextLayer, output: PlainOutput) -> Iterator[str]:
    """Running headers and footers, and a merged cell's text in each place that it covers."""
    yield from (phrase.text for phrase in layer if phrase.is_furniture)
    for row in output.rows:
        if len(row) <= _WIDEST_TABLE:
            yield from (cell for before, cell in pairwise(row) if cell == before)
    for upper, lower in pairwise(output.rows):
        if len(upper) > 1 and upper != lower:
            yield from (a for a, b in zip(upper, lower, strict=False) if a == b)


def _cancel_breaks(text: str, halves: Counter[str], wholes: Counter[str]) -> None:
    """A word that one side breaks with a hyphen, or before a raised letter, may be whole."""
    for found in _BREAK.finditer(text):
        before = words_of(text[max(found.start() - 40, 0) : found.start()])[-1:]
        after = words_of(text[found.end() : found.end() + 40])[:1]
        parts = before + after
        if len(parts) == 2 and wholes["".join(parts)] > 0 and all(halves[p] > 0 for p in parts):
            wholes["".join(parts)] -= 1
            halves.subtract(parts)


def _cause(missed: Counter[str], invented: Counter[str], owed: Counter[str]) -> tuple[str, str]:
    """The one that accounts for the most words."""
    lost, added = list(missed)[:_MOST_COMPARED], list(invented)[:_MOST_COMPARED]
    weights: Counter[tuple[str, str]] = Counter()
    unexplained = Counter({word: invented[word] for word in added})
    for word in lost:
        near = process.extractOne(word, added, scorer=Levenshtein.distance, score_cutoff=2)
        longer = [each for each in added if word in each and each not in owed]
        parts = [each for each in added if each in word and word.replace(each, "", 1) in invented]
        if parts:
            kind, others = ("misread", "words are broken up"), parts
        elif near and 3 * near[1] <= len(word) and near[0] not in longer:
            how = f'"{word}" is read as "{near[0]}"' if len(lost) == 1 else ""
            kind, others = ("misread", how), [near[0]]
        elif longer:
            kind, others = ("misread", "words are run together"), longer
        else:
            kind, others = ("missing", ""), []
        weights[kind] += missed[word]
        for each in others:
            del unexplained[each]
    for word, count in unexplained.items():
        weights["repeated" if word in owed and count > 1 else "invented", ""] += count
    return weights.most_common(1)[0][0]
