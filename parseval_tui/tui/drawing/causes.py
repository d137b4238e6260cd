"""Causes as lines of a list, one of them in full, and what a rule that accepts it would do."""

from collections.abc import Iterator

from rich.text import Text

from parseval_tui import wording
from parseval_tui.analysis.causes.acceptance import ProposedRule, RuleEffect
from parseval_tui.analysis.causes.groups import CauseGroup, confusions_text
from parseval_tui.tui.drawing.text import TextBlock, fitted, joined, plain, rule, wrapped

_SHIPS = " ✓ then ships"


def cause_line(group: CauseGroup, width: int, *, with_gain: bool = True) -> Text:
    mark = ("✗ ", "bad") if group.blocks else ("· ", "muted")
    ships = _SHIPS if group.would_ship else ""
    gain = f"{group.gain:+.3f}  " if with_gain else ""
    said = fitted(group.text, max(width - 2 - len(gain) - len(ships), 1))
    return joined(mark, (gain, "strong"), said, (ships, "good"))


def cause_lines(group: CauseGroup, width: int) -> list[Text]:
    if group.would_ship:
        gate = plain("With this mended, the gate would pass.", "good")
    elif group.blocks:
        gate = plain("It counts against the gate, which would not pass on this alone.")
    else:
        gate = plain("It does not hold the gate back.", "muted")
    said = [plain(group.text, "strong"), gate, plain(f"Look at {group.look_at}.")]
    if group.confusions:
        said.append(plain(f"Often read: {confusions_text(group)}"))
    lines = [line for text in said for line in wrapped(text, width)]
    return [rule(group.field, width, group.cause), *lines]


def effect_blocks(proposed: ProposedRule, width: int) -> Iterator[TextBlock]:
    for effect in proposed.effects:
        yield TextBlock([rule(effect.pipeline, width), *wrapped(_effect_text(effect), width)])
        for example in effect.examples:
            values = wording.around_difference(example.gold, example.output, max(width - 10, 20))
            gold, output = (value or wording.NOTHING for value in values)
            lines = (
                joined((f"  {example.id} {example.field}", "muted")),
                joined(("  gold    ", "muted"), (gold, "gold")),
                joined(("  output  ", "muted"), (output, "output")),
            )
            yield TextBlock([fitted(line, width) for line in lines])


def _effect_text(effect: RuleEffect) -> str:
    if effect.problem:
        return f"Not scored: {effect.problem}"
    said = f"{wording.plural(effect.accepted, 'wrong cell')} would be right"
    if effect.broken:
        said += f", and {wording.plural(effect.broken, 'right cell')} wrong"
    before, after = map(wording.answer_text, (effect.before, effect.after))
    return f"{said}. " + (f"Still {after}." if before == after else f"{before} becomes {after}.")
