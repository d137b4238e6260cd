"""`repetition`: 0 if the output repeats text far more often than the page does."""

import re
from collections import Counter
from collections.abc import Sequence

from parseval_tui.checks.checker import Checked
from parseval_tui.checks.pages.words import UNSPACED
from parseval_tui.tasks.judge.lines import against_page, line_pair
from parseval_tui.tasks.judge.reading import PlainOutput
from parseval_tui.tasks.markdown.strict.characters import fold
from parseval_tui.tasks.text_layer import TextLayer

_RUN = 4
"""Words and numbers in a row: what is counted."""
_TIMES = 5
_LONG_PASSAGE = 30
"""Runs. Of so much text, twice is already far more often than once."""

_TOKEN = re.compile(rf"[^\W_{UNSPACED}]{{1,24}}|[{UNSPACED}]")
"""An endless word is cut up, so that it too repeats."""


def check_repetition(layer: TextLayer, output: PlainOutput, explains: bool) -> Checked:
    page = _tokens(fold(" ".join(phrase.text for phrase in layer)))
    given = _tokens(" ".join(" ".join(_distinct(row)) for row in output.rows))
    surplus = Counter(given) - Counter(page)
    if surplus.total() < _RUN * (_TIMES - 1):
        return Checked(1.0)
    printed = _runs(page)
    # A table read along its rows has other runs than down its columns, but no more words.
    times = {
        run: count
        for run, count in _runs(given).items()
        if count >= 2 * max(printed[run], 1) and all(2 * surplus[word] >= count for word in run)
    }
    # A formula's symbols fall into other words in LaTeX than on the page, so they need more.
    loops = [
        run
        for run, count in times.items()
        if count >= _TIMES * max(printed[run], 1) * (1 if max(map(len, run)) > 3 else _RUN)
    ]
    if not loops and sum(times[run] - 1 for run in times) < max(_LONG_PASSAGE, len(page) / 3):
        return Checked(1.0)
    worst = max(loops or times, key=times.__getitem__)
    words = " ".join(worst)
    reason = f'"{words}" is there {times[worst]:,} times, and on the page {printed[worst]:,}'
    if not explains:
        return Checked(0.0, reason, cause="repeated")
    source = [phrase for phrase in layer if words in " ".join(_tokens(fold(phrase.text)))]
    rows = (" | ".join(row) for row in output.rows)
    copies = "\n".join([row for row in rows if words in " ".join(_tokens(row))][:_TIMES])
    detail = against_page([line_pair(source[:1], copies or words)])
    return Checked(0.0, reason, cause="repeated", detail=detail)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())


def _runs(tokens: Sequence[str]) -> Counter[tuple[str, ...]]:
    return Counter(zip(*(tokens[start:] for start in range(_RUN)), strict=False))


def _distinct(row: Sequence[str]) -> Sequence[str]:
    """Some parsers write a merged cell once for each column that it covers."""
    return row if len(row) > 50 else list(dict.fromkeys(row))
