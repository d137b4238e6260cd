"""TEDS against the apted-based table-recognition-metric, in CPU time on the same tables.

    pip install table-recognition-metric
    python benchmarks/teds.py

Both start from HTML. Exits 1 if the 30×8 tables are not scored 100 times as fast.
"""

import random
import sys
import time
from collections.abc import Callable, Sequence

from parseval_tui.tasks.markdown.html_tree import table_tree
from parseval_tui.tasks.markdown.tables import TableCell, as_html
from parseval_tui.tasks.markdown.teds import teds

SHAPES = ((10, 5), (30, 8))
PAIRS = 5
TARGET = 100

Scorer = Callable[[str, str], float]


def table_pair(height: int, width: int, rng: random.Random) -> tuple[str, str]:
    """A table of amounts, and a copy that lost a row and has a tenth of its cells wrong."""

    def amount() -> TableCell:
        return TableCell(f"{rng.uniform(-9999, 9999):,.2f}")

    gold = [[amount() for _ in range(width)] for _ in range(height)]
    output = [[amount() if rng.random() < 0.1 else cell for cell in row] for row in gold]
    del output[rng.randrange(height)]
    return (
        f"<html><body>{as_html(gold)}</body></html>",
        f"<html><body>{as_html(output)}</body></html>",
    )


def our_teds(gold: str, output: str) -> float:
    one, other = table_tree(gold), table_tree(output)
    return teds(one, other) if one and other else 0.0


def timed(scorer: Scorer, pairs: Sequence[tuple[str, str]]) -> tuple[float, list[float]]:
    """CPU milliseconds a pair, and the scores."""
    start = time.process_time()
    scores = [scorer(gold, output) for gold, output in pairs]
    return 1000 * (time.process_time() - start) / len(pairs), scores


def main() -> int:
    try:
        from table_recognition_metric import TEDS
    except ImportError:
        sys.exit("The peer is missing: pip install table-recognition-metric")
    rng = random.Random(0)
    peer = TEDS()
    # Neither side is charged for its imports.
    for scorer in (our_teds, peer):
        scorer(*table_pair(2, 2, rng))
    print("table  parseval-tui ms  peer ms  ratio  largest difference in tree distance")
    ratio = 0.0
    for height, width in SHAPES:
        pairs = [table_pair(height, width, rng) for _ in range(PAIRS)]
        ours, our_scores = timed(our_teds, pairs)
        theirs, their_scores = timed(peer, pairs)
        ratio = theirs / ours
        # The peer counts the table's root in its denominator, and PubTabNet does not.
        nodes = height * (width + 1)
        difference = max(
            abs((1 - a) * nodes - (1 - b) * (nodes + 1))
            for a, b in zip(our_scores, their_scores, strict=True)
        )
        print(f"{height}×{width:<3} {ours:15.1f} {theirs:8.0f} {ratio:5.0f}×  {difference:.0e}")
    return 0 if ratio >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
