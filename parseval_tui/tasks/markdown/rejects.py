"""Keeps a reject on a page whose markdown is only written in another way."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Verdict
from parseval_tui.tasks import markdown
from parseval_tui.tasks.judged_values import read_judged


def carried_rejects(gold: Json, output: Json, rejects: Iterable[Verdict]) -> dict[Verdict, Verdict]:
    """`gold` is None in the judge task."""
    content = digest(gold, output)
    return {
        reject: replace(reject, content=content)
        for reject in rejects
        if reject.content == content or _is_on(reject, gold, output)
    }


def _is_on(reject: Verdict, gold: Json, output: Json) -> bool:
    if not reject.judged:
        # Release 0.2 kept only a hash of the texts, so likely ones are tried against it.
        return any(digest(g, o) == reject.content for g in _saved(gold) for o in _saved(output))
    then = read_judged(reject.judged)
    if not (isinstance(then.output, str) and isinstance(output, str)):
        return False
    is_same_gold = gold is None or _same_page(str(then.gold), markdown.gold_text(gold))
    return is_same_gold and _same_page(then.output, output)


def _saved(text: Json) -> list[Json]:
    """As editors and other systems save it."""
    if not isinstance(text, str):
        return [text]
    bare = text.replace("\r\n", "\n").strip()
    return [text, bare, f"{bare}\n", f"{bare}\n\n", f"{bare}\n".replace("\n", "\r\n")]


@lru_cache(maxsize=256)
def _same_page(then: str, now: str) -> bool:
    """Whether the strict rules see no difference."""
    if then.strip() == now.strip():
        return True
    try:
        scores = markdown.compare_page(then, now, "strict").scores
    except ParsevalError:
        return False
    return all(score == 1 for score in scores.values())
