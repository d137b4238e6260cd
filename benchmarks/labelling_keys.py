"""How soon the next cell follows a label, against a cursor move on the same screen.

python -m benchmarks.labelling_keys [DOCUMENTS]

Each document is a link to one of the demo's invoices. The two pipelines differ on a tenth of the
totals and customers. Times are taken as in `console_keys`.
"""

import json
import math
import os
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

from benchmarks.console_keys import DEMO, quieten
from benchmarks.processes import compile_package
from tests.projects import cli, write_lines
from tests.tui.terminal import Terminal

_LABELS = 20
_READING_S = 0.5
"""Between two keys: no person checks a value against its page in less."""


def write_project(folder: Path, documents: int) -> Path:
    invoices = [json.loads(line) for line in (DEMO / "gold.jsonl").read_bytes().splitlines()]
    with_text = cycle(invoice for invoice in invoices if not invoice["meta"]["scan"])
    old, new = [], []
    (folder / "pdfs").mkdir()
    for n, invoice in zip(range(documents), with_text, strict=False):
        id, gold = f"i{n:06}", invoice["gold"]
        (folder / "pdfs" / f"{id}.pdf").symlink_to(DEMO / "pdfs" / f"{invoice['id']}.pdf")
        record = {name: gold[name] for name in ("invoice_number", "customer", "total")}
        wrong = {0: {"total": gold["subtotal"]}, 1: {"customer": gold["supplier"]["name"]}}
        old.append({"id": id, "output": record | wrong.get(n % 10, {})})
        new.append({"id": id, "output": record})
    write_lines(folder / "old.jsonl", old)
    write_lines(folder / "new.jsonl", new)
    assert cli("init", folder, "--config", folder).code == 0
    return folder / "gates.toml"


def timed(terminal: Terminal, key: str, shown: Callable[[], str]) -> float:
    """Seconds until what `shown` reads has changed."""
    quieten(terminal, _READING_S)
    before, started = shown(), time.perf_counter()
    terminal.send(key)
    terminal.until(lambda: shown() != before)
    return time.perf_counter() - started


def main(folder: Path, documents: int) -> None:
    compile_package()
    os.environ["PARSEVAL_STORE"] = str(folder / "store")
    with Terminal("-m", "parseval_tui", "--config", write_project(folder, documents)) as terminal:
        terminal.shows("Press L")
        terminal.send("L")
        terminal.shows("page ")
        quieten(terminal, 3)
        moves, labels = [], []
        for _ in range(_LABELS):
            # The third line names the document and the field.
            moves += [timed(terminal, key, lambda: terminal.line(2)) for key in "kj"]
            labels.append(timed(terminal, "1", lambda: terminal.line(2)))
        terminal.quit()
    for name, share in ("median", 0.5), ("p95", 0.95):
        move, label = (sorted(t)[math.ceil(share * len(t)) - 1] for t in (moves, labels))
        times = f"cursor {1000 * move:3.0f} ms, label {1000 * label:3.0f} ms"
        print(f"{name:7} {times}: {label / move:.2f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 5000)
