"""Damaging a right value, or losing a whole output, never turns another decision into SHIP."""

from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from parseval_tui.config.load import parse_config
from parseval_tui.gate.decide import decide
from parseval_tui.gate.gauges import Facts
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.scoreboard.ledger import Ledger, Scored
from parseval_tui.scoreboard.tasks.fields import FieldsScorer
from parseval_tui.scoreboard.tasks.scorer import Case
from tests.gate.cases import require

FIELDS = ("amount", "name")
RULES = '[dataset]\npath = "g"\n[fields.amount]\ntype = "number"\n'
GOLD = {"amount": 1234, "name": "red oak plank"}
VALUES = {
    "amount": {"wrong": 7, "near": "1,234", "missing": None},
    "name": {"wrong": "steel", "near": "red oak board", "missing": None},
}

kinds = st.sampled_from(["right", "right", "right", "wrong", "near", "missing"])
answers = st.one_of(*[st.tuples(kinds, kinds)] * 5, st.none())
has_value = st.sampled_from([True, True, True, False])
items = st.lists(
    st.tuples(st.sampled_from("ab"), st.tuples(has_value, has_value), answers, answers),
    min_size=1,
    max_size=7,
)
metrics = st.sampled_from(["score", "precision", "recall", "f1", "exact", "partial"])
targets = st.one_of(
    st.fixed_dictionaries({"field": st.sampled_from(FIELDS), "metric": metrics}),
    st.fixed_dictionaries({"metric": st.sampled_from(["composed", "complete", "f1"])}),
)
lines = st.one_of(
    st.fixed_dictionaries({"min": st.sampled_from([0.1, 0.3, 0.5, 0.7, 0.9, 1.0])}),
    st.fixed_dictionaries(
        {"baseline": st.just("old"), "max_drop": st.sampled_from([0.0, 0.2, 0.5])}
    ),
)
scopes = st.fixed_dictionaries(
    {},
    optional={
        "where": st.just({"vendor": "a"}),
        "each": st.just("vendor"),
        "confidence": st.sampled_from([0.6, 0.9]),
        "min_items": st.just(2),
    },
)


def gold_of(present):
    return {field: GOLD[field] if has else None for field, has in zip(FIELDS, present, strict=True)}


def ledger_of(scorer, dataset, answered):
    ledger = Ledger()
    for item, answer in zip(dataset.items, answered, strict=True):
        said = zip(FIELDS, answer or (), strict=False)
        value = {f: item.gold[f] if kind == "right" else VALUES[f][kind] for f, kind in said}
        output = Output(item.id, value, None if answer else "lost")
        score = scorer.score(Case(item, output))
        ledger.update([Scored(item, output, score, score)])
    return ledger


def damaged(answered):
    for place, answer in enumerate(answered):
        if answer:
            worse = [None] + [
                (*answer[:column], kind, *answer[column + 1 :])
                for column in range(len(FIELDS))
                for kind in ("wrong", "near", "missing")
                if answer[column] == "right"
            ]
            yield from ([*answered[:place], each, *answered[place + 1 :]] for each in worse)


RIGHT = ("right", "right")


@settings(max_examples=150)
@given(items, targets, lines, scopes)
@example(
    [("a", (True, True), RIGHT, RIGHT), ("a", (True, True), ("wrong", "right"), RIGHT)],
    {"field": "amount", "metric": "precision"},
    {"min": 0.9},
    {},
)
def test_damage_never_turns_another_decision_into_ship(items, target, line, scope):
    config = parse_config(RULES + require(**target, **line, **scope), Path("/p/gates.toml"))
    listed = [
        Item(str(n), gold_of(item[1]), meta={"vendor": item[0]}) for n, item in enumerate(items)
    ]
    dataset = Dataset("fields", tuple(listed), "")
    scorer = FieldsScorer(config, dataset, None)
    baselines = {"old": ledger_of(scorer, dataset, [item[3] for item in items])}

    def answer(answered):
        facts = Facts(scorer.rubric, ledger_of(scorer, dataset, answered), baselines=baselines)
        decision = decide(facts, config, "new")
        # Damage can give an n/a metric the value 0, which is no drop from a baseline of 0.
        is_empty = "no drop could fail" in decision.clauses[0].worst.reason
        return None if is_empty else decision.answer

    answered = [item[2] for item in items]
    if answer(answered) not in ("ship", None):
        assert [each for each in damaged(answered) if answer(each) == "ship"] == []
