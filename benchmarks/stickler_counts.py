"""Counts a folder of generated invoices with stickler-eval. Run by fields.py, in the peer's venv.

Prints its true positives, and the CPU seconds that comparing alone took.
"""

import json
import time
from pathlib import Path

from stickler import ComparableField, ExactComparator, NumericComparator, StructuredModel


def _text() -> str:
    return ComparableField(comparator=ExactComparator(), threshold=1.0)


def _number() -> float:
    return ComparableField(comparator=NumericComparator(), threshold=1.0)


class Row(StructuredModel):
    match_threshold = 0.5

    sku: str = _text()
    description: str = _text()
    quantity: int = _number()
    price: float = _number()


class Invoice(StructuredModel):
    number: str = _text()
    order: str = _text()
    vendor: str = _text()
    customer: str = _text()
    issued: str = _text()
    due: str = _text()
    currency: str = _text()
    subtotal: float = _number()
    tax: float = _number()
    total: float = _number()
    items: list[Row] = ComparableField()


def main() -> None:
    true_positives, seconds = 0, 0.0
    with Path("gold.jsonl").open() as golds, Path("outputs.jsonl").open() as outputs:
        for gold_line, output_line in zip(golds, outputs, strict=True):
            gold = Invoice(**json.loads(gold_line)["gold"])
            output = Invoice(**json.loads(output_line)["output"])
            start = time.process_time()
            result = gold.compare_with(
                output, include_confusion_matrix=True, add_derived_metrics=False
            )
            seconds += time.process_time() - start
            true_positives += result["confusion_matrix"]["overall"]["tp"]
    print(json.dumps({"tp": true_positives, "seconds": seconds}))


if __name__ == "__main__":
    main()
