"""What holds of any records, however odd their shapes."""

import itertools
import random
from contextlib import suppress

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from parseval_tui.errors import ParsevalError
from parseval_tui.tasks.fields.types import texts
from parseval_tui.tasks.tally import ITEM
from tests.tasks.fields.scored import ABSTAIN, FAILED, OPEN, Scored, one

SINGLES = [None, "", "a", "A", "a b", "N/A", "1,234", "1234", "03/04/2024", "€5", 0, 5, 1.5, True]
NAMES = ["a", "b", "c", "", "a.b"]
RULES = [
    'order = "set"',
    'match = "partial"',
    'order = "set"\nmatch = "partial"',
    'tier = "noise"',
    'type = "money"',
    'type = "number"\ntolerance = 1',
    'type = "date"',
    'type = "list"\norder = "set"',
    'type = "rows"\nkey = "a"',
    'null_values = ["N/A", "0"]',
    "null_values = []",
    "ignore_case = true\nignore_punctuation = true",
    'aliases = [["1,234", "5"]]',
]


def odd_value(rng, depth, markers):
    roll = rng.random()
    if depth == 0 or roll < 0.4:
        return rng.choice(SINGLES + markers)
    if roll < 0.55:
        return odd_record(rng, depth - 1, markers)
    make = odd_record if roll < 0.85 else odd_value
    return [make(rng, depth - 1, markers) for _ in range(rng.randrange(4))]


def odd_record(rng, depth, markers):
    names = rng.sample(NAMES if rng.random() < 0.2 else NAMES[:3], rng.randrange(1, 4))
    return {name: odd_value(rng, depth, markers) for name in names}


def spoiled(rng, value):
    if rng.random() < 0.15:
        return odd_value(rng, 2, [OPEN, ABSTAIN])
    if isinstance(value, list):
        return [spoiled(rng, entry) for entry in value + value[: rng.randrange(2)]]
    if isinstance(value, dict):
        return {name: spoiled(rng, entry) for name, entry in value.items()}
    return value


def odd_projects(count):
    """Golds of mixed shapes under random rules. Those that contradict each other are refused."""
    for seed in range(count):
        rng = random.Random(seed)
        golds = [odd_record(rng, 3, [OPEN]) for _ in range(rng.randrange(1, 4))]
        names = rng.sample(["a", "b", "c", "a.a", "a.b", "b.a", "b.b.a"], rng.randrange(4))
        rules = {
            "toml": "".join(f'[fields."{name}"]\n{rng.choice(RULES)}\n' for name in names),
            "dataset": 'absent = "null"\n' + rng.choice(["", 'null_values = ["N/A"]']),
        }
        with suppress(ParsevalError):
            yield rng, golds, rules, Scored(*zip(golds, golds, strict=True), **rules)


def test_gold_against_itself_is_perfect():
    projects = list(odd_projects(600))
    assert len(projects) > 300
    for _, golds, rules, scored in projects:
        assert scored.headline["complete"] == 1, (golds, rules)
        assert scored.headline["composed"] in (pytest.approx(1), None), (golds, rules)
        assert not any(counts.fp or counts.fn for counts in scored.totals().values()), golds


def spoiled_projects(count):
    for rng, golds, rules, _ in odd_projects(count):
        outputs = [{name: spoiled(rng, value) for name, value in gold.items()} for gold in golds]
        with suppress(ParsevalError):
            pairs = [*zip(golds, outputs, strict=True), (golds[0], FAILED)]
            yield Scored(*pairs, **rules)


def test_every_wrong_cell_has_a_reason():
    wrong = [
        cell
        for scored in spoiled_projects(300)
        for item in range(len(scored.cases))
        for cell in scored.cells(item)
        if cell.verdict in ("wrong", "ambiguous")
    ]
    assert len(wrong) > 1000
    assert [cell for cell in wrong if not cell.reason] == []


def test_accepting_every_cell_is_perfect_and_rejecting_every_cell_earns_nothing():
    for scored in spoiled_projects(200):
        cells = scored.cells()
        for action in ("accept", "reject"):
            scored.under({(cell.field, "", cell.content): action for cell in cells})
            tallies = [t.counts for t in scored.scores[0].shown if t.field != ITEM]
            lost = [c.fp + c.fn if action == "accept" else c.tp + c.exact for c in tallies]
            assert not any(lost), (action, scored.cases[0])


small = st.sampled_from([None, "a", "b", "c", 1, 2])
rows = st.lists(st.fixed_dictionaries(dict.fromkeys("pqrs", small)), max_size=4)
nested_rows = st.lists(
    st.fixed_dictionaries(
        {"p": small, "q": small | st.just(OPEN), "tags": st.lists(small, max_size=2), "sub": rows}
    ),
    max_size=4,
)


def shuffled(rng, table):
    table = [row | {"sub": rng.sample(row["sub"], len(row["sub"]))} for row in table]
    return rng.sample(table, len(table))


@given(nested_rows, nested_rows, st.randoms(use_true_random=False))
def test_the_order_of_rows_changes_nothing(gold, output, rng):
    again = one(shuffled(rng, gold), shuffled(rng, output))
    assert again.totals() == one(gold, output).totals()


def test_the_order_of_items_changes_nothing():
    for rng, golds, rules, _ in odd_projects(150):
        pairs = [(gold, {name: spoiled(rng, v) for name, v in gold.items()}) for gold in golds]
        with suppress(ParsevalError):
            assert Scored(*pairs, **rules).totals() == Scored(*pairs[::-1], **rules).totals()


words = st.lists(st.sampled_from(["red", "oak", "desk", "lamp"]), min_size=1, max_size=3)
phrases = words.map(" ".join)
records = st.fixed_dictionaries(
    {"a": phrases, "b": st.none() | phrases, "c": st.lists(phrases, max_size=2)}
)


@given(st.lists(st.tuples(records, records), max_size=3), records, records, phrases, st.booleans())
def test_a_wrong_value_in_place_of_a_right_one_raises_no_score(others, gold, out, wrong, partial):
    if wrong == gold["a"]:
        reject()
    toml = '[fields.a]\nmatch = "partial"' * partial
    before = Scored(*others, (gold, out | {"a": gold["a"]}), toml=toml)
    after = Scored(*others, (gold, out | {"a": wrong}), toml=toml)
    assert after.headline["composed"] < before.headline["composed"]
    assert after.headline["complete"] <= before.headline["complete"]
    for metric in ("precision", "recall", "f1", "exact", "partial"):
        assert after.metrics("a")[metric] < before.metrics("a")[metric]


def best_total(golds, outputs, weight):
    padded = [*outputs, *[None] * (len(golds) - len(outputs))]
    return max(
        sum(weight(gold, out) for gold, out in zip(golds, order, strict=False) if out is not None)
        for order in itertools.permutations(padded)
    )


def equal_cells(gold, output):
    filled = [name for name in gold if gold[name] is not None or output[name] is not None]
    equal = sum(gold[name] == output[name] for name in filled)
    return equal if 2 * equal >= len(filled) else 0


def test_rows_pair_as_brute_force_does():
    rng = random.Random(0)

    def table(columns):
        values = [None, "a", "b", "c"][: rng.randrange(3, 5)]
        return [{name: rng.choice(values) for name in columns} for _ in range(rng.randrange(1, 5))]

    for _ in range(500):
        columns = "pqrst"[: rng.randrange(1, 6)]
        gold, output = table(columns), table(columns)
        scored = one(gold, output)
        found = sum(scored.counts(f"x.{name}")[0] for name in columns)
        assert found == best_total(gold, output, equal_cells), (gold, output)


@given(st.lists(phrases, min_size=1, max_size=4), st.lists(phrases, max_size=4))
def test_sets_pair_as_brute_force_does(gold, output):
    partial = best_total(gold, output, lambda g, o: 1 if g == o else texts.similarity(g, o, 0.5))
    found = one(gold, output, 'order = "set"\nmatch = "partial"').counts("x")[0]
    assert found == pytest.approx(partial)
    assert one(gold, output, 'order = "set"').counts("x")[0] == best_total(gold, output, str.__eq__)


amounts = st.sampled_from([1, 2, 3, 4, "2", "€2", "$2", "3,00", "n/a"])


@given(st.lists(amounts, min_size=1, max_size=4), st.lists(amounts, max_size=4), st.booleans())
def test_sets_of_amounts_pair_as_brute_force_does(gold, output, tolerant):
    rule = 'entries = "money"' + "\ntolerance = 1" * tolerant
    equal = {(g, o): one(g, o, rule).counts("x")[0] for g in set(gold) for o in set(output)}
    found = one(gold, output, f'{rule}\norder = "set"').counts("x")[0]
    assert found == best_total(gold, output, lambda g, o: equal[g, o])
