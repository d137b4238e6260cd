"""Verdicts and samples as the records of an exported file, and back."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from math import isfinite

from parseval_tui.jsonio import Json, dumps, loads
from parseval_tui.model import NOTHING_REPLACED, Verdict
from parseval_tui.review.verdicts.actions import TOPICS
from parseval_tui.review.verdicts.sample import Sample, read_sample, sample_text
from parseval_tui.tasks.fields.row_keys import read_row_keys
from parseval_tui.tasks.judged_values import read_judged

COLUMNS = (
    *("id", "field", "part", "action", "author", "time", "note", "category", "value"),
    *("blind", "seconds", "content", "document", "row_keys", "replaces", "judged"),
)

_SAMPLE = "sample"
_NEVER_EMPTY = ("id", "field", "action", "author", "time")
_LEFT_OUT_IF_EMPTY = ("row_keys", "replaces", "judged")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}
_HASH = re.compile("[0-9a-f]{32}")


@dataclass(frozen=True, slots=True)
class Records:
    """What travels between the stores of a team."""

    verdicts: frozenset[Verdict] = frozenset()
    samples: frozenset[Sample] = frozenset()

    def __len__(self) -> int:
        return len(self.verdicts) + len(self.samples)

    def __or__(self, other: "Records") -> "Records":
        return Records(self.verdicts | other.verdicts, self.samples | other.samples)

    def __sub__(self, other: "Records") -> "Records":
        return Records(self.verdicts - other.verdicts, self.samples - other.samples)

    def lines(self) -> list[dict[str, Json]]:
        """By item and then by time: people who review different items add lines far apart."""
        samples = sorted(self.samples, key=lambda sample: (sample.time, sample_text(sample)))
        verdicts = sorted(self.verdicts, key=lambda v: (v.id, v.field, v.part, v.time, repr(v)))
        return [*map(_sample_line, samples), *map(_verdict_line, verdicts)]


def records_of(entries: Iterable[Verdict | Sample]) -> Records:
    """Without who has seen which page: that matters only where their next label is recorded."""
    entries = list(entries)
    return Records(
        frozenset(e for e in entries if isinstance(e, Verdict) and e.action != "seen"),
        frozenset(e for e in entries if isinstance(e, Sample)),
    )


def read_line(line: Json) -> Verdict | Sample:
    """From JSON, or from a CSV row in which every value is text. Raises `ValueError`."""
    if not isinstance(line, dict):
        raise ValueError("it is not a JSON object")
    word = str(line.get("action")).strip().lower()
    if word == _SAMPLE:
        sample = read_sample(line.get("value"))
        return replace(sample, since=_time(sample.since), time=_time(sample.time))
    texts = {name: _text(line, name) for name in COLUMNS if name not in ("blind", "seconds")}
    action = next((known for known in TOPICS if known == re.sub("[ _]", "-", word)), None)
    if action is None:
        raise ValueError(f'"{texts["action"]}" is not an action')
    if not texts["content"].strip() and TOPICS[action] != "pin":
        raise ValueError('it has no "content", which ties it to the values that were judged')
    if action in ("correct", "label"):
        loads(texts["value"])
    if action == "label-none" and not isinstance(loads(texts["value"]), list):
        raise ValueError('its "value" is not a list of the values that are wrong')
    if texts["row_keys"]:
        read_row_keys(texts["row_keys"])
    if texts["judged"]:
        read_judged(texts["judged"])
    blind = _FLAGS.get(str(line.get("blind") or "").strip().lower())
    if blind is None:
        raise ValueError('"blind" is neither true nor false')
    return Verdict(
        id=texts["id"],
        field=texts["field"],
        part=texts["part"].strip(),
        action=action,
        document=_hash(texts, "document"),
        content=_hash(texts, "content"),
        author=texts["author"].strip(),
        time=_time(texts["time"]),
        note=texts["note"],
        category=texts["category"].strip().lower(),
        blind=blind,
        seconds=_seconds(line.get("seconds")),
        value=texts["value"],
        row_keys=texts["row_keys"].strip(),
        judged=texts["judged"].strip(),
        replaces=_replaces(texts["replaces"]),
    )


def _verdict_line(verdict: Verdict) -> dict[str, Json]:
    line = {name: getattr(verdict, name) for name in COLUMNS}
    return {name: value for name, value in line.items() if value or name not in _LEFT_OUT_IF_EMPTY}


def _sample_line(sample: Sample) -> dict[str, Json]:
    said = {"action": _SAMPLE, "author": sample.author, "time": sample.time}
    return {"id": "", "field": "", **said, "value": loads(sample_text(sample))}


def _text(line: Mapping[str, Json], name: str) -> str:
    value = line.get(name)
    if value is None or value == "":
        if name in _NEVER_EMPTY or (name == "document" and name not in line):
            raise ValueError(f'it has no "{name}"')
        return ""
    if name in ("id", "part") and type(value) is int:
        return str(value)
    if not isinstance(value, str):
        raise ValueError(f'"{name}" must be text, not {dumps(value)[:40]}')
    return value


def _hash(texts: Mapping[str, str], name: str) -> str:
    text = texts[name].strip().lower()
    if text and not _HASH.fullmatch(text):
        raise ValueError(f'"{name}" is {text[:40]}, where a hash of 32 characters was written')
    return text


def _replaces(text: str) -> str:
    if text.strip().lower() == NOTHING_REPLACED:
        return NOTHING_REPLACED
    # A retyped time may have a space in place of its T.
    times = re.split(r"\s+(?=\d{4})", text.strip())
    return " ".join(_time(time) for time in times if time)


def _time(text: str) -> str:
    """In the one spelling whose text order is time order."""
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        time = None
    if time is None or time.tzinfo is None or not 1970 <= time.year < 9999:
        raise ValueError(f'"{text}" is not a time with its zone, as 2026-01-31T09:30:00+00:00 is')
    return time.astimezone(UTC).isoformat(timespec="microseconds")


def _seconds(value: Json) -> float | None:
    if value is None or not str(value).strip():
        return None
    with suppress(ValueError):
        seconds = float(str(value).replace(",", "."))
        if isfinite(seconds) and seconds >= 0:
            return seconds
    raise ValueError(f'"seconds" cannot be {value}')
