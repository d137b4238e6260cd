"""Readings that one side cannot settle alone, settled by looking at the other."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, permutations

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract, extractOne

from parseval_tui.tasks.markdown.limits import WorkLimit
from parseval_tui.tasks.markdown.strict.blocks import Block, formula_blocks
from parseval_tui.tasks.markdown.strict.characters import fold, squeeze
from parseval_tui.tasks.markdown.strict.numbering import with_numbering
from parseval_tui.tasks.markdown.strict.signs import with_signs

_CONTEXT = 24
_SAME_FURNITURE = 0.8
_SAME_FORMULA = 0.6
_MAX_PAIRED_FURNITURE = 12
_WORD = r"[^\W\d_]++"
_HYPHENATED = re.compile(rf"(?<![^\W\d_])({_WORD})-\s?(?=({_WORD}))")
_INLINE_ALONE = re.compile(r"\$([^$]+)\$|\\\((.+)\\\)", re.S)
_BARE_LATEX = re.compile(r"\\[a-zA-Z]{2}|[\^_]\{|=")


def reconcile(
    gold: list[Block], output: list[Block], furniture: Sequence[Block], budget: WorkLimit
) -> tuple[list[Block], list[Block]]:
    output = _without_furniture(output, gold, furniture, budget)
    gold, output = _find_formulas(gold, output, budget), _find_formulas(output, gold, budget)
    gold, output = with_numbering(gold, output)
    gold, output = _restore_marks(gold, output, budget), _restore_marks(output, gold, budget)
    gold, output = with_signs(gold, output), with_signs(output, gold)
    broken = _broken_words(gold) | _broken_words(output)
    return _mend_words(gold, broken), _mend_words(output, broken)


def _lines(blocks: Sequence[Block]) -> list[str]:
    return [line for block in blocks if block.kind == "text" for line in block.text.split("\n")]


def _without_furniture(
    output: list[Block], gold: Sequence[Block], furniture: Sequence[Block], budget: WorkLimit
) -> list[Block]:
    """Drop the lines that give a header, footer or page number, each at most once."""
    if not furniture:
        return output
    wholes = [block.text for block in furniture if block.kind == "text"]
    side_by_side = [" ".join(pair) for pair in permutations(wholes[:_MAX_PAIRED_FURNITURE], 2)]
    parts = [line for whole in wholes if "\n" in whole for line in whole.split("\n")]
    lines: list[str | None] = [squeeze(line) for line in _lines(output)]
    owed = [squeeze(line) for line in _lines(gold)]
    for text in map(squeeze, (*wholes, *parts, *side_by_side)):
        budget.spend((len(lines) + len(owed)) // 4)
        given = _near(text, lines)
        # A title may repeat the header. Furniture stands at the page's edge.
        if len(given) > len(_near(text, owed)):
            lines[min(given, key=lambda i: (lines[i] != text, min(i, len(lines) - 1 - i)))] = None
    kept = iter(lines)
    blocks = []
    for block in output:
        if block.kind == "text":
            text = "\n".join(line for line in block.text.split("\n") if next(kept) is not None)
            block = replace(block, text=text)
        if block.text or block.rows:
            blocks.append(block)
    return blocks


def _near(text: str, lines: Sequence[str | None]) -> list[int]:
    scorer = Levenshtein.normalized_similarity
    found = extract(text, lines, scorer=scorer, score_cutoff=_SAME_FURNITURE, limit=None)
    return [place for _, _, place in found]


def _find_formulas(blocks: list[Block], other: Sequence[Block], budget: WorkLimit) -> list[Block]:
    """A paragraph of nothing but LaTeX is a display formula if the other side displays it."""
    own, others = (
        Counter(block.tokens for block in side if block.kind == "formula")
        for side in (blocks, other)
    )
    spare = list((others - own).elements())
    lacking = others.total() - own.total()
    result = []
    for block in blocks:
        found = _as_formula(block) if lacking > 0 and block.kind == "text" else []
        if found and found[0].tokens:
            budget.compare(len(found[0].tokens), sum(map(len, spare)))
            scorer = Levenshtein.normalized_similarity
            if near := extractOne(
                found[0].tokens, spare, scorer=scorer, score_cutoff=_SAME_FORMULA
            ):
                del spare[near[2]]
                lacking -= 1
                result += [replace(part, box=block.box) for part in found]
                continue
        result.append(block)
    return result


def _as_formula(block: Block) -> list[Block]:
    if alone := _INLINE_ALONE.fullmatch(block.raw):
        return formula_blocks(block.raw, alone[1] or alone[2])
    is_latex = "\\" in block.raw or "{" in block.raw
    if is_latex and "$" not in block.raw and _BARE_LATEX.search(block.raw):
        return formula_blocks(block.raw, block.raw)
    return []


def _restore_marks(blocks: list[Block], other: Sequence[Block], budget: WorkLimit) -> list[Block]:
    """A list mark is text after all where the other side has it in the middle of a line."""
    if not any(block.mark for block in blocks):
        return blocks
    own, others = ("".join(" ".join(_lines(side)).split()) for side in (blocks, other))
    result = list(blocks)
    restored: Counter[str] = Counter()
    # Items that start alike are told apart first by the text before them.
    for with_lead in (True, False):
        lead = ""
        for place, block in enumerate(result):
            if block.mark and (lead or not with_lead):
                budget.spend(1 + (len(own) + len(others)) // 2000)
                mark = fold(block.mark)
                item = "".join(f"{mark}{block.text[:_CONTEXT].splitlines()[0]}".split())
                key = lead + item if with_lead else item
                if key in others and others.count(key) > own.count(key) + restored[key]:
                    restored.update({key, item})
                    result[place] = replace(block, text=f"{mark} {block.text}", mark="")
            if block.kind == "text":
                lead = "".join(block.text[-_CONTEXT:].split())
    return result


def _broken_words(blocks: Sequence[Block]) -> set[tuple[str, str]]:
    """The halves of the words that a line's end breaks with a hyphen."""
    return {word for pair in pairwise(_lines(blocks)) if (word := _broken_word(*pair))}


def _broken_word(line: str, next_line: str) -> tuple[str, str] | None:
    if not line.endswith("-"):
        return None
    head, tail = re.match(_WORD, line[-2:-200:-1]), re.match(_WORD, next_line)
    # In "pre-" and "Next", a sentence has ended in a dash.
    if not head or not tail or (head[0].islower() and tail[0].istitle()):
        return None
    return head[0][::-1], tail[0]


def _mend_words(blocks: list[Block], broken: set[tuple[str, str]]) -> list[Block]:
    """Such a hyphen may or may not be the word's own, so it counts on neither side."""

    def mend(word: re.Match[str]) -> str:
        return word[1] if (word[1], word[2]) in broken else word[0]

    if not broken:
        return blocks
    result: list[Block] = []
    for block in blocks:
        last = result[-1] if result else None
        is_text = last and last.kind == block.kind == "text"
        if last and is_text and _broken_word(last.text, block.text) in broken:
            text, raw = f"{last.text}\n{block.text}", f"{last.raw}\n\n{block.raw}"
            block = replace(result.pop(), text=text, raw=raw)
        result.append(block)
    return [
        replace(block, text=_HYPHENATED.sub(mend, block.text))
        if block.kind == "text" and "-" in block.text
        else block
        for block in result
    ]
