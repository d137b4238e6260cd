"""For a reviewer: the page's lines that an output gets wrong, each beside the output's."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from rapidfuzz import fuzz, process

from parseval_tui.tasks.judge.reading import PlainOutput
from parseval_tui.tasks.markdown.strict.characters import fold
from parseval_tui.tasks.page_detail import BlockPair, Numbers, PageDetail, ReadingOrder, Text
from parseval_tui.tasks.text_layer import Phrase, TextLayer, box_of, lines_of

MOST_LINES = 40
_ALIKE = 70
_SEARCHED_CHARACTERS = 30_000
_SHOWN_CHARACTERS = 400
_SHOWN_TOKENS = 6


def against_page(pairs: Iterable[BlockPair], numbers: Numbers | None = None) -> PageDetail:
    return PageDetail({}, tuple(pairs), (), (), ReadingOrder(), numbers or Numbers(), "page")


def line_pair(phrases: Sequence[Phrase], output: str) -> BlockPair:
    """Either side may be empty."""
    page, output = row_text(p.text for p in phrases), output[:_SHOWN_CHARACTERS]
    sides = (Text(text, text) if text else None for text in (page, output))
    score = min(fuzz.ratio(fold(page), output) / 100, 0.99)
    return BlockPair(next(sides), next(sides), score, box_of(phrases) if phrases else None)


def row_text(cells: Iterable[str]) -> str:
    return " | ".join(filter(None, cells))


def listed(missed: Iterable[str], invented: Iterable[str]) -> str:
    """Such as `missing 12, 7; invented 72`."""
    said = []
    for word, tokens in (("missing", missed), ("invented", invented)):
        if distinct := [token[:100] for token in dict.fromkeys(tokens)]:
            more = " …" if len(distinct) > _SHOWN_TOKENS else ""
            said.append(f"{word} {', '.join(distinct[:_SHOWN_TOKENS])}{more}")
    return "; ".join(said)


def lines_with(
    layer: TextLayer,
    output: PlainOutput,
    missed: Counter[str],
    invented: Counter[str],
    bag: Callable[[str], Counter[str]],
) -> list[BlockPair]:
    """The lines that hold the missed and invented words or numbers, which `bag` finds in a text."""
    rows = [row_text(row) for row in output.rows]
    whole = " ".join(rows)[:_SEARCHED_CHARACTERS]
    suspects = []
    for phrases in _passages(layer):
        text = fold(row_text(phrase.text for phrase in phrases))
        if (own := bag(text)) & missed:
            given = _row_like(text, rows) if len(phrases) > 1 else _passage_like(text, whole)
            if lost := (own - bag(given)) & missed:
                suspects.append((lost, phrases, given))
        if len(suspects) > 5 * MOST_LINES:
            break
    pairs = []
    for lost, phrases, given in sorted(suspects, key=lambda suspect: -suspect[0].total()):
        if lost & missed:
            missed = missed - lost
            invented = invented - (bag(given) - bag(fold(row_text(p.text for p in phrases))))
            pairs.append(line_pair(phrases, given))
    printed = fold(" ".join(phrase.text for phrase in layer))
    for row in rows:
        if invented and len(pairs) < MOST_LINES and row not in printed and bag(row) & invented:
            invented = invented - bag(row)
            pairs.append(line_pair((), row))
    return pairs[:MOST_LINES]


def _passages(layer: TextLayer) -> Iterable[Sequence[Phrase]]:
    """A table's line is one. Columns of prose that stand level are several."""
    for line in lines_of(phrase for phrase in layer if not phrase.is_furniture):
        if any(not any(map(str.isalpha, phrase.text)) for phrase in line[1:]):
            yield line
        else:
            yield from ([phrase] for phrase in line)


def _row_like(text: str, rows: Sequence[str]) -> str:
    found = process.extractOne(text, rows, scorer=fuzz.ratio, score_cutoff=_ALIKE - 10)
    return found[0] if found else ""


def _passage_like(text: str, whole: str) -> str:
    found = fuzz.partial_ratio_alignment(text, whole, score_cutoff=_ALIKE)
    if found is None:
        return ""
    start = whole.rfind(" ", 0, found.dest_start + 1) + 1
    end = whole.find(" ", found.dest_end - 1)
    return whole[max(start, found.dest_start - 20) : len(whole) if end < 0 else end]
