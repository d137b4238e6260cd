"""Lines up the entries of two lists, as a sequence or as a set."""

from collections.abc import Callable
from itertools import zip_longest

from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.limits import are_too_many, check_loop, check_pairs
from parseval_tui.tasks.fields.pairing import Matcher, by_content, pair_in_turn, solve

Aligned = list[tuple[Json, Json]]
"""Gold and output entries side by side, with None where one side has nothing."""


def align(matcher: Matcher, field: Field, golds: list[Json], outputs: list[Json]) -> Aligned:
    if field.rule.order == "sequence":
        return list(zip_longest(golds, outputs))
    comparer = field.comparer(matcher.locale)
    golds = [entry for entry in golds if not comparer.absent(entry)]
    outputs = [entry for entry in outputs if not comparer.absent(entry)]
    partners = _pair_set(matcher, field, golds, outputs)
    absorb_unresolved(partners, [not comparer.settled(entry) for entry in golds], outputs)
    by_gold = {gold: outputs[output] for output, gold in partners.items()}
    invented = [(None, entry) for place, entry in enumerate(outputs) if place not in partners]
    return [(entry, by_gold.get(place)) for place, entry in enumerate(golds)] + invented


def absorb_unresolved(
    partners: dict[int, int],
    unresolved: list[bool],
    outputs: list[Json],
    is_free: Callable[[int], bool] = lambda _: True,
) -> None:
    """Each unresolved gold entry or row excuses one output that nothing else accounts for."""
    if any(unresolved):
        spare = [o for o in range(len(outputs)) if o not in partners and is_free(o)]
        places = [place for place, is_open in enumerate(unresolved) if is_open]
        partners.update(zip(by_content(outputs, spare), places, strict=False))


def _pair_set(
    matcher: Matcher, field: Field, golds: list[Json], outputs: list[Json]
) -> dict[int, int]:
    equal = matcher.equal_positions(field, golds, outputs)
    if are_too_many(sum(map(len, equal))):
        check_loop(field.name, len(golds), len(outputs))
        candidates: list[dict[int, float]] = [{} for _ in outputs]
        partners = pair_in_turn(equal)
    else:
        candidates = [dict.fromkeys(positions, 1.0) for positions in equal]
        partners = solve(candidates, golds, outputs)
    if len(partners) == min(len(golds), len(outputs)):
        return partners
    # With exact matching only equal entries earn a tp, so their pairs stand. So they do
    # where there are too many to weigh again.
    if field.rule.match == "partial" and not are_too_many(len(golds) * len(outputs)):
        partners = {}
    comparer, taken = field.comparer(matcher.locale), set(partners.values())
    texts = [n for n, gold in enumerate(golds) if n not in taken and comparer.has_similar(gold)]
    near = len(texts) * (len(outputs) - len(partners))
    if are_too_many(near):
        check_loop(field.name, len(golds), len(outputs))
    check_pairs(field.name, near)
    for place, (output, options) in enumerate(zip(outputs, candidates, strict=True)):
        for gold in taken.intersection(options):
            del options[gold]
        if place in partners:
            options.clear()
        elif field.own or type(output) not in (list, dict):
            for gold in texts:
                if gold not in options and (similar := comparer.similarity(golds[gold], output)):
                    options[gold] = similar
    return partners | solve(candidates, golds, outputs)
