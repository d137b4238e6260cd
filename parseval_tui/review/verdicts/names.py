"""Finds the item and field that a line of a verdict file means, after somebody retyped it."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from parseval_tui.model import Verdict
from parseval_tui.tasks.judged_values import read_judged
from parseval_tui.textio import retyped

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# What a spreadsheet makes of a long number, or of an id that it takes for a date or a time.
_BEYOND_REPAIR = re.compile(
    rf"\d(?:[.,]\d+)?e\+\d+|\d+[/.]\d+[/.]\d+|\d+:\d\d(?::\d\d)?|\d+-{_MONTH}|{_MONTH}-\d+",
    re.IGNORECASE,
)


class CellNames:
    """The dataset's ids and fields."""

    def __init__(self, ids: Collection[str] = (), fields: Collection[str] = ()) -> None:
        self._ids, self._fields = _Known("item", ids), _Known("field", fields)

    def mended(self, verdict: Verdict) -> Verdict:
        """Raises `ValueError` where a reject or pin would otherwise be lost."""
        judged = read_judged(verdict.judged) if verdict.judged else None
        must_count = verdict.action in ("reject", "pin")
        id = self._ids.meant(verdict.id, judged.id if judged else None, must_count)
        field = self._fields.meant(verdict.field, judged.field if judged else None, must_count)
        if (id, field) == (verdict.id, verdict.field):
            return verdict
        return replace(verdict, id=id, field=field)


class _Known:
    def __init__(self, noun: str, names: Collection[str]) -> None:
        self._noun, self._names = noun, names

    @cached_property
    def _alike(self) -> dict[str, list[str]]:
        alike = defaultdict(list)
        for name in self._names:
            alike[retyped(name)].append(name)
        return dict(alike)

    def meant(self, typed: str, recorded: str | None, must_count: bool) -> str:
        """A name that is plainly another stays as typed: the dataset may have renamed it."""
        if typed == recorded:
            return typed
        if recorded is not None and recorded in self._names:
            is_another = typed in self._names and retyped(typed) != retyped(recorded)
            return typed if is_another else recorded
        if typed in self._names:
            return typed
        alike = self._alike.get(retyped(typed), [])
        if len(alike) == 1:
            return alike[0]
        if must_count and alike:
            raise ValueError(f'the {self._noun} "{typed}" could be "{alike[0]}" or "{alike[1]}"')
        if must_count and _BEYOND_REPAIR.fullmatch(typed.strip()):
            raise ValueError(f'there is no {self._noun} "{typed}": a spreadsheet may have made it')
        return typed
