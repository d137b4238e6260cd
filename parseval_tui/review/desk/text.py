"""An audit, a sample and review's findings, as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from parseval_tui.jsonio import Json
from parseval_tui.review.desk.facade import AuditReport
from parseval_tui.review.desk.findings import Finding, Findings
from parseval_tui.review.verdicts.actions import CATEGORIES
from parseval_tui.stats.agreement import Confusion
from parseval_tui.textio import visible
from parseval_tui.wording import aligned, plural, score_text

_RATES = ("labels", "agreement", "kappa", "false pass", "false fail")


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
            (f"run {v.run}{' (now)' * v.current}", v.model, v.prompt, *rate_texts(v.confusion))
            for v in report.versions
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


def rate_texts(counts: Confusion) -> Sequence[str]:
    rates = counts.agreement, counts.kappa, counts.false_pass_rate, counts.false_fail_rate
    return f"{counts.n:,}", *map(score_text, rates)


def _confusion_json(counts: Confusion) -> dict[str, Json]:
    rates = "agreement", "kappa", "false_pass_rate", "false_fail_rate"
    return {"labels": counts.n, **asdict(counts), **{name: getattr(counts, name) for name in rates}}


def finding_texts(finding: Finding) -> Sequence[str]:
    seconds = finding.correction_seconds
    return (
        *(f"{finding.reviewed:,}", f"{finding.needing_correction:,}", score_text(finding.share, 2)),
        "n/a" if seconds is None else f"{seconds:.0f} s",
        ", ".join(f"{CATEGORIES.get(name, name)} {n}" for name, n in finding.categories.items()),
    )
