"""Outcomes under other rules. None is ever drawn in the words or the badge of a real decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text

from parseval_tui import wording
from parseval_tui.analysis.overview import Standing
from parseval_tui.analysis.what_if import FieldSettings, WhatIf
from parseval_tui.config.edit import ClauseEdit, Edit, FieldEdit
from parseval_tui.gate.decision import Decision
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.tui.drawing.banner import veto_lines
from parseval_tui.tui.drawing.comparison import ANSWER_LOOKS, answer_of, delta
from parseval_tui.tui.drawing.text import (
    HOLDS_LOOKS,
    fitted,
    joined,
    plain,
    rule,
    score,
    shortened,
    widest,
)
from parseval_tui.tui.edits import Line, UnsavedEdits, value_of

_NOW = {"ship": "✓ ships", "no-ship": "✗ no-ship", "undecided": "? undecided"}
_WOULD = {"ship": "would ship", "no-ship": "would not ship", "undecided": "would be undecided"}

Rules = Mapping[tuple[str, str], Sequence[float | None]]


@dataclass(frozen=True, slots=True)
class BeforeAfter:
    before: Standing
    after: Standing


@dataclass(frozen=True, slots=True)
class Setting:
    before: FieldSettings
    after: FieldSettings
    scores: tuple[float | None, float | None]


def settings_of(base: WhatIf, tried: WhatIf, outcome: BeforeAfter) -> list[Setting]:
    """In the order of the saved rules, so that no field moves under the cursor."""
    old, new = ({f.name: f for f in each.fields} for each in (base, tried))
    before, after = (
        {f.name: f.score for f in side.board.fields} if side.board else {}
        for side in (outcome.before, outcome.after)
    )
    names = (row.name for row in base.before.fields if row.name in new)
    return [Setting(old[name], new[name], (before.get(name), after.get(name))) for name in names]


def setting_text(value: str | float | None) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else value if isinstance(value, str) else f"{value:.10g}"


def outcome_header(names: int, width: int) -> Text:
    now = f"{'as saved':20}" if width >= 66 else ""
    return plain(f"{'pipeline':{names}}{now}what if", "muted")


def outcome_line(outcome: BeforeAfter, names: int, width: int, state: str) -> Text:
    """`state` is `unedited`, `working` or `tried`."""
    before, after = outcome.before, outcome.after
    name = joined(fitted(plain(before.pipeline, "strong"), names - 1), " ")
    if not (before.board and after.board):
        return fitted(joined(name, (after.problem or before.problem, "muted")), width)
    old, new = (on_screen(board).metrics["score"] for board in (before.board, after.board))
    was, would = answer_of(before), answer_of(after)
    said = (_NOW[was], ANSWER_LOOKS[was]) if state != "working" or was != "ship" else "…"
    now = fitted(joined(score(old), " ", said), 20)
    if state != "tried":
        rest = "working…" if state == "working" else "nothing changed yet"
        return joined(name, now if width >= 66 else "", (rest, "muted"))
    moved = delta(None if old is None or new is None else new - old)
    change = fitted(plain("same", "muted") if moved.plain == "0" else moved, 7)
    verdict = joined(
        (_WOULD[would], "accent" if would != was else ""), " ◂" if would != was else ""
    )
    if width < 66:
        return joined(name, score(new), " ", verdict)
    why = _would_hold(after.decision) if after.decision and width > 110 else ""
    line = joined(name, now, score(new), " ", change, fitted(verdict, 22), (why, "muted"))
    return fitted(line, width)


def _would_hold(decision: Decision) -> str:
    holding = sum(bool(result.holds) for result in decision.clauses)
    clauses = wording.plural(len(decision.clauses), "clause")
    return decision.blocker or f"{holding} of {clauses} would hold"


def setting_widths(settings: Sequence[Setting]) -> dict[str, int]:
    """Of the names, and of each key that some field has, with room for any of its values."""
    fields = [setting.after for setting in settings]
    lenses = widest((lens for field in fields for lens in (field.lens, *field.lenses)), 4)
    rooms = {"tier": 8, "weight": 7, "match": 9, "order": 10, "lens": lenses + 1}
    rooms["ignores"] = widest((field.ignores or "" for field in fields), 6) + 2
    used = {key: n for key, n in rooms.items() if any(getattr(f, key) is not None for f in fields)}
    return {"name": widest((field.name for field in fields), 5) + 2, **used}


class SettingsTable:
    def __init__(self, widths: Mapping[str, int], width: int) -> None:
        shown = widths if width >= 66 else ("tier", "weight")
        self._keys = {key: room for key, room in widths.items() if key in shown and key != "name"}
        self._names = max(min(widths["name"], width - sum(self._keys.values()) - 12), 8)

    def header(self) -> Text:
        titles = "".join(key.ljust(room) for key, room in self._keys.items())
        return plain(f"{'field':{self._names}}{titles}score", "muted")

    def line(self, setting: Setting) -> Text:
        line = fitted(shortened(setting.after.name, self._names - 1), self._names)
        for key, room in self._keys.items():
            old, new = getattr(setting.before, key), getattr(setting.after, key)
            look = "accent" if old != new else "strong" if new == "gate" else "muted"
            star = "" if old == new else "*"
            line.append(fitted(plain(setting_text(new) + star, look), room))
        old, new = setting.scores
        moved = delta(new - old) if old is not None and new is not None and old != new else ""
        return joined(line, score(new), " ", moved)


def line_text(line: Line, was: str | float | None, subjects: int, width: int) -> Text:
    clause, result = line.clause, line.result
    value, holds = getattr(clause, line.key), result.holds if result else None
    sign = {"min": "needs", "max": "allows", "max_drop": "allows a drop of"}[line.key]
    found = wording.value_text(result, as_written=True) if result else ""
    star = "" if value == was else "*"
    pieces = (
        (wording.HOLDS_SYMBOLS[holds], HOLDS_LOOKS[holds]),
        fitted(wording.clause_subject(clause), max(min(subjects, width - 36), 10)),
        (found.rjust(6), HOLDS_LOOKS[holds]),
        (f"{sign} {setting_text(value)}{star}", "accent" if value != was else ""),
        (f"was {setting_text(was)}" if value != was else "", "muted"),
        (f"from {clause.baseline}" if line.key == "max_drop" else "", "muted"),
        (f"with {clause.confidence * 100:.6g}% confidence" if clause.confidence else "", "muted"),
        ("implied" if result and result.implied else "", "muted"),
    )
    return fitted(joined(*pieces, gap=" "), width)


def rules_lines(
    field: FieldSettings, rules: Rules | None, pipelines: Mapping[int, str], width: int
) -> list[Text]:
    """`pipelines` are by their place among the scores."""
    heading = rule(f"{field.name} under each rule", width, "" if rules else "working…")
    if not rules:
        return [heading]
    titles = []
    for order, match in rules:
        title = f"{order if width >= 70 else order[:3]} {match}"
        is_current = (order, match) == (field.order, field.match)
        titles.append(
            plain(f" [{title}]", "accent") if is_current else plain(f"  {title} ", "muted")
        )
    names = min(max(width - sum(map(len, titles)), 6), widest(pipelines.values()) + 1)
    lines = [heading, joined(" " * names, *titles)]
    for place, name in pipelines.items():
        scores = (
            fitted(joined(score(found[place]), " "), len(title), right=True)
            for title, found in zip(titles, rules.values(), strict=True)
        )
        lines.append(joined(fitted(name, names), *scores))
    return lines


def veto_section(decision: Decision, headline: str, first: str, width: int) -> list[Text]:
    names = sorted((veto.field for veto in decision.veto), key=lambda name: name != first)
    lines = (line for name in names for line in veto_lines(decision, headline, width, name))
    return [rule("Veto test", width), *lines]


def edit_text(edit: Edit, edits: UnsavedEdits) -> Text:
    if isinstance(edit, ClauseEdit):
        subject = f"clause {edit.number + 1} {edit.key}"
    else:
        subject = f"{edit.field} {edit.key if isinstance(edit, FieldEdit) else edit.metric}"
    was, now = setting_text(edits.original(edit)), setting_text(value_of(edit))
    return joined(subject, (f" {was} → ", "muted"), (now, "accent"))
