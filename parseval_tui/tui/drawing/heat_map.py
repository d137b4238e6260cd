"""Fields by strata. A darker shade is a worse score, and each spot has its figure too."""

from rich.text import Text

from parseval_tui.analysis.heat_map import HeatMap, HeatRow, Spot
from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.tui.drawing.text import (
    TIER_LOOKS,
    fitted,
    in_view,
    joined,
    plain,
    shortened,
    widest,
)
from parseval_tui.wording import THIN, THIN_LEGEND, score_text, score_title

_SHADES = " ·░▒▓█"
_LOOKS = ("muted", "good", "doubt", "doubt", "bad", "bad")
_FLOORS = ("", "≥.95", "≥.85", "≥.7", "≥.5", "<.5")


class HeatTable:
    """Shows the strata that fit, always with the one at `column`."""

    def __init__(self, heat: HeatMap, column: int, width: int) -> None:
        self._heat, self._column = heat, column
        count = len(heat.columns)
        titles = widest((column.value for column in heat.columns), 9) + 1
        longest = widest((row.field for row in heat.rows), len(heat.headline)) + 1
        self._names = min(longest, max(width * 2 // 5, width - 6 - 14 * count))
        room = width - self._names - 6
        self._each = max(min(room // count, max(titles + 1, 14), 24), min(titles, 12))
        at_once = max(room // self._each, 1)
        self.shown = in_view(column, at_once, count)

    def header(self) -> list[Text]:
        titles = fitted("", self._names).append("  all ", "muted")
        sizes = fitted(plain("items", "muted"), self._names + 6)
        scores = fitted(plain(score_title(self._heat.headline), "strong"), self._names + 6)
        for n in self.shown:
            column, look = self._heat.columns[n], "chosen" if n == self._column else "strong"
            title = joined(" ", (shortened(column.value, self._each - 1), look))
            titles.append(fitted(title, self._each))
            thin = f"{THIN} thin" if column.thin else ""
            size = joined((f" {column.items:,}", "muted"), (thin, "doubt"))
            sizes.append(fitted(size, self._each))
            scores.append(self._spot(column.headline, is_chosen=False))
        return [titles, sizes, scores]

    def line(self, row: HeatRow, *, is_current: bool) -> Text:
        look = TIER_LOOKS.get(row.tier, "")
        return joined(
            fitted(plain(shortened(row.field, self._names - 1), look), self._names),
            (f"{score_text(row.whole.score, 2):>5} ", "muted"),
            *(
                self._spot(row.spots[n], is_chosen=is_current and n == self._column)
                for n in self.shown
            ),
        )

    def _spot(self, spot: Spot, *, is_chosen: bool) -> Text:
        room = self._each - 7
        inside = fitted(plain("  –", "faint"), room + 5)
        if (heat := spot.heat) is not None:
            inside = joined(
                (score_text(spot.score, 2), _LOOKS[heat]),
                (THIN if spot.n < THIN_BELOW else " ", "muted"),
                (_SHADES[heat] * room, _LOOKS[heat]),
            )
        left, right = "[]" if is_chosen else "  "
        return joined((left, "accent"), inside, (right, "accent"))


def legend() -> Text:
    steps = list(zip(_SHADES, _LOOKS, _FLOORS, strict=True))[1:]
    shades = (joined((shade * 2, look), (f" {floor} ", "muted")) for shade, look, floor in steps)
    return joined("", *shades, (THIN_LEGEND, "muted"), gap=" ")
