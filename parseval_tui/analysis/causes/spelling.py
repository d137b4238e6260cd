"""How two texts differ: by added text, by lost text or by a few characters."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.fuzz import partial_ratio, partial_ratio_alignment

SHORTEST_PART = 8
"""Characters. A shorter text is like another one by chance."""

_WORD = re.compile(r"\d+|[^\W\d_]+")
_NO_LETTER = re.compile(r"[\W_]+")
_SAME_PASSAGE = 75
_FRAGMENT = 3
_SAME_TEXT = 88
_SHORTEST_COPY = 15
_SHORTEST_OVERLAP = 30
_MOST_MISREAD = 0.3
"""Of a text's characters. Unrelated words of one language differ in about 0.75."""
_LONGEST = 2_000
"""Looking for one text in another costs the product of their lengths."""


@lru_cache(maxsize=1 << 12)
def bare(text: str) -> str:
    """Letters and digits alone, in one case."""
    return _NO_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


def words(text: str) -> Counter[str]:
    """Numbers lose their leading zeros, so that `7/11` is a part of `2015-07-11`."""
    return Counter(word.lstrip("0") or "0" for word in _WORD.findall(text.casefold()))


def surplus(shorter: str, longer: str) -> str | None:
    """Where the longer text has more than the shorter one: before, after, around or inside.

    None unless it holds the shorter one, perhaps misread.
    """
    part, whole = bare(shorter), bare(longer)
    more = len(whole) - len(part)
    if more <= 0 or not part:
        return None
    if whole.startswith(part):
        return "after"
    if whole.endswith(part):
        return "before" if len(part) > 1 else None
    if len(part) < 3:
        return None
    if part in whole:
        return "around"
    if more < 3:
        return None
    if 6 <= len(part) <= _LONGEST and more > 0.6 * Levenshtein.distance(part, whole):
        found = partial_ratio_alignment(part, whole, score_cutoff=_SAME_PASSAGE)
        if found is not None:
            before, after = found.dest_start > 2, len(whole) - found.dest_end > 2
            return "around" if before and after else "before" if before else "after"
    return "inside" if words(shorter) <= words(longer) else None


def overlap(gold: str, output: str) -> bool:
    """Half of the gold stands in the output, in passages, though both have more."""
    left, right = bare(gold), bare(output)
    if not _SHORTEST_OVERLAP <= len(left) <= _LONGEST or len(right) > _LONGEST:
        return False
    runs = (block.size for block in Indel.opcodes(left, right).as_matching_blocks())
    return 2 * sum(size for size in runs if size >= 3) >= len(left)


def is_stray(gold: str, output: str) -> bool:
    """Where the gold has words, the output has none: as OCR makes of a logo or a stamp."""
    owed, given = _WORD.findall(gold.casefold()), _WORD.findall(output.casefold())
    has_words = sum(len(word) > _FRAGMENT and word.isalpha() for word in owed) > 1
    if not has_words or any(len(word) > _FRAGMENT for word in given):
        return False
    # One or two short words may be an abbreviation or a code.
    letters = "".join(given)
    return len(given) > 2 or len(letters) < 2


def is_copy(text: str, other: str) -> bool:
    """One is the other, or a long part of it, perhaps misread."""
    shorter, longer = bare(text), bare(other)
    if len(shorter) > len(longer):
        shorter, longer = longer, shorter
    if len(shorter) < SHORTEST_PART:
        return False
    is_most = 3 * len(shorter) >= 2 * len(longer) and not shorter.isdecimal()
    is_long = len(shorter) >= _SHORTEST_COPY and 5 * len(shorter) >= len(longer)
    is_telling = (is_most or is_long) and len(shorter) <= _LONGEST
    return is_telling and partial_ratio(shorter, longer, score_cutoff=_SAME_TEXT) > 0


def is_misread(gold: str, output: str, *, is_figure: bool = True) -> bool:
    """A figure with several other digits is another figure, where a word is still that word."""
    left, right = bare(gold), bare(output)
    length = max(len(left), len(right))
    if length < 2:
        return bool(gold.strip() and output.strip()) and left == right
    if is_figure and left.isdecimal():
        most = 0 if length < 3 else 1 if length < 9 else 2
    else:
        most = max(1, int(length * _MOST_MISREAD + 0.5))
    return Levenshtein.distance(left, right, score_cutoff=most) <= most


def confusions(gold: str, output: str) -> tuple[tuple[str, str], ...]:
    """The single characters that were replaced, other than by another case or a space."""
    if len(gold) > _LONGEST:
        return ()
    pairs = (
        (gold[step.src_start], output[step.dest_start])
        for step in Levenshtein.opcodes(gold, output)
        if step.tag == "replace" and step.src_end - step.src_start == 1
    )
    return tuple(
        (a, b) for a, b in pairs if a.casefold() != b.casefold() and a.strip() and b.strip()
    )
