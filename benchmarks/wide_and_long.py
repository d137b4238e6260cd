"""`report`, `compare` and `verdict` on very many fields or rows, against a cold `gate`.

    python -m benchmarks.wide_and_long [FOLDER]

Each is the whole process, best of three, with no store. A tenth of the values are wrong. With a
folder, the projects are left there.
"""

import json
import random
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.processes import PARSEVAL, best_of, compile_package

CONFIG = """
[dataset]
path = "gold.jsonl"
[pipelines.old]
outputs = "old.jsonl"
[pipelines.new]
outputs = "new.jsonl"
[gate]
pipeline = "new"
[[gate.require]]
min = 0
"""
GATE = (*PARSEVAL, "gate")
COMPARE = (*PARSEVAL, "compare", "old", "new")


def write(folder: Path, records: Mapping[str, list[object]], rules: str = "") -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "gates.toml").write_text(CONFIG + rules)
    for name, each in records.items():
        key = "gold" if name == "gold" else "output"
        lines = (json.dumps({"id": f"i{n}", key: record}) for n, record in enumerate(each))
        (folder / f"{name}.jsonl").write_text("\n".join(lines))
    return folder


def spoilt(record: Mapping[str, str], rng: random.Random) -> dict[str, str]:
    return {key: value if rng.random() < 0.9 else "other" for key, value in record.items()}


def wide(folder: Path, fields: int) -> Path:
    rng = random.Random(0)
    gold = [{f"field{n}": f"value {n} {item}" for n in range(fields)} for item in range(50)]
    outputs = {name: [spoilt(record, rng) for record in gold] for name in ("old", "new")}
    return write(folder / f"wide{fields}", {"gold": gold, **outputs})


def long(folder: Path, rows: int) -> Path:
    rng = random.Random(0)
    values = [{"name": f"part {n}", "price": f"{n}.50", "unit": "box"} for n in range(rows)]
    gold = [{"sku": f"s{n}", **row} for n, row in enumerate(values)]
    output = [{"sku": f"s{n}", **spoilt(row, rng)} for n, row in enumerate(values)]
    records = {"gold": [{"rows": gold}], "old": [{"rows": gold}], "new": [{"rows": output}]}
    return write(folder / "long", records, '[fields.rows]\nkey = ["sku"]\n')


def main(folder: Path) -> None:
    compile_package()
    project = wide(folder, 2000)
    gate = best_of(3, GATE, project)
    report, compare = best_of(3, (*PARSEVAL, "report"), project), best_of(3, COMPARE, project)
    print(f"2,000 fields: gate    {gate}")
    print(f"              report  {report}  {report.cpu / gate.cpu:.1f}×")
    print(f"              compare {compare}  {compare.cpu / gate.cpu / 2:.1f}× a pipeline")
    print(f"5,000 fields: compare {best_of(1, COMPARE, wide(folder, 5000))}")
    project = long(folder, 20_000)
    gate = best_of(3, GATE, project)
    print(f"20,000 rows:  gate    {gate}")
    for what in (("rows", "reject"), ("rows.price", "reject", "--part", "s19000")):
        verdict = best_of(3, (*PARSEVAL, "verdict", "i0", *what), project)
        print(f"              verdict {verdict}  {verdict.cpu / gate.cpu:.1f}× {what[0]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).absolute())
