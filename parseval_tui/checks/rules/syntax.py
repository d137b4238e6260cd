"""A rule's text as a tree. It is parsed as Python is, and never run as Python."""

import ast
import re
import warnings
from collections.abc import Callable
from math import prod

from parseval_tui.errors import ParsevalError

MAX_LENGTH = 2_000
MAX_DEPTH = 60
_MAX_REPEATS = 10_000
_MATCH_SECONDS = 0.5


class RuleError(ParsevalError):
    """It has no place yet: the caller adds the rule's line in gates.toml."""


def parse_rule(text: str) -> tuple[ast.expr, str]:
    """The tree, and the source that its positions refer to."""
    if not text.strip():
        raise RuleError("it is empty", 'Write a condition, such as "total >= 0".')
    if len(text) > MAX_LENGTH:
        raise RuleError(f"it is longer than {MAX_LENGTH:,} characters", "Split it into several.")
    source = f"(\n{text}\n)"  # so that it may run over several lines
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes such as \d
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise RuleError("it cannot be read as a condition", _hint(text)) from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise RuleError("it is nested too deeply", "Split it into several.")
    return tree, source


def _hint(text: str) -> str:
    if re.search("[“”‘’„]", text):
        return "Use straight quotes."
    if re.search(r"(?<![=!<>])=(?!=)", text):
        return "Compare with ==, !=, <= or >=."
    if re.search(r"&&|\|\||!(?!=)", text):
        return "Write and, or and not as words."
    if text.count("(") != text.count(")"):
        return "Check its brackets."
    return 'Check its operators. Write a name with spaces, or one like `from`, as field("from").'


def searcher(pattern: str) -> Callable[[str], bool]:
    """Whether a text holds a match. One that takes too long is the rule's fault."""
    import regex

    # The library writes each counted repeat out, so nested ones could fill the memory.
    repeats = re.findall(r"([)}]?)\s*\{\s*(\d+)", pattern)
    nested = prod(int(count) or 1 for after, count in repeats if after)
    if nested * max((int(n) for after, n in repeats if not after), default=1) > _MAX_REPEATS:
        raise RuleError("its regex repeats too much", "Use + or * in place of large counts.")
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)  # Only Python's own syntax: the library's extras can recurse.
            compiled = regex.compile(pattern.replace("\b", r"\b"))
    except (re.error, regex.error, ValueError, OverflowError, RecursionError) as error:
        raise RuleError(f"its regex is not valid: {error}", "Mend the regex.") from None

    def search(text: str) -> bool:
        try:
            return compiled.search(text, timeout=_MATCH_SECONDS) is not None
        except (TimeoutError, MemoryError):
            remedy = "Avoid a repeat inside a repeat, such as (a+)+."
            raise RuleError("its regex takes too long", remedy) from None

    return search
