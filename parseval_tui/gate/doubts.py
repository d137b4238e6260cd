"""The reasons why a SHIP might not mean what it says, and which of them stop one.

Whichever code sees the trouble raises a `Doubt` that says what it found. This file adds the rest.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from parseval_tui.config.schema import GateSettings
from parseval_tui.model import Doubt, DoubtCode


@dataclass(frozen=True, slots=True)
class DoubtKind:
    when: str
    """Its line in the manual."""
    remedy: str
    always_blocks: bool = False
    """Otherwise it blocks only under `[gate] strict`."""


DOUBTS: Mapping[DoubtCode, DoubtKind] = {
    "stale-outputs": DoubtKind(
        "Exported outputs were made by another version of the pipeline.",
        "Run the pipeline, and export its outputs again.",
        always_blocks=True,
    ),
    "draft-gold": DoubtKind(
        "The gold is a pipeline's own draft, which nobody has verified.",
        "Check the draft against the documents first.",
        always_blocks=True,
    ),
    "own-gold": DoubtKind(
        "The outputs are the gold's own file or folder, or a baseline's are the candidate's.",
        "Name the pipeline's own outputs.",
        always_blocks=True,
    ),
    "orphaned": DoubtKind(
        "A reject or pin names an item or field that is not in the dataset.",
        "Put it back, or end it with `parseval-tui verdict ID FIELD clear` or `unpin`.",
    ),
    "rerolled": DoubtKind(
        "`--fresh` on some of the gated items replaced a wrong or failed output.",
        "Run all of the items with `--fresh`, so that luck plays no part.",
    ),
    "unguarded": DoubtKind(
        "A gate-tier field has invented values or duplicate rows that none of its clauses counts.",
        'Give the field a clause with metric = "exact".',
    ),
    "reversed": DoubtKind(
        "A clause has only a `max` on a metric where more is better.",
        "You probably meant `min`.",
    ),
    "unused-judge": DoubtKind(
        "There is a `[judge]`, and no clause uses it.",
        'Add a clause with metric = "accuracy", or remove [judge].',
    ),
    "lenient-rules": DoubtKind(
        "A clause rests on a benchmark's rules, which let invented text and lost signs pass.",
        'Set scoring = "strict" under [dataset].',
    ),
    "left-out": DoubtKind(
        "A `where` misses items whose value differs only in spelling.",
        "Spell them alike, or list every spelling in `where`.",
    ),
    "leakage": DoubtKind(
        "A document or group is in both splits.",
        "Move it to one side, or run `parseval-tui split --redraw`.",
    ),
    "gold-disputed": DoubtKind(
        'A gated cell has a correction or "gold is wrong" that the gold does not reflect yet.',
        "Correct it and run `parseval-tui apply`, or withdraw the remark.",
    ),
    "no-text-layer": DoubtKind(
        "A clause rests on the PDFs' own text, and some gated pages have none, such as scans.",
        "Gate those pages with a [judge] or with assertions.",
    ),
    "misnamed-baseline": DoubtKind(
        "A baseline never gives a gated field, and has a key that the candidate lacks.",
        "If it is the same field, give the baseline a `rename`.",
    ),
    "unused-assertions": DoubtKind(
        "An assertion fails, and no clause is about assertions.",
        'Add a [[gate.require]] with metric = "assertions" and min = 1.',
    ),
}


def weigh(raised: Iterable[Doubt], gate: GateSettings) -> tuple[Doubt, ...]:
    """Each doubt once, with its remedy and whether it blocks. Those that do come first."""
    weighed = []
    for doubt in dict.fromkeys(raised):
        kind, allowed = DOUBTS[doubt.code], doubt.code in gate.allow
        text = f"{doubt.text.removesuffix('.')}. {doubt.remedy or kind.remedy}"
        blocks = (kind.always_blocks or gate.strict) and not allowed
        weighed.append(Doubt(doubt.code, text, blocks=blocks, allowed=allowed))
    return tuple(sorted(weighed, key=lambda doubt: (not doubt.blocks, doubt.allowed)))
