"""What an audit has found, and how that reads as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from parseval_tui.audit.agreement import Agreement, JudgeVersion, agreement, judge_versions
from parseval_tui.audit.auditor import Auditor
from parseval_tui.audit.blind import AuditProgress, progress
from parseval_tui.audit.sampling import spent_samples
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.review.verdicts.book import Book
from parseval_tui.scoreboard.ledger import Slice
from parseval_tui.stats.agreement import Confusion
from parseval_tui.stats.corrected import Corrected
from parseval_tui.store.store import Store
from parseval_tui.tasks.task import IS_ACCURATE
from parseval_tui.textio import visible
from parseval_tui.wording import aligned, plural, score_text


@dataclass(frozen=True, slots=True)
class AuditReport:
    progress: AuditProgress
    agreement: Agreement
    versions: tuple[JudgeVersion, ...]
    judged: float | None
    """The accuracy by the judge's word alone."""
    corrected: Corrected | None
    earlier_audits: int
    """Labelled samples of this pipeline that a change of judge, outputs or pages has ended."""


_RATES = ("labels", "agreement", "kappa", "false pass", "false fail")


def audit_report(auditor: Auditor, book: Book, pages: Slice, store: Store) -> AuditReport:
    if not auditor.has_judge:
        remedy = 'Set task = "judge" and add a [judge] table, or see `parseval-tui findings`.'
        raise InputError("this dataset has gold, so there is no judge to audit", remedy)
    counts = pages.totals(machine=True).get(IS_ACCURATE)
    spent = spent_samples(book, auditor.labels().sample)
    return AuditReport(
        progress(auditor, book, pages.entries),
        agreement(auditor),
        judge_versions(auditor, store),
        counts.exact / counts.n if counts and counts.n else None,
        auditor.corrected(pages),
        len({sample.since for sample in spent if sample.pipeline == auditor.pipeline}),
    )


def audit_lines(report: AuditReport) -> Iterator[str]:
    agreement, counts = report.agreement, report.agreement.confusion
    yield from map(visible, audit_headlines(report))
    if counts.n:
        matrix = [
            ("", "people accept", "people reject"),
            ("judge passes", f"{counts.true_pass:,}", f"{counts.false_pass:,}"),
            ("judge fails", f"{counts.false_fail:,}", f"{counts.true_fail:,}"),
        ]
        strata = [(f"{s.by} = {s.value}", *rate_texts(s.confusion)) for s in agreement.strata]
        yield from ("", *aligned(matrix, "<>>"), "")
        yield from aligned([("", *_RATES), ("all", *rate_texts(counts)), *strata], "<>>>>>")
    if any(not version.current for version in report.versions):
        versions = [
            (_run_name(v), v.model, v.prompt, *rate_texts(v.confusion)) for v in report.versions
        ]
        yield from ("", *aligned([("judge", "model", "prompt", *_RATES), *versions], "<<<>>>>>"))
    if count := len(agreement.disagreements):
        yield from ("", f"{plural(count, 'disagreement')}: `parseval-tui queue judge` lists them.")


def audit_json(report: AuditReport) -> Json:
    agreement, progress = report.agreement, report.progress
    return {
        "format": 1,
        "pipeline": agreement.pipeline,
        "sample": {"size": progress.size, "done": progress.done, "todo": progress.todo},
        "earlier_audits": report.earlier_audits,
        "judged": report.judged,
        "corrected": report.corrected and asdict(report.corrected),
        "why_not": progress.why_not or None,
        **_confusion_json(agreement.confusion),
        "unjudged": agreement.unjudged,
        "strata": [
            {"by": s.by, "value": s.value, **_confusion_json(s.confusion)} for s in agreement.strata
        ],
        "judges": [
            {"model": v.model, "prompt": v.prompt, "run": v.run, "current": v.current}
            | _confusion_json(v.confusion)
            for v in report.versions
        ],
    }


def audit_headlines(report: AuditReport) -> Iterator[str]:
    progress, found = report.progress, report.corrected
    yield f"{report.agreement.pipeline}: the judge passes {score_text(report.judged)} of the pages."
    if found:
        interval = f"95%: {score_text(found.low)} to {score_text(found.high)}"
        labels = plural(found.labels, "blind label")
        yield f"Corrected by {labels}: {score_text(found.value)} ({interval})."
    else:
        yield f"No corrected accuracy: {progress.why_not}."
    if progress.seen:
        yield (
            f"You have seen the verdict on {plural(len(progress.seen), 'sampled page')}. "
            "Ask a colleague to label them, or count them as wrong with `audit --forfeit`."
        )
    if report.agreement.unjudged:
        yield f"This judge has no verdict on {plural(report.agreement.unjudged, 'labelled page')}."
    if report.earlier_audits:
        yield f"A change has ended {plural(report.earlier_audits, 'earlier audit')}."


def _run_name(version: JudgeVersion) -> str:
    return f"run {version.run} (now)" if version.current else f"run {version.run}"


def rate_texts(counts: Confusion) -> Sequence[str]:
    rates = counts.agreement, counts.kappa, counts.false_pass_rate, counts.false_fail_rate
    return f"{counts.n:,}", *map(score_text, rates)


def _confusion_json(counts: Confusion) -> dict[str, Json]:
    rates = "agreement", "kappa", "false_pass_rate", "false_fail_rate"
    return {"labels": counts.n, **asdict(counts), **{name: getattr(counts, name) for name in rates}}
