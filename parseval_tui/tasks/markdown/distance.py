"""The edit distance that both rule sets turn into a score."""

from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Levenshtein

from parseval_tui.tasks.page_detail import ReadingOrder


def similarity(gold: Sequence[object], output: Sequence[object]) -> float:
    """1 − edits / the longer length."""
    return pooled_similarity([(gold, output)])


def pooled_similarity(pairs: Iterable[tuple[Sequence[object], Sequence[object]]]) -> float:
    """1 − all edits / all the longer lengths, so that a long block weighs more."""
    edits = length = 0
    for gold, output in pairs:
        edits += Levenshtein.distance(gold, output, score_hint=64)
        length += max(len(gold), len(output))
    return 1 - edits / length if length else 1.0


def mean(scores: Iterable[float]) -> float:
    # `statistics` takes longer to import than a page takes to score.
    values = list(scores)
    return sum(values) / len(values)


def order_similarity(order: ReadingOrder) -> float:
    return similarity([e.number for e in order.gold], [e.number for e in order.output])
