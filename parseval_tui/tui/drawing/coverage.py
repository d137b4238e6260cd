"""The table of fields before they have gold. Pipelines give way as the pane narrows."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from rich.text import Text

from parseval_tui.analysis.coverage import FieldCoverage
from parseval_tui.tui.drawing.text import fitted, joined, plain, shortened, widest
from parseval_tui.wording import whole_percent

_COLUMNS = ("gives", "parses", "on page")
_WIDTHS = (7, 7, 8)
_OWN = (7, 9)
"""Of the columns `differ` and `labelled`."""


class CoverageTable:
    def __init__(self, fields: Sequence[FieldCoverage], width: int) -> None:
        longest = widest((field.name for field in fields), 5)
        room = width - sum(_OWN) - min(longest, 16)
        self._pipelines = [*fields[0].pipelines][: max(room // sum(_WIDTHS), 1)] if fields else []
        left = width - sum(_OWN) - sum(_WIDTHS) * len(self._pipelines)
        self._name = max(min(longest + 2, left), 5)

    def header(self) -> list[Text]:
        room = sum(_WIDTHS) - 2
        names = (joined("  ", fitted(plain(name, "strong"), room)) for name in self._pipelines)
        titles = "".join(map(str.rjust, _COLUMNS, _WIDTHS)) * len(self._pipelines)
        line = f"{'field':{self._name}}{'differ':>{_OWN[0]}}{titles}{'labelled':>{_OWN[1]}}"
        return [joined(" " * (self._name + _OWN[0]), *names), plain(line, "muted")]

    def line(self, field: FieldCoverage, labelled: Mapping[str, int], is_counting: bool) -> Text:
        pieces = [fitted(shortened(field.name, self._name), self._name)]
        pieces.append(_share(field.differ, _OWN[0], "doubt" if field.differ else ""))
        for name in self._pipelines:
            gives, *checked = astuple(field.pipelines[name])
            pieces.append(_share(gives, _WIDTHS[0], ""))
            for share, width in zip(checked, _WIDTHS[1:], strict=True):
                if share is None and is_counting:
                    pieces.append(plain("…".rjust(width), "muted"))
                else:
                    pieces.append(_share(share, width, "" if share == 1 else "doubt"))
        count = labelled.get(field.name, 0)
        pieces.append(plain(f"{count:,}".rjust(_OWN[1]), "" if count else "muted"))
        return joined(*pieces)


def _share(share: float | None, width: int, look: str) -> Text:
    return plain(whole_percent(share).rjust(width), "muted" if share is None else look)
