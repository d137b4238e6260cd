"""What to know about a clause that holds, where it promises less than it seems to."""

from collections.abc import Collection, Iterator, Sequence

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import SLACK, Check
from parseval_tui.gate.readings import Facts
from parseval_tui.scoreboard.ledger import Slice
from parseval_tui.scoreboard.results import THIN_BELOW


def caveats(
    facts: Facts, clause: Clause, checks: Sequence[Check], strata: Collection[Slice]
) -> Iterator[str]:
    """`checks` come worst first. `strata` are the sets of items that they were made on."""
    if clause.metric == "corrected" and any(map(_has_few_documents, strata)):
        yield "its bound speaks for these few documents, and not for others"
    if clause.baseline is None or clause.max_drop is None:
        return
    if max(check.baseline_value or 0.0 for check in checks) <= clause.max_drop + SLACK:
        yield f'"{clause.baseline}" is so low that no drop could fail: check its outputs'
    for warning in facts.baseline_warnings.get(clause.baseline, ()):
        yield f"{clause.baseline}: {warning.rstrip('.')}"


def _has_few_documents(items: Slice) -> bool:
    return items.units.has_pages and items.units.documents < THIN_BELOW
