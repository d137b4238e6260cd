"""Drops old outputs. Verdicts, labels, the judge's replies and the record of runs all stay."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from parseval_tui.store.store import Store

_IN = "IN (SELECT value FROM json_each(?))"
# A pipeline's latest run of all items, and any since, say what its outputs are now.
_OLD_RUNS = """
    SELECT id FROM runs AS old WHERE updated < ? AND state NOT IN ('running', 'pruned') AND id < (
        SELECT max(id) FROM runs JOIN scopes ON run = id WHERE pipeline = old.pipeline
        AND state IN ('finished', 'frozen') AND selection = 'null'
    )"""
# The latest of each kind is what the next `gate` says the changes since.
_OLD_EVALUATIONS = """
    SELECT id FROM evaluations WHERE json_extract(entry, '$.time') < ?
    AND json_extract(entry, '$.frozen') != ''
    AND id NOT IN (SELECT max(id) FROM evaluations GROUP BY pipeline, machine)"""
# Whole recipes, so that no item falls back on an earlier result. Deleting the newest row would let
# its number be given out again, and `--fresh` goes by those numbers.
_OLD_RECIPES = f"""
    SELECT recipe FROM results JOIN links ON results.seq = result GROUP BY recipe
    HAVING min(stage = 'parse' AND run {_IN}) AND max(results.time) < ? AND recipe NOT {_IN}
    AND recipe != (SELECT recipe FROM results ORDER BY seq DESC LIMIT 1)"""
_OLD_COPIES = f"""
    SELECT digest, length(lines) FROM frozen
    WHERE digest NOT IN (SELECT frozen FROM runs WHERE id NOT {_IN})
    AND digest NOT IN (
        SELECT json_extract(entry, '$.frozen') FROM evaluations WHERE id NOT {_IN}
    )"""


@dataclass(frozen=True, slots=True)
class OldOutputs:
    runs: tuple[int, ...]
    recipes: tuple[str, ...]
    results: int
    cost_usd: float
    """What those results are known to have cost."""
    copies: tuple[str, ...]
    """Of whole sets of outputs, kept for the trend."""
    size: int


def old_outputs(store: Store, before: float, current: Collection[str]) -> OldOutputs:
    """Those made before a time. `current` are the recipes that the pipelines have now."""
    with store.snapshot():
        runs = json.dumps([id for (id,) in store.rows(_OLD_RUNS, (before,))])
        evaluations = json.dumps([id for (id,) in store.rows(_OLD_EVALUATIONS, (before,))])
        found = store.rows(_OLD_RECIPES, (runs, before, json.dumps(list(current))))
        recipes = [recipe for (recipe,) in found]
        copies = dict(store.rows(_OLD_COPIES, (runs, evaluations)))
        sums = store.rows(
            "SELECT count(*), total(cost_usd), total(length(text) + length(raw)) "
            f"FROM results WHERE recipe {_IN}",
            (json.dumps(recipes),),
        )
        emptied = store.rows(
            f"SELECT id FROM runs WHERE frozen {_IN} UNION SELECT run FROM links "
            f"JOIN results ON results.seq = result WHERE recipe {_IN}",
            (json.dumps(list(copies)), json.dumps(recipes)),
        )
    results, cost, size = sums[0] if sums else (0, 0.0, 0)
    ids = tuple(id for (id,) in emptied)
    return OldOutputs(
        ids, tuple(recipes), results, cost, tuple(copies), int(size) + sum(copies.values())
    )


def drop_old_outputs(store: Store, before: float, current: Collection[str]) -> OldOutputs:
    """All or nothing. What is old is worked out again, as a run may have begun meanwhile."""
    with store.writing() as connection:
        old = old_outputs(store, before, current)
        runs, recipes, copies = (
            (json.dumps(each),) for each in (old.runs, old.recipes, old.copies)
        )
        connection.execute(f"DELETE FROM links WHERE run {_IN}", runs)
        connection.execute(f"DELETE FROM results WHERE recipe {_IN}", recipes)
        connection.execute(f"DELETE FROM frozen WHERE digest {_IN}", copies)
        connection.execute(f"UPDATE runs SET state = 'pruned', frozen = '' WHERE id {_IN}", runs)
        connection.execute(
            "UPDATE evaluations SET entry = json_set(entry, '$.frozen', '') "
            f"WHERE json_extract(entry, '$.frozen') {_IN}",
            copies,
        )
    store.rows("VACUUM")
    return old
