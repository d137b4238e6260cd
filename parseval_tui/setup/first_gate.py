"""The [gate] that `init` writes: strict, and proof against a dataset that shrinks."""

from collections.abc import Mapping
from contextlib import suppress

from parseval_tui.config.schema import Clause, FieldRule, GateSettings
from parseval_tui.errors import ParsevalError
from parseval_tui.model import Dataset, DoubtCode, Output
from parseval_tui.tasks.fields.values import Absence
from parseval_tui.tasks.table import task_of
from parseval_tui.wording import plural

FIRST_THRESHOLD = 0.9
_MOST_FAILED = 0.1
_MOST_PAGES = 500

WAIVERS: Mapping[DoubtCode, str] = {
    "lenient-rules": (
        "This gold is scored by its benchmark's rules, which let invented text and lost signs pass."
    ),
    "no-text-layer": "Some pages have no text layer, so fidelity says nothing about them.",
}
"""Why `init` waives each of the doubts that its own guesses can raise."""


def first_gate(pipeline: str, dataset: Dataset, outputs: Mapping[str, Output]) -> GateSettings:
    """`outputs` are those that the pipeline has so far."""
    if task_of(dataset).is_judged:
        # Which pages have a text layer is not known before a run, so the size has its own clause.
        clauses = Clause(metric="fidelity", min=FIRST_THRESHOLD), size_clause(dataset)
        # Where most are scans, a SHIP on the rest would mean too little to be waived unasked.
        allow: tuple[DoubtCode, ...] = ("no-text-layer",) if 0 < _scans(dataset) <= 0.5 else ()
        return GateSettings(pipeline=pipeline, require=clauses, strict=True, allow=allow)
    # `min_items` counts neither failed items nor empty gold.
    has_value = Absence(FieldRule()).settled
    with_gold = {item.id for item in dataset.items if has_value(item.gold)}
    answered = {id for id, one in outputs.items() if one.error is None and not one.abstained}
    counted = (with_gold & answered) or with_gold or dataset.items
    return GateSettings(
        pipeline=pipeline,
        require=(Clause(min=FIRST_THRESHOLD, min_items=most_of(len(counted))),),
        strict=True,
        allow=("lenient-rules",) if dataset.annotated else (),
    )


def size_clause(dataset: Dataset) -> Clause:
    """It counts every item, with or without gold."""
    return Clause(metric="failed_share", max=_MOST_FAILED, min_items=most_of(len(dataset.items)))


def gate_notes(gate: GateSettings) -> list[str]:
    metric = "fidelity to the PDFs' own text" if gate.require[1:] else "the headline score"
    items = plural(gate.require[-1].min_items or 0, "item")
    return [
        f"Gate: {gate.pipeline} must reach {FIRST_THRESHOLD} on {metric}, over at least {items}. "
        "Set your own threshold.",
        *(f"Allowed doubt {code}: {WAIVERS[code]}" for code in gate.allow),
    ]


def _scans(dataset: Dataset) -> float:
    """The share of some pages that have no text layer."""
    from parseval_tui.pages.layer import text_layer

    items, with_text = dataset.items[:: len(dataset.items) // _MOST_PAGES + 1], 0
    for item in items:
        with suppress(ParsevalError):
            with_text += bool(item.file and text_layer(item.file, item.page or 1)[1])
    return 1 - with_text / len(items)


def most_of(items: int) -> int:
    """Nine in ten, so that a few failed items do not leave the gate undecided."""
    return max(items * 9 // 10, 1)
