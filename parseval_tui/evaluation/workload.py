"""An evaluation's review workload: the threshold chosen on dev, and reported on held-out."""

from typing import TYPE_CHECKING

from parseval_tui.evaluation.splits import DEV, HELD_OUT, KEY, spellings_of, split_name, within
from parseval_tui.review.verdicts.effort import correction_seconds
from parseval_tui.scoreboard.ledger import Where
from parseval_tui.scoreboard.workload import Threshold, Workload, choose_threshold, load

if TYPE_CHECKING:
    from parseval_tui.evaluation.evaluation import Evaluation


def workload_of(evaluation: "Evaluation") -> Workload:
    config, ledger = evaluation.workspace.config, evaluation.ledger
    threshold = accept_threshold(evaluation, False)
    where = _side(evaluation, HELD_OUT) if threshold.chosen_on != "all" else ()
    seconds = correction_seconds(evaluation)
    strata = [
        load(key, label, items.entries.values(), threshold.value, seconds)
        for key in config.dataset.strata
        for (label,), items in ledger.groups([key], where).items()
    ]
    strata.sort(key=lambda s: (-(s.operating.auto_error or 0), -(s.correction_share or 0), s.value))
    whole = load("", "", ledger.within(where).entries.values(), threshold.value, seconds)
    reported_on = HELD_OUT if where else "all"
    return Workload(threshold, config.review.max_error, reported_on, whole, tuple(strata))


def accept_threshold(evaluation: "Evaluation", machine: bool, *, gating: bool = False) -> Threshold:
    workspace = evaluation.workspace
    review = workspace.config.review
    if review.threshold is not None:
        return Threshold(review.threshold, "gates.toml")
    dev = _side(evaluation, DEV) if _side(evaluation, HELD_OUT) else ()
    if gating and split_name(workspace.split or "") != HELD_OUT:
        dev = ()  # the gated items would be among those that it was chosen on
    entries = evaluation.ledger.within(dev).entries.values()
    return Threshold(choose_threshold(entries, review.max_error, machine), DEV if dev else "all")


def _side(evaluation: "Evaluation", name: str) -> Where:
    return within(spellings_of(name, (label for (label,) in evaluation.ledger.groups([KEY]))))
