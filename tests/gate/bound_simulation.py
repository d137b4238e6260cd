"""How often the gate ships a clause with `confidence = 0.95`, on datasets drawn at random.

`python -m tests.gate.bound_simulation` prints the table of docs/gate.md.
"""

import random
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from parseval_tui.config.load import parse_config
from parseval_tui.gate.conjunction import decide
from parseval_tui.gate.measurements import Facts
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.scoreboard.ledger import Ledger, Scored
from parseval_tui.tasks.fields.scorer import FieldsScorer
from parseval_tui.tasks.task import Case
from tests.gate.cases import require

LINES = {"min": {"min": 0.9}, "max_drop": {"baseline": "old", "max_drop": 0.1}}
BARELY_FALSE = 0.101
"""A share of wrong pages that makes either clause false, as the baseline is always right."""


class World(NamedTuple):
    """A document's pages are all right or all wrong."""

    documents: int
    length: Callable[[random.Random], int] = lambda _: 1
    with_field: float = 1.0
    risk: Callable[[int], float] = lambda _: 1.0
    """By length, the chance to be wrong as a multiple of a page's mean chance."""


def one_in_ten_long(draw):
    return 30 if draw.random() < 0.1 else 1


def one_in_fifty_long(draw):
    return 30 if draw.random() < 0.02 else 1


WORLDS = {
    "25 items": World(25),
    "30 items": World(30),
    "60 items": World(60),
    "200 items, a fifth with the field": World(200, with_field=0.2),
    "5 documents of 20 pages": World(5, lambda _: 20),
    "40 documents of 1 to 9 pages": World(40, lambda draw: draw.randint(1, 9)),
    "60 documents, a tenth 30 times as long": World(60, one_in_ten_long),
    # The long ones hold 3 of every 3.9 pages.
    "the same, and only long ones fail": World(
        60, one_in_ten_long, risk=lambda length: 1.3 * (length > 1)
    ),
    "60 documents, a fiftieth 30 times as long": World(60, one_in_fifty_long),
}
UNSEEN = World(60, one_in_fifty_long, risk=lambda length: 1.58 / 0.6 * (length > 1))
"""Only the long documents fail, and three datasets in ten hold none. No bound can see that."""


def ship_rate(world, line, wrong, trials):
    """`wrong` is the share of wrong pages among all that the documents are drawn from."""
    clause = require(field="total", metric="exact", confidence=0.95, **LINES[line])
    config = parse_config('[dataset]\npath = "g"\n' + clause, Path("/p/gates.toml"))
    scorer = FieldsScorer(config, Dataset("fields", (Item("", {"total": 1}),), ""), None)

    @cache
    def score(gold, value):
        return scorer.score(Case(Item("", {"total": gold}), Output("", {"total": value})))

    @cache
    def page(id, gold, value):
        scored = score(gold, value)
        return Scored(Item(id, {"total": gold}), Output(id, {"total": value}), scored, scored)

    draw, shipped = random.Random(0), 0
    for _ in range(trials):
        pages = []
        for document in range(world.documents):
            length = world.length(draw)
            gold = 1 if draw.random() < world.with_field else None
            value = 2 if gold and draw.random() < wrong * world.risk(length) else gold
            pages += [(f"{document}:{number}", gold, value) for number in range(length)]
        new, old = Ledger(), Ledger()
        new.update([page(*each) for each in pages])
        if line == "max_drop":
            old.update([page(id, gold, gold) for id, gold, _ in pages])
        facts = Facts(scorer.rubric, new, baselines={"old": old})
        shipped += decide(facts, config, "new").answer == "ship"
    return shipped / trials


if __name__ == "__main__":
    for name, world in (WORLDS | {"the same, and only those fail": UNSEEN}).items():
        rates = (f"{ship_rate(world, line, BARELY_FALSE, 2000):.1%}" for line in LINES)
        print("|", name, "|", " | ".join(rates), "|", flush=True)
