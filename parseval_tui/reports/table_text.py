"""A scoreboard as plain text tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from parseval_tui import wording
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.scoreboard.metrics import ASSERTIONS
from parseval_tui.scoreboard.results import Scoreboard, Stratum
from parseval_tui.wording import aligned, commonest_causes, count_text, paragraphs, score_text

_SHARES = ("precision", "recall", "exact")
_COUNTS = ("tp", "fp", "fn", "passed", "assertions")
_WHERE_PRESENT = ("grounded", "source_valid")
_MOST_FAILURES = 10


def scoreboard_lines(
    board: Scoreboard, coverage: Sequence[str] = (), *, is_audited: bool = False
) -> list[str]:
    """`is_audited` says that the gate goes by the audited accuracy, which then comes first."""
    board = on_screen(board)
    by_key = groupby(sorted(board.strata, key=lambda stratum: stratum.by), lambda s: s.by)
    scores = [_fields(board), *(_strata(board, by, list(strata)) for by, strata in by_key)]
    if coverage and not any(field.n for field in board.fields):
        scores = []
    head = [_headline(board, is_audited), wording.counts_line(board)]
    return paragraphs([head, *scores, coverage, list(_remarks(board))])


def _headline(board: Scoreboard, is_audited: bool) -> str:
    shown, metrics = [], board.metrics
    for name in filter(metrics.__contains__, (board.headline, "complete")):
        machine = board.machine_metrics[name]
        beside = f" ({score_text(machine)} before review)" if machine != metrics[name] else ""
        shown.append(f"{wording.score_title(name)} {score_text(metrics[name])}{beside}")
    if board.interval:
        shown[0] += f" (95%: {wording.interval_text(board.interval)})"
    if (asserted := metrics.get(ASSERTIONS)) is not None:
        shown.append(f"{ASSERTIONS} {score_text(asserted)}")
    if corrected := wording.corrected_text(metrics):
        shown.insert(0 if is_audited else len(shown), corrected)
    caveat = " (provisional)" if board.provisional else ""
    return f"{board.pipeline}{caveat}: {', '.join(shown)}"


def _fields(board: Scoreboard) -> list[str]:
    fields = board.fields
    known = {name for field in fields for name in field.metrics}
    shares = [name for name in _SHARES if name in known]
    shares += [n for n in _WHERE_PRESENT if any(f.metrics.get(n) is not None for f in fields)]
    counts = [name for name in _COUNTS if name in known]
    reviewed = any(field.machine_score != field.score for field in fields)
    before = "before review" if reviewed else ""
    header = ["field", "tier", "score", "95%", before, *shares, *counts, "items"]
    rows = [
        [
            field.name,
            field.tier,
            score_text(field.score),
            wording.interval_text(field.interval),
            score_text(field.machine_score) if reviewed else "",
            *(score_text(field.metrics[name]) if name in field.metrics else "" for name in shares),
            *(count_text(field.metrics[name]) if name in field.metrics else "" for name in counts),
            count_text(field.n),
        ]
        for field in fields
    ]
    return aligned([header, *rows], "<<".ljust(len(header), ">"))


def _strata(board: Scoreboard, by: str, strata: Sequence[Stratum]) -> list[str]:
    judged, headline = board.shows_judge, wording.score_title(board.headline)
    unjudged = "unjudged" if judged else ""
    header = [by, "items", "share", "failed", unjudged, headline, "95%", "worst field"]
    rows = [
        [
            f"{stratum.value} (thin)" if stratum.thin else stratum.value,
            count_text(stratum.items),
            f"{stratum.items / board.items:.0%}",
            wording.part_text(stratum.failed, stratum.items),
            wording.part_text(stratum.unjudged, stratum.items) if judged else "",
            score_text(stratum.metrics["score"]),
            wording.interval_text(stratum.interval),
            next(iter(wording.worst_fields(stratum)), ""),
        ]
        for stratum in strata
    ]
    return aligned([header, *rows], "<>>>>>><")


def _remarks(board: Scoreboard) -> Iterator[str]:
    causes, others = commonest_causes(board.failures, _MOST_FAILURES)
    for cause in causes:
        ids = wording.some_of(cause.ids)
        yield f"Abstained: {ids}" if cause.abstained else f"Failed: {ids}: {cause.error}"
    if others:
        yield f"… and {others:,} more (see --format json)"
    if board.unscored_keys:
        yield wording.unscored_text(board)
    if board.nothing_to_score:
        yield f"Nothing to score: {wording.some_of(board.nothing_to_score)}"
    yield from (f"Note: {note}" for note in board.notes)
