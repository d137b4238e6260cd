"""Outputs that have none of the gold's fields are misread, not wrong."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.tasks.task import Case, Rubric
from parseval_tui.wording import brief, some_of

_REMEDY = (
    "Give the pipeline a `record_key` if the record is inside a wrapper, a `format` if these are "
    "a vendor's replies, or a `rename` table. `parseval-tui init --config NEW.toml` proposes them."
)


def refuse_foreign_outputs(
    pipeline: str, rubric: Rubric, cases: Collection[Case], *, is_baseline: bool = False
) -> None:
    """Scored, they would make a baseline that anything beats. So would empty records."""
    if not rubric.task.has_records:
        return
    # A file's name, or other noise, is all that a wrapper may have in common with the gold.
    scored = {name: spec for name, spec in rubric.fields.items() if spec.weight and not spec.table}
    records = []
    for case in cases if scored else ():
        record = None if case.failed or case.output.abstained else case.output.value
        if record and any(name in scored for name in _names(record, "")):
            return
        if record or (is_baseline and record is not None):
            records.append(record)
    if not records:
        return
    own = _some(key for record in records for key in record) if any(records) else "none"
    found = f"it has {own}, and the gold has {_some(scored)}"
    raise InputError(f'"{pipeline}" shares no field with the gold: {found}', _REMEDY)


def _names(record: Json, prefix: str) -> Iterator[str]:
    for key, value in record.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from _names(value, f"{prefix}{key}.")


def _some(names: Iterable[str]) -> str:
    return some_of([brief(name, 40) for name in dict.fromkeys(islice(names, 1000))])
