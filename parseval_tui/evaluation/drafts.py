"""Which items have gold that `export gold --draft` copied from a pipeline's outputs."""

from parseval_tui.config.schema import Config
from parseval_tui.model import Dataset
from parseval_tui.tasks.table import task_of

DRAFT = "draft"
"""The meta key that marks them."""


def draft_ids(config: Config, dataset: Dataset) -> frozenset[str]:
    if not task_of(dataset).has_records:
        return frozenset()
    marked = [item for item in dataset.items if DRAFT in item.meta]
    labels = {item.id: item.strata(DRAFT) for item in marked}
    # Documents may be drafts too. Whoever breaks scores down by that has a key of their own.
    if ("false",) in labels.values() and _is_stratum(config):
        return frozenset()
    return frozenset(id for id in labels if labels[id] == ("true",))


def _is_stratum(config: Config) -> bool:
    in_clauses = any(DRAFT in (clause.each, *clause.where) for clause in config.gate.require)
    return in_clauses or DRAFT in config.dataset.strata
