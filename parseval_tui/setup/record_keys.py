"""Under which key another tool keeps its records."""

from collections import Counter
from collections.abc import Collection

from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.entries import folded
from parseval_tui.datasets.gold_lines import ITEM_KEYS
from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.jsonio import Json
from parseval_tui.setup.glimpse import Glimpse
from parseval_tui.setup.words import vocabulary, words

_GOLD_KEYS = vocabulary("groundtruth gt label labels expected expectedoutput truth annotation")
_WRAPPERS = vocabulary("data record fields answer result target")
_TEXT_KEYS = ("markdown", "md", "text", "content", "prediction", "result", "response")


def gold_record_key(found: Glimpse, id_key: str | None) -> str | None:
    lines = found.lines
    others = [key for key in found.keys if key not in {id_key or "id", *ITEM_KEYS}]
    if "gold" in map(folded, others):
        return None
    for key in others:
        name = "".join(words(key))
        holds_records = all(_record(line.get(key)) is not None for line in lines)
        if holds_records and (name in _GOLD_KEYS or (name in _WRAPPERS and len(others) == 1)):
            return key
        is_page = name in ("markdown", "md") or (name in _GOLD_KEYS and len(others) == 1)
        if is_page and all(isinstance(line.get(key), str | None) for line in lines):
            return key
    return None


def output_record_key(found: Glimpse, fields: Collection[str]) -> tuple[str | None, bool]:
    """Where the gold's fields stand in an output, and whether they stand anywhere."""
    known = {folded(name) for name in fields}

    def shared(record: dict[str, Json] | None) -> int:
        return sum(folded(key.partition(".")[0]) in known for key in record or ())

    counts: Counter[str | None] = Counter()
    for entry in found.first:
        line = _record(entry.data) or {}
        counts[None] += shared(line)
        for key, value in line.items():
            counts[None if folded(key) == "output" else key] += shared(_record(value))
            for inner, nested in value.items() if isinstance(value, dict) else ():
                counts[f"{key}.{inner}"] += shared(_record(nested))
    best, count = counts.most_common(1)[0] if counts else (None, 0)
    return (best, True) if count else (None, "output" in found.keys)


def output_text_key(found: Glimpse) -> tuple[str | None, bool]:
    """Where a page's markdown stands in an output, and whether it stands anywhere."""
    has_pages = any(isinstance(entry.data, str) and not entry.flaw for entry in found.entries)
    if has_pages or "output" in map(folded, found.keys):
        return None, True
    for key in found.keys:
        if folded(key) in _TEXT_KEYS and any(
            isinstance(line.get(key), str) for line in found.lines
        ):
            return key, True
    return None, False


def _record(value: Json) -> dict[str, Json] | None:
    if not (isinstance(value, dict) or (isinstance(value, str) and "{" in value)):
        return None
    try:
        return unwrap_record(value)
    except UnreadableError:
        return None
