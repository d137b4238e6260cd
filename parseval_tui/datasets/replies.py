"""One output, from a command, a model or a line of a file, and the notes that come with it."""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal

from parseval_tui.config.pipelines import VendorName
from parseval_tui.datasets.checked_json import TOO_LARGE, UnreadableError
from parseval_tui.datasets.entries import MISSING, lookup
from parseval_tui.datasets.evidence import read_evidence
from parseval_tui.datasets.limits import MAX_RECORD_CHARS
from parseval_tui.datasets.page_lists import joined_pages
from parseval_tui.datasets.rename import least_by_name
from parseval_tui.datasets.tables import cell_value
from parseval_tui.datasets.unwrap import kind_of, unwrap_record
from parseval_tui.datasets.vendors.table import vendor_line
from parseval_tui.jsonio import Json, dumps
from parseval_tui.model import Output
from parseval_tui.tasks.task import Task

NOTE_KEYS = frozenset(
    {"error", "latency_s", "cost_usd", "confidence", "abstained", "evidence", "cached"}
)
"""What a line may say about its output, beside the output itself."""

FAILURE_KEYS = frozenset({"errors", "exception", "status", "success", "ok"})
"""Where other tools say that a call failed."""

_FAILED_STATES = frozenset(
    {"error", "errored", "failed", "failure", "fail", "timeout", "cancelled", "canceled"}
)
_YES = frozenset({"true", "yes", "1"})
_NO = frozenset({"", "false", "no", "0", "null", "none", "nan", "[]", "{}"})
_RARE_NOTES = (NOTE_KEYS | FAILURE_KEYS) - {"error", "latency_s", "cost_usd"}


def read_output(
    id: str, raw: Json, task: Task, record_key: str | None = None, form: VendorName | None = None
) -> Output:
    """A command's stdout or a model's reply as an output. What cannot be read is a failed item.

    With `record_key`, the reply is an object like a line of an outputs file.
    """
    try:
        if form:
            line = vendor_line(form, raw, record_key, has_records=task.has_records)
            return noted_output(id, line.get("output"), line, task, "output")
        if record_key:
            line = unwrap_record(raw)
            return noted_output(id, lookup(line, record_key), line, task, record_key)
        value = _value(raw, task)
    except UnreadableError as error:
        return unreadable(id, str(error))
    if task.has_records and value.keys() == {"error"} and (failure := _failure(value)):
        return Output(id, error=failure)
    return Output(id, value)


def unreadable(id: str, cause: str) -> Output:
    return Output(id, error=f"unreadable output: {cause}")


def noted_output(id: str, raw: Json, notes: Mapping[str, Json], task: Task, key: str) -> Output:
    """The output `raw`, which may be `MISSING`. Raises `UnreadableError` for a malformed note."""
    latency_s, cost_usd = _measure(notes, "latency_s"), _measure(notes, "cost_usd")
    if (
        type(raw) is dict
        and task.has_records
        and _RARE_NOTES.isdisjoint(notes)
        and not notes.get("error")
    ):
        return Output(id, raw, None, latency_s, cost_usd)
    abstained, abstained_fields = _abstention(notes.get("abstained"))
    error = _failure(notes)
    value, evidence = None, {}
    if error is None and not abstained:
        if raw is MISSING or raw is None:
            error = f'no output: "{key}" is {"missing" if raw is MISSING else "null"}'
        else:
            try:
                evidence = read_evidence(notes.get("evidence"))
                value = _value(raw, task)
            except UnreadableError as flaw:
                error = f"unreadable output: {flaw}"
    elif error is None:
        value = {} if task.has_records else ""
    return Output(
        id,
        value,
        error,
        latency_s,
        cost_usd,
        _number(notes.get("confidence")),
        abstained and error is None,
        abstained_fields,
        evidence,
        "cached" in notes and _word(notes["cached"]) in _YES,
        least_by_name(_confidences(cell_value(notes.get("confidence")), "")),
    )


def _confidences(raw: Json, name: str) -> Iterator[tuple[str, float]]:
    """Those of single fields, which may be nested as the record is."""
    if isinstance(raw, dict):
        for key, inner in raw.items():
            yield from _confidences(inner, f"{name}.{key}" if name else key)
    elif isinstance(raw, list):
        for entry in raw:
            yield from _confidences(entry, name)
    elif name and (number := _number(raw)) is not None:
        yield name, number


def _value(raw: Json, task: Task) -> Json:
    if task.has_records:
        return unwrap_record(raw)
    if isinstance(raw, list) and (pages := joined_pages(raw)) is not None:
        raw = pages
    if not isinstance(raw, str):
        raise UnreadableError(f"expected markdown text, not {kind_of(raw)}")
    if len(raw) > MAX_RECORD_CHARS:
        raise UnreadableError(TOO_LARGE)
    return raw.removeprefix("\ufeff")


def _failure(notes: Mapping[str, Json]) -> str | None:
    for key in ("error", "errors", "exception"):
        error = notes.get(key)
        if error and _word(error) not in _NO:
            message = error.get("message") if isinstance(error, dict) else error
            text = message.strip() if isinstance(message, str) else ""
            return text or f"{key}: {dumps(error)}"
    if "status" in notes and _word(notes["status"]) in _FAILED_STATES:
        return f"status: {notes['status']}"
    for key in ("success", "ok"):
        if key in notes and _word(notes[key]) == "false":
            return f"{key}: false"
    return None


def _word(value: Json) -> str:
    """A note as a table or JSON may spell it: TRUE, "true" and true are one word."""
    return str(value).strip().lower()


def _abstention(raw: Json) -> tuple[bool, frozenset[str]]:
    if not raw:
        return False, frozenset()
    raw = cell_value(raw)
    if isinstance(raw, list) and all(isinstance(name, str) for name in raw):
        return False, frozenset(raw)
    if _word(raw) not in _YES | _NO:
        raise UnreadableError(
            f'"abstained" must be true, false or a list of field names, not {dumps(raw)[:40]}'
        )
    return _word(raw) in _YES, frozenset()


def _measure(notes: Mapping[str, Json], key: str) -> float | None:
    """A clause may rest on it, so what is not a measure is refused rather than passed over."""
    raw = notes.get(key)
    if raw is None:
        return None
    number = _number(raw)
    if number is None and _word(raw) in ("", "nan", "null", "none", "n/a", "na"):
        return None
    if number is None or number < 0:
        raise UnreadableError(f'"{key}" must be a number from 0 up, not {dumps(raw)[:40]}')
    return number


def _number(raw: Json) -> float | None:
    if isinstance(raw, str):
        raw = raw.replace(",", ".")
    elif type(raw) not in (int, Decimal):
        return None
    try:
        number = float(raw)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None
