"""An evaluation's review workload: the threshold chosen on dev, and reported on held-out."""

from collections.abc import Mapping

from parseval_tui.evaluation.splits import DEV, HELD_OUT, KEY, spellings_of, split_name, within
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.scoreboard.ledger import Ledger, Where
from parseval_tui.scoreboard.workload import Threshold, Workload, choose_threshold, load


def workload_of(workspace: Workspace, ledger: Ledger, seconds: Mapping[str, float]) -> Workload:
    """`seconds` are those spent on each item that needed correcting."""
    config = workspace.config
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
    return Workload(threshold, config.review.max_error, reported_on, whole, tuple(strata))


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
