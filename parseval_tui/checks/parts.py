"""A check's cell that is made of assertions: their tallies, and the verdicts on each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from parseval_tui.checks.checker import Checked, CheckedPart
from parseval_tui.jsonio import digest
from parseval_tui.model import Verdict
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.judged_values import read_judged
from parseval_tui.tasks.markdown.rejects import carried_rejects
from parseval_tui.tasks.page_cells import page_tally
from parseval_tui.tasks.tally import ASSERTED, ONE, Human, Rulings, Tally, tally
from parseval_tui.tasks.task import Case


def tallies(
    results: Mapping[str, Checked], case: Case, rulings: Rulings, *, failed: bool
) -> tuple[tuple[Tally, ...], dict[str, Human]]:
    """One for each field and each group, with the fields on which a verdict stands."""
    passes: defaultdict[str, list[bool]] = defaultdict(list)
    reviewed: dict[str, Human] = {}
    for name, result in results.items():
        said = _verdicts(name, result, case, {} if failed else rulings)
        for part, human in zip(result.parts, said, strict=True):
            for field in (name, ASSERTED, f"{ASSERTED}:{part.group}"):
                passes[field].append(not failed and _passes(part, human))
        if any(said):
            reviewed[name] = "reject" if "reject" in said else "accept"
    return tuple(_tally(field, each, failed) for field, each in passes.items()), reviewed


def with_parts(cell: Cell, result: Checked | None, case: Case, rulings: Rulings) -> Cell:
    """The cell with a part for each assertion, the failed ones first."""
    if result is None or not result.parts:
        return cell
    said = _verdicts(cell.field, result, case, {} if cell.failed else rulings)
    parts = [
        Part(
            field=cell.field,
            address=part.address,
            content=_content([part], case),
            status="missed" if part.found is None and not part.passed else "matched",
            gold=part.against,
            output=part.found,
            verdict="right" if _passes(part, human) and not cell.failed else "wrong",
            machine="right" if part.passed and not cell.failed else "wrong",
            human=human,
            reason=cell.reason if cell.failed else part.reason,
        )
        for part, human in zip(result.parts, said, strict=True)
    ]
    parts.sort(key=lambda part: part.machine == "right")
    return replace(cell, content=_content(result.parts, case), parts=tuple(parts))


def carried(
    results: Mapping[str, Checked], case: Case, rejects: Iterable[Verdict]
) -> dict[Verdict, Verdict]:
    """A reject outlasts a respelling of the page, and a further assertion."""
    found = {}
    for reject in rejects:
        parts = results[reject.field].parts if reject.field in results else ()
        same = carried_rejects(None, case.output.value, [reject])
        if reject.part:
            if part := _rejected_part(reject, parts, case, is_same_page=bool(same)):
                found[reject] = replace(reject, part=part.address, content=_content([part], case))
        elif same:
            found[reject] = (
                replace(reject, content=_content(parts, case)) if parts else same[reject]
            )
    return found


def _rejected_part(
    reject: Verdict, parts: Sequence[CheckedPart], case: Case, *, is_same_page: bool
) -> CheckedPart | None:
    """Of several that assert the same, the one that still has its id, or else the last."""
    claim = read_judged(reject.judged).gold if reject.judged else None
    alike = [
        part
        for part in parts
        if reject.content == _content([part], case) or (is_same_page and part.against == claim)
    ]
    named = [part for part in alike if part.address == reject.part]
    return named[0] if named else next(reversed(alike), None)


def _verdicts(field: str, result: Checked, case: Case, rulings: Rulings) -> list[Human | None]:
    """For each part. One on the whole cell speaks for all of them, and a reject wins."""
    if not rulings:
        return [None] * len(result.parts)
    whole = rulings.get((field, "", _content(result.parts, case)))
    own = [rulings.get((field, part.address, _content([part], case))) for part in result.parts]
    return [whole if whole == "reject" else each or whole for each in own]


def _passes(part: CheckedPart, human: Human | None) -> bool:
    return human == "accept" if human else part.passed


def _tally(field: str, passes: Sequence[bool], failed: bool) -> Tally:
    passed, score = sum(passes), sum(passes) / len(passes)
    whole = page_tally(field, score, failed=failed)
    counts = whole.counts._replace(tp=passed * ONE, fn=(len(passes) - passed) * ONE)
    return tally(field, whole.outcome, score, counts)


def _content(parts: Iterable[CheckedPart], case: Case) -> str:
    """A verdict lapses when an assertion or the page's text changes."""
    lines = [line.rstrip() for line in str(case.output.value).strip().splitlines()]
    return digest(sorted(digest(part.against) for part in parts), lines)
