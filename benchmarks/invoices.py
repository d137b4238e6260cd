"""Generated invoices: 10 values and unordered rows of 4 columns, a tenth of the values wrong."""

import json
import random
from pathlib import Path
from typing import Any

Record = dict[str, Any]

CONFIG = """\
[dataset]
path = "gold.jsonl"
[pipelines.candidate]
outputs = "outputs.jsonl"
[[gate.require]]
min = 0.5
"""

_NAMES = ("Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine")
_GOODS = ("bolt", "cable", "clamp", "filter", "hinge", "hose", "pump", "relay", "seal", "valve")


def invoice_pair(rng: random.Random, rows: int) -> tuple[Record, Record]:
    """A gold invoice, and an output with its rows shuffled."""
    gold, output = _with_mistakes(rng, _head(rng), _head(rng))
    lines = [_with_mistakes(rng, _row(rng), _row(rng)) for _ in range(rows)]
    gold["items"] = [row for row, _ in lines]
    output["items"] = [row for _, row in rng.sample(lines, rows)]
    return gold, output


def write_project(folder: Path, invoices: int, rows: int = 8) -> None:
    rng = random.Random(0)
    folder.mkdir(parents=True)
    (folder / "gates.toml").write_text(CONFIG)
    with (folder / "gold.jsonl").open("w") as golds, (folder / "outputs.jsonl").open("w") as outs:
        for number in range(invoices):
            gold, output = invoice_pair(rng, rows)
            print(json.dumps({"id": f"i{number}", "gold": gold}), file=golds)
            print(json.dumps({"id": f"i{number}", "output": output}), file=outs)


def _with_mistakes(rng: random.Random, gold: Record, other: Record) -> tuple[Record, Record]:
    return gold, {name: (other if rng.random() < 0.1 else gold)[name] for name in gold}


def _head(rng: random.Random) -> Record:
    return {
        "number": f"INV-{rng.randrange(10**7):07}",
        "order": f"PO-{rng.randrange(10**6):06}",
        "vendor": f"{' '.join(rng.sample(_NAMES, 2))} Ltd",
        "customer": f"{' '.join(rng.sample(_NAMES, 2))} Inc",
        "issued": _day(rng),
        "due": _day(rng),
        "currency": rng.choice(("EUR", "GBP", "JPY", "USD")),
        "subtotal": _amount(rng),
        "tax": _amount(rng),
        "total": _amount(rng),
    }


def _row(rng: random.Random) -> Record:
    return {
        "sku": f"SKU-{rng.randrange(10**5):05}",
        "description": f"{rng.choice(_NAMES)} {rng.choice(_GOODS)} {rng.randrange(1, 99)} mm",
        "quantity": rng.randrange(1, 21),
        "price": _amount(rng),
    }


def _day(rng: random.Random) -> str:
    return f"2024-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"


def _amount(rng: random.Random) -> float:
    return rng.randrange(100, 500_000) / 100
