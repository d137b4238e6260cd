"""Two simulated parsers, and a simulated judge that overlooks their small mistakes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from scripts.demo.judge.sheets import Sheet


@dataclass(frozen=True, slots=True)
class Mistake:
    make: Callable[[Sheet], Sheet]
    category: str
    noticed: float
    """The chance that the judge fails the page for it."""
    reason: str
    needs_table: bool = False


@dataclass(frozen=True, slots=True)
class Parser:
    name: str
    heading: str
    mistakes: Mapping[str, int]
    """The number of pages that have each."""


@dataclass(frozen=True, slots=True)
class Parsed:
    markdown: str
    mistake: Mistake | None
    passed: bool
    reason: str


def _misread_digit(sheet: Sheet) -> Sheet:
    *rows, (label, first, second) = sheet.table
    misread = f"{(int(second[0]) + 4) % 9 + 1}{second[1:]}"
    return replace(sheet, table=(*rows, (label, first, misread)))


def _swap_columns(sheet: Sheet) -> Sheet:
    head, (label, first, second), *rows = sheet.table
    return replace(sheet, table=(head, (label, second, first), *rows))


def _drop_sentence(sheet: Sheet) -> Sheet:
    return replace(sheet, sentences=sheet.sentences[:1])


MISTAKES = {
    "digit": Mistake(_misread_digit, "ocr", 0.1, "A figure differs.", needs_table=True),
    "swap": Mistake(_swap_columns, "wrong-association", 0.1, "Two cells are swapped.", True),
    "sentence": Mistake(_drop_sentence, "missed-section", 0.8, "A sentence is missing."),
}
PARSERS = (
    Parser("baseline", "##", {"digit": 2, "swap": 1, "sentence": 13}),
    Parser("candidate", "#", {"digit": 16, "swap": 14, "sentence": 4}),
)
_FALSE_FAILS = 0.015


def parse(parser: Parser, sheets: Sequence[Sheet]) -> dict[str, Parsed]:
    random, planted = Random(parser.name), dict[str, Mistake]()
    for name, count in parser.mistakes.items():
        mistake = MISTAKES[name]
        free = [
            s.id for s in sheets if s.id not in planted and (s.table or not mistake.needs_table)
        ]
        planted |= dict.fromkeys(random.sample(free, count), mistake)
    return {sheet.id: _parsed(parser, sheet, planted.get(sheet.id), random) for sheet in sheets}


def _parsed(parser: Parser, sheet: Sheet, mistake: Mistake | None, random: Random) -> Parsed:
    passed = random.random() >= (mistake.noticed if mistake else _FALSE_FAILS)
    complaint = mistake.reason if mistake else "The heading level looks wrong."
    reason = f"Synthetic reply: {'It matches the page.' if passed else complaint}"
    text = _markdown(mistake.make(sheet) if mistake else sheet, parser.heading)
    return Parsed(text, mistake, passed, reason)


def _markdown(sheet: Sheet, heading: str) -> str:
    blocks = [f"{heading} {sheet.title}", " ".join(sheet.sentences)]
    if sheet.table:
        head, *rows = (f"| {' | '.join(row)} |" for row in sheet.table)
        blocks.append("\n".join([head, "|---|--:|--:|", *rows]))
    return "\n\n".join(blocks)
