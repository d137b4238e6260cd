"""Scores records in memory, by the rules of some gates.toml text."""

import json
import textwrap
from pathlib import Path

from parseval_tui.config.load import parse_config
from parseval_tui.jsonio import loads
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.scoreboard.metrics import dataset_metrics, field_metrics
from parseval_tui.tasks.fields.scorer import FieldsScorer
from parseval_tui.tasks.tally import NOTHING, total
from parseval_tui.tasks.task import Case

OPEN = {"$unresolved": "smudged"}
ABSTAIN = {"$abstained": True}
FAILED = Output("", error="timeout")


class Raw(str):
    """JSON text, for the numbers that Python cannot write."""


def as_read(value):
    return loads(str(value) if isinstance(value, Raw) else json.dumps(value))


class Scored:
    """`pairs` are (gold, output). An output is a record or an `Output`."""

    def __init__(self, *pairs, toml="", dataset="", meta=None):
        text = f'[dataset]\npath = "gold.jsonl"\n{dataset}\n{textwrap.dedent(toml)}'
        config = parse_config(text, Path("gates.toml"))
        self.cases = [
            Case(
                Item(
                    str(n), as_read(gold), meta=meta[n] if meta else {}, source="gold", line=n + 1
                ),
                output if isinstance(output, Output) else Output(str(n), as_read(output)),
            )
            for n, (gold, output) in enumerate(pairs)
        ]
        items = tuple(case.item for case in self.cases)
        self.scorer = FieldsScorer(config, Dataset("fields", items, ""), None)
        self.rulings = {}
        self.scores = [self.scorer.score(case) for case in self.cases]

    def totals(self, scenario="shown"):
        tallies = [t for score in self.scores for t in getattr(score, scenario) or score.shown]
        names = {tally.field for tally in tallies}
        return {name: total(t.counts for t in tallies if t.field == name) for name in names}

    def metrics(self, name, scenario="shown"):
        spec = self.scorer.rubric.fields[name]
        return field_metrics(spec, self.totals(scenario).get(name, NOTHING))

    def counts(self, name, scenario="shown"):
        metrics = self.metrics(name, scenario)
        return metrics["tp"], metrics["fp"], metrics["fn"]

    def n(self, name):
        return self.totals().get(name, NOTHING).n

    @property
    def headline(self):
        return dataset_metrics(self.scorer.rubric, self.totals())

    def cells(self, item=0):
        return self.scorer.cells(self.cases[item], self.rulings, "")

    def cell(self, name, item=0):
        return self.scorer.cells(self.cases[item], self.rulings, "", [name])[0]

    def rule(self, action, name, part=""):
        """Give a verdict on the first item's cell, or on its part with that address."""
        target = self.cell(name)
        if part:
            (target,) = (each for each in target.parts if each.address == part)
        return self.under({**self.rulings, (name, part, target.content): action})

    def under(self, rulings):
        self.rulings = rulings
        self.scores[0] = self.scorer.score(self.cases[0], rulings)
        return self


def one(gold, output, rule="", dataset=""):
    """A single field `x`, with the keys of its table in gates.toml."""
    toml = f"[fields.x]\n{rule}" if rule else ""
    return Scored(({"x": gold}, {"x": output}), toml=toml, dataset=dataset)


def verdict(gold, output, rule="", dataset=""):
    return one(gold, output, rule, dataset).cell("x").verdict
