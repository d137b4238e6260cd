"""LaTeX as Unicode text, through pylatexenc."""

import logging
import re
from collections.abc import Callable
from functools import cache, lru_cache

# The converter recurses, and how deep it may go must not depend on who called it.
_MAX_DEPTH = 40
_MAX_LENGTH = 5_000


def latex_to_text(latex: str) -> str | None:
    """None for what cannot be converted."""
    if len(latex) > _MAX_LENGTH or _depth(latex) > _MAX_DEPTH:
        return None
    try:
        # It would write today's date for these two.
        return _converter()(re.sub(r"\\(?:today|maketitle)\b", "", latex))
    except Exception:  # On malformed input it raises errors of many built-in types.
        return None


@lru_cache(maxsize=4096)
def symbol(command: str) -> str | None:
    """The one character that a command without arguments stands for."""
    text = latex_to_text(command)
    return text if text and len(text) == 1 and not text.isspace() else None


def _depth(latex: str) -> int:
    depth = deepest = 0
    for edge in re.findall(r"[{}]|\\begin|\\end", latex):
        depth = depth + 1 if edge in ("{", "\\begin") else max(depth - 1, 0)
        deepest = max(deepest, depth)
    return deepest


@cache
def _converter() -> Callable[[str], str]:
    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.latexwalker import get_default_latex_context_db

    # Without a handler, its warnings about a page's LaTeX would be printed.
    logging.getLogger("pylatexenc").addHandler(logging.NullHandler())
    converter, context = LatexNodes2Text(), get_default_latex_context_db()
    return lambda latex: str(converter.latex_to_text(latex, latex_context=context))
