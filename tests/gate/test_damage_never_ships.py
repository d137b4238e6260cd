"""Damaging a right value, or losing a whole output, never turns another decision into SHIP."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parseval_tui.config.load import parse_config
from parseval_tui.gate.conjunction import decide
from parseval_tui.gate.measurements import Facts
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.scoreboard.ledger import Ledger, Scored
from parseval_tui.tasks.fields.scorer import FieldsScorer
from parseval_tui.tasks.markdown.scorer import MarkdownScorer
from parseval_tui.tasks.task import Case
from tests.gate.cases import require

HEAD = '[dataset]\npath = "g"\n'
CONFIG = Path("/p/gates.toml")
RIGHT = "right"
SCORES = ("score", "precision", "recall", "f1", "exact", "partial")
COUNTS = ("fp", "fn", "missing", "invented", "mismatched", "abstained")


class Part(NamedTuple):
    """Of a record or page: its gold, where it has one, and what an output may say in its place.

    A lost list or table is taken to be as long as its gold and to have at least one entry, so no
    answer here has more faults of one kind than that.
    """

    gold: object
    wrong: tuple
    invented: tuple


class Task(NamedTuple):
    rules: str
    parts: dict[str, Part]
    scores: list[dict]
    counts: list[dict]


def on(fields, metrics):
    return [{"field": field, "metric": metric} for field in fields for metric in metrics]


def row(key, price):
    return {"key": key, "price": price}


AMOUNT = Part(1234, (7, "1,234", None, {"$abstained": True}), (7,))
NAME = Part("red oak plank", ("steel", "red oak board", None), ("steel",))
TAGS = Part(["a", "b"], (["a"], ["a", "z"], ["y", "z"], ["b", "a"], ["a", "a"], []), (["z"],))
A, B = row("a", 1), row("b", 2)
ROWS = Part([A, B], ([A], [A, A], [A, row("b", 3)], [A, row("z", 2)], []), ([A],))
TABLE = "| a | b |\n|---|---|\n| 1 | 2 |"
WHOLE = on([None], ["composed", "complete", "f1"])

TASKS = {
    "values": Task(
        '[fields.amount]\ntype = "number"\n',
        {"amount": AMOUNT, "name": NAME},
        on(["amount", "name"], SCORES) + WHOLE,
        on(["amount", "name"], [*COUNTS, "ambiguous"]),
    ),
    "undeclared": Task(
        'absent = "null"\n',
        {"name": NAME, "other": NAME},
        on(["name"], SCORES) + WHOLE,
        on(["name"], COUNTS),
    ),
    "lists": Task(
        '[fields.set]\ntype = "list"\norder = "set"\n',
        {"set": TAGS, "sequence": TAGS},
        on(["set", "sequence"], SCORES) + WHOLE,
        on(["set", "sequence"], COUNTS),
    ),
    "rows": Task(
        '[fields.keyed]\nkey = ["key"]\n',
        {"keyed": ROWS, "plain": ROWS},
        on(["keyed", "plain", "keyed.price", "plain.price"], SCORES)
        + on(["keyed", "plain"], ["exact_row"])
        + WHOLE,
        on(["keyed", "plain", "keyed.price"], COUNTS) + on(["keyed", None], ["duplicates"]),
    ),
    "pages": Task(
        'task = "markdown"\n',
        {
            "text": Part("Sales rose by 12 units.", ("Sales rose by 13.", None), ("Page 7",)),
            "table": Part(TABLE, (TABLE.replace("2", "3"), None), (TABLE,)),
        },
        on(["text_block", "table", "numbers"], ["score", "exact"])
        + on([None], ["reward", "complete"]),
        [],
    ),
}
SCOPES = [{}, {"where": {"vendor": "a"}}, {"each": "vendor"}, {"min_items": 2}]


class Paper(NamedTuple):
    """An answer has a value or RIGHT for each part, and is None where the output is lost."""

    vendor: str
    document: int
    has: tuple[bool, ...]
    new: tuple | None
    old: tuple | None


def faults(part, has):
    return part.wrong if has else part.invented


@st.composite
def papers(draw, task):
    has = tuple(draw(st.sampled_from([True, True, False])) for _ in task.parts)
    said = [
        st.just(RIGHT) | st.sampled_from(faults(*each))
        for each in zip(task.parts.values(), has, strict=True)
    ]
    new, old = (draw(st.tuples(*said)) if draw(st.integers(0, 5)) < 5 else None for _ in range(2))
    return Paper(draw(st.sampled_from("ab")), draw(st.integers(0, 5)), has, new, old)


def value_of(task, has, answer):
    record = {
        name: (part.gold if present else None) if said == RIGHT else said
        for (name, part), present, said in zip(task.parts.items(), has, answer, strict=True)
    }
    if task is TASKS["pages"]:
        return "\n\n".join(filter(None, record.values()))
    if task is TASKS["undeclared"]:
        return {name: value for name, value in record.items() if value is not None}
    return record


def damaged(task, papers):
    answers = [paper.new for paper in papers]
    for place, paper in enumerate(papers):
        if paper.new:
            worse = [None] + [
                (*paper.new[:column], fault, *paper.new[column + 1 :])
                for column, part in enumerate(task.parts.values())
                for fault in faults(part, paper.has[column])
                if paper.new[column] == RIGHT
            ]
            yield from ([*answers[:place], each, *answers[place + 1 :]] for each in worse)


@cache
def config_of(rules, clause):
    return parse_config(HEAD + rules + clause, CONFIG)


class Trial:
    """Some papers and one that has every part, so that each field exists."""

    def __init__(self, task, drawn):
        self.task, right = task, (RIGHT,) * len(task.parts)
        self.papers = [Paper("a", 0, (True,) * len(task.parts), right, right), *drawn]
        self.items = tuple(
            Item(f"{p.document}:{n}", value_of(task, p.has, right), meta={"vendor": p.vendor})
            for n, p in enumerate(self.papers)
        )
        is_pages = task is TASKS["pages"]
        dataset = Dataset("markdown" if is_pages else "fields", self.items, "")
        scorer = MarkdownScorer if is_pages else FieldsScorer
        self.scorer = scorer(config_of(task.rules, ""), dataset, None)
        self.baselines = {"old": self.ledger([paper.old for paper in self.papers])}

    def ledger(self, answers):
        ledger = Ledger()
        ledger.update([self._scored(*each) for each in enumerate(answers)])
        return ledger

    def _scored(self, place, answer):
        item = self.items[place]
        value = answer and value_of(self.task, self.papers[place].has, answer)
        output = Output(item.id, value, None if answer else "lost")
        score = self.scorer.score(Case(item, output))
        return Scored(item, output, score, score)

    def decide(self, ledger, clause):
        keys = {key: value for key, value in clause.items() if value is not None}
        facts = Facts(self.scorer.rubric, ledger, baselines=self.baselines)
        return decide(facts, config_of(self.task.rules, require(**keys)), "new")


def barely_missed(trial, ledger, target, data):
    """A clause that the pipeline misses by a hair, so that any gain at all would pass it."""
    clause = target | data.draw(st.sampled_from(SCOPES))
    if target in trial.task.counts:
        count = trial.decide(ledger, clause | {"max": 0}).clauses[0].worst.value
        return clause | {"max": max((count or 0) - 0.5, 0)}
    # Saying less in the longest document shrinks the made-up one, where outputs set the sizes.
    if target["metric"] in ("exact", "recall", "complete", "reward"):
        clause |= data.draw(st.sampled_from([{}, {"confidence": 0.6}]))
    if data.draw(st.booleans()):
        check = trial.decide(ledger, clause | {"min": 0.0}).clauses[0].worst
        reached = check.value if check.bound is None else check.bound
        return clause | {"min": min((reached or 0) + 1e-6, 1.0)}
    clause |= {"baseline": "old"}
    check = trial.decide(ledger, clause | {"max_drop": 1.0}).clauses[0].worst
    drop = (check.baseline_value or 0) - (check.value or 0) if check.bound is None else check.bound
    return clause | {"max_drop": max(drop - 1e-6, 0.0)}


def ships(decision):
    # Damage can give an n/a metric the value 0, which is no drop from a baseline of 0.
    is_empty = "no drop could fail" in decision.clauses[0].worst.reason
    return decision.answer == "ship" and not is_empty


@pytest.mark.parametrize("name", TASKS)
@settings(max_examples=50)
@given(data=st.data())
def test_damage_never_turns_another_decision_into_ship(name, data):
    task = TASKS[name]
    trial = Trial(task, data.draw(st.lists(papers(task), min_size=1, max_size=3)))
    ledger = trial.ledger([paper.new for paper in trial.papers])
    worse = [(answers, trial.ledger(answers)) for answers in damaged(task, trial.papers)]
    targets = st.sampled_from(task.scores + task.counts)
    for target in data.draw(st.lists(targets, min_size=5, max_size=5)):
        clause = barely_missed(trial, ledger, target, data)
        if trial.decide(ledger, clause).answer != "ship":
            shipped = [answers for answers, each in worse if ships(trial.decide(each, clause))]
            assert not shipped, clause
