"""What review has found and what it has cost, by field and by stratum."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from math import fsum

from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.jsonio import Json
from parseval_tui.review.verdicts.actions import CATEGORIES
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.effort import Spent, effort_of, time_spent
from parseval_tui.review.verdicts.remarks import Remark, all_remarks
from parseval_tui.scoreboard.costs import median
from parseval_tui.wording import aligned, score_text


@dataclass(frozen=True, slots=True)
class Finding:
    """Over the reviewed items of the dataset, a field or a stratum. Reviewers pick what they look
    at, so only an audit makes these shares speak for the rest."""

    by: str
    """Empty for the whole dataset, and `field` in `Findings.fields`."""
    value: str
    reviewed: int
    needing_correction: int
    """Items with a rejected cell, or with a correction that differs from the output."""
    seconds: float
    """All the time that was recorded on the reviewed items."""
    correction_seconds: float | None
    """The median time on an item that needed correction."""
    categories: Mapping[str, int]
    """Cells by error category, the commonest first."""

    @property
    def share(self) -> float | None:
        return self.needing_correction / self.reviewed if self.reviewed else None


@dataclass(frozen=True, slots=True)
class Findings:
    whole: Finding
    fields: tuple[Finding, ...]
    strata: tuple[Finding, ...]
    """Both with the highest share needing correction first."""


def findings(evaluation: Evaluation, book: Book) -> Findings:
    remarks, workspace = list(all_remarks(evaluation, book)), evaluation.workspace
    spent = time_spent(book)
    fields, strata = defaultdict(list), defaultdict(list)
    for remark in remarks:
        fields["field", remark.cell.field].append(remark)
        for key in workspace.config.dataset.strata:
            for value in workspace.items[remark.cell.id].strata(key):
                strata[key, value].append(remark)

    def ranked(groups: Mapping[tuple[str, str], list[Remark]]) -> Iterator[Finding]:
        found = (_finding(*name, group, spent) for name, group in groups.items())
        yield from sorted(found, key=lambda f: (-(f.share or 0), f.by, f.value))

    return Findings(_finding("", "", remarks, spent), tuple(ranked(fields)), tuple(ranked(strata)))


def _finding(by: str, value: str, remarks: Collection[Remark], spent: Spent) -> Finding:
    effort = effort_of(remarks, spent)
    cells = {(r.cell.id, r.cell.field, r.verdict.category) for r in remarks if r.verdict.category}
    categories = Counter(sorted(category for _, _, category in cells))
    return Finding(
        by=by,
        value=value,
        reviewed=len(effort.seconds),
        needing_correction=len(effort.faulty),
        seconds=round(fsum(effort.seconds.values()), 2),
        correction_seconds=median(list(effort.correction_seconds.values())),
        categories=dict(categories.most_common()),
    )


def findings_lines(findings: Findings) -> list[str]:
    if not findings.whole.reviewed:
        return ["Nothing has been reviewed yet. `parseval-tui queue` shows where to start."]
    named = [("all", findings.whole), *((f.value, f) for f in findings.fields)]
    named += [(f"{f.by} = {f.value}", f) for f in findings.strata]
    head = "", "reviewed", "to correct", "share", "median time", "categories"
    return aligned([head, *((name, *finding_texts(f)) for name, f in named)], "<>>>><")


def findings_json(findings: Findings) -> Json:
    def record(finding: Finding) -> dict[str, Json]:
        return {**asdict(finding), "share": finding.share}

    return {
        "format": 1,
        "all": record(findings.whole),
        "fields": list(map(record, findings.fields)),
        "strata": list(map(record, findings.strata)),
    }


def finding_texts(finding: Finding) -> Sequence[str]:
    seconds = finding.correction_seconds
    return (
        f"{finding.reviewed:,}",
        f"{finding.needing_correction:,}",
        score_text(finding.share, 2),
        "n/a" if seconds is None else f"{seconds:.0f} s",
        ", ".join(f"{CATEGORIES.get(name, name)} {n}" for name, n in finding.categories.items()),
    )
