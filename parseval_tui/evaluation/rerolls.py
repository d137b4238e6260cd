"""Finds the items that were given another chance, while the right ones kept their luck."""

from collections.abc import Callable, Iterable, Iterator

from parseval_tui.model import Doubt, Outputs
from parseval_tui.pipelines.recipes import listed


def reroll_doubts(
    pipeline: str,
    outputs: Outputs,
    replaced: Iterable[Outputs],
    faulty: Callable[[Outputs, set[str]], set[str]],
) -> Iterator[Doubt]:
    """`faulty` says which of some items were wrong or failed in outputs that have been replaced."""
    rerolled: set[str] = set()
    for old in replaced:
        if ids := {id for id in old.by_id if _answer(old, id) != _answer(outputs, id)}:
            rerolled |= faulty(old, ids)
    if rerolled:
        yield Doubt(
            "rerolled",
            f'`--fresh` on some items of "{pipeline}" replaced the wrong or failed '
            f"output of {listed(sorted(rerolled))}",
        )


def _answer(outputs: Outputs, id: str) -> object:
    output, judgement = outputs.by_id.get(id), outputs.judgements.get(id)
    given = output and (repr(output.value), output.error is None, output.abstained)
    return given, judgement and judgement.accurate
