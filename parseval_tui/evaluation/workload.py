"""An evaluation's review workload: the threshold chosen on dev, and reported on held-out."""

from collections.abc import Iterator, Mapping

from parseval_tui.evaluation.splits import DEV, HELD_OUT, KEY, spellings_of, split_name, within
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.scoreboard.ledger import Ledger, Where
from parseval_tui.scoreboard.workload import (
    Load,
    Threshold,
    Workload,
    choose_threshold,
    field_alone,
    load,
)


def workload_of(workspace: Workspace, ledger: Ledger, seconds: Mapping[str, float]) -> Workload:
    """`seconds` are those spent on each item that needed correcting."""
    config = workspace.config
    if workspace.dataset.has_unlabelled:
        ledger = _wholly_labelled(ledger)
    threshold = accept_threshold(workspace, ledger, False)
    where = _side(ledger, HELD_OUT) if threshold.chosen_on != "all" else ()
    strata = [
        load(key, label, items.entries.values(), threshold.value, seconds)
        for key in config.dataset.strata
        for (label,), items in ledger.groups([key], where).items()
    ]
    strata.sort(key=lambda s: (-(s.operating.auto_error or 0), -(s.correction_share or 0), s.value))
    whole = load("", "", ledger.within(where).entries.values(), threshold.value, seconds)
    reported_on = HELD_OUT if where else "all"
    fields = sorted(
        _field_loads(workspace, ledger, threshold, where),
        key=lambda each: (-(each.operating.review_share or 0), each.value),
    )
    max_error = config.review.max_error
    return Workload(threshold, max_error, reported_on, whole, tuple(strata), tuple(fields))


def _wholly_labelled(ledger: Ledger) -> Ledger:
    """An item that may be complete must not be shown as one that needs correcting."""
    known, entries = Ledger(), ledger.whole.entries.values()
    known.update([e for e in entries if not any(cell.counts.unlabelled for cell in e.tallies())])
    return known


def _field_loads(
    workspace: Workspace, ledger: Ledger, threshold: Threshold, where: Where
) -> Iterator[Load]:
    """Each threshold is chosen on the items that the whole item's was chosen on."""
    review = workspace.config.review
    reported = ledger.within(where).entries.values()
    chosen_on = ledger.within(_side(ledger, DEV) if threshold.chosen_on == DEV else ()).entries
    named = {name for entry in reported for name in entry.output.confidences}
    for name, spec in workspace.scorer.rubric.fields.items():
        if spec.weight and not spec.table and any(f"{n}.".startswith(f"{name}.") for n in named):
            value = review.threshold
            if value is None:
                value = choose_threshold(field_alone(chosen_on.values(), name), review.max_error)
            yield load("field", name, field_alone(reported, name), value, {})


def accept_threshold(
    workspace: Workspace, ledger: Ledger, machine: bool, *, gating: bool = False
) -> Threshold:
    review = workspace.config.review
    if review.threshold is not None:
        return Threshold(review.threshold, "gates.toml")
    dev = _side(ledger, DEV) if _side(ledger, HELD_OUT) else ()
    if gating and split_name(workspace.split or "") != HELD_OUT:
        dev = ()  # the gated items would be among those that it was chosen on
    entries = ledger.within(dev).entries.values()
    return Threshold(choose_threshold(entries, review.max_error, machine), DEV if dev else "all")


def _side(ledger: Ledger, name: str) -> Where:
    return within(spellings_of(name, (label for (label,) in ledger.groups([KEY]))))
