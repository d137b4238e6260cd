"""Scoreboards and decisions as JSON. Keys may be added here; none may go or change meaning."""

from collections.abc import Iterable
from dataclasses import asdict

from parseval_tui.gate.decision import Check, ClauseResult, Decision
from parseval_tui.jsonio import Json
from parseval_tui.model import Doubt
from parseval_tui.scoreboard.results import FieldScore, Scoreboard, Stratum
from parseval_tui.stats.wilson import Interval
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.textio import Record
from parseval_tui.wording import unresolved_count

FORMAT = 1


def scoreboard_json(board: Scoreboard, doubts: Iterable[Doubt] = ()) -> dict[str, Json]:
    judged = board.is_judged
    return {
        "format": FORMAT,
        "pipeline": board.pipeline,
        "task": board.task,
        "signature": board.signature,
        **_counts(board),
        "provisional": board.provisional,
        "metrics": board.metrics,
        **_interval(board.interval),
        "machine_metrics": board.machine_metrics,
        "fields": [_field(field) for field in board.fields],
        "strata": [_stratum(stratum, judged) for stratum in board.strata],
        "failures": [asdict(failure) for failure in board.failures],
        "unscored_keys": board.unscored_keys,
        "nothing_to_score": board.nothing_to_score,
        "notes": board.notes,
        "doubts": [_doubt(doubt) for doubt in doubts],
    }


def decision_json(decision: Decision, board: Scoreboard) -> dict[str, Json]:
    return {
        "format": FORMAT,
        "decision": decision.answer,
        **({"error": decision.blocker} if decision.blocker else {}),
        "pipeline": decision.pipeline,
        "signature": board.signature,
        **_counts(board),
        "split": decision.split,
        "rests_on_verdicts": decision.rests_on_verdicts,
        "sampled": sampled_json(decision),
        "earlier_tries": decision.earlier_tries,
        "clauses": [_clause(result) for result in decision.clauses],
        "veto": [asdict(veto) for veto in decision.veto],
        "doubts": [_doubt(doubt) for doubt in decision.doubts],
        "changes": decision.changes,
        "waiting": decision.waiting
        and {"corrections": decision.waiting.corrections, "decision": decision.waiting.answer},
        "next_steps": decision.next_steps,
        "notes": board.notes,
    }


def sampled_json(decision: Decision) -> Json:
    sampled = decision.sampled
    return sampled and {"risk": sampled.risk, "labels": sampled.labels, "items": sampled.items}


def error_json(message: str) -> dict[str, Json]:
    """What `gate --json` prints when there is nothing to decide on."""
    empty: dict[str, Json] = {"clauses": [], "veto": [], "doubts": [], "sampled": None}
    return {"format": FORMAT, "decision": "undecided", "error": message, **empty}


def _doubt(doubt: Doubt) -> dict[str, Json]:
    return {"code": doubt.code, "text": doubt.text, "blocks": doubt.blocks}


def _interval(interval: Interval | None) -> dict[str, Json]:
    return {"low": interval.low, "high": interval.high} if interval else {}


def _counts(board: Scoreboard) -> dict[str, Json]:
    return {
        "items": board.items,
        "dataset_items": board.dataset_items,
        "failed": board.failed,
        "abstained": board.abstained,
        "unresolved": unresolved_count(board),
        **({"unjudged": board.unjudged} if board.is_judged else {}),
        "unlabelled": board.unlabelled,
        **({"no_text_layer": board.no_text_layer} if board.is_judged else {}),
        "reviewed": board.reviewed,
    }


def _field(field: FieldScore) -> dict[str, Json]:
    return {
        "name": field.name,
        "type": field.type,
        "tier": field.tier,
        "lens": field.lens,
        "score": field.score,
        "machine_score": field.machine_score,
        "n": field.n,
        "wrong": field.wrong,
        "unlabelled": field.unlabelled,
        **field.metrics,
        **_interval(field.interval),
    }


def _stratum(stratum: Stratum, judged: bool) -> dict[str, Json]:
    return {
        "by": stratum.by,
        "value": stratum.value,
        "values": stratum.values,
        "items": stratum.items,
        "failed": stratum.failed,
        **({"unjudged": stratum.unjudged} if judged else {}),
        "thin": stratum.thin,
        "metrics": stratum.metrics,
        **_interval(stratum.interval),
        "fields": [_field(field) for field in stratum.fields],
    }


def _clause(result: ClauseResult) -> dict[str, Json]:
    written = {
        key: value for key, value in asdict(result.clause).items() if value not in (None, {})
    }
    strata = {"strata": [_check(check) for check in result.strata]} if result.clause.each else {}
    return {"field": None, **written, **_check(result.worst), "implied": result.implied, **strata}


def _check(check: Check) -> dict[str, Json]:
    said = {
        "stratum": check.stratum,
        "reason": check.reason or None,
        "passed_over": check.passed_over or None,
        "baseline_value": check.baseline_value,
        "bound": check.bound,
        "more_needed": check.more_needed,
    }
    return {
        "value": check.value,
        "holds": check.holds,
        "n": check.n,
        "machine_value": check.machine_value,
        **{key: value for key, value in said.items() if value is not None},
    }


CELL_COLUMNS = ("id", "field", "gold", "output", "score", "verdict", "human", "machine", "reason")


def cell_record(cell: Cell) -> Record:
    record = {name: getattr(cell, name) for name in CELL_COLUMNS}
    if cell.parts:
        record["parts"] = [_part_record(part) for part in cell.parts]
    return record


def _part_record(part: Part) -> Record:
    said = {"status": part.status, "verdict": part.verdict, "human": part.human}
    return {"part": part.address, **said, "reason": part.reason}
