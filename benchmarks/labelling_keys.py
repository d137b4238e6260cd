"""How soon the next cell follows a label, against a cursor move on the same screen.

python -m benchmarks.labelling_keys [DOCUMENTS]

Each document is a link to one of the demo's invoices. The two pipelines differ on a tenth of the
totals and customers. Times are taken as in `console_keys`.
"""

import json
import os
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import median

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


def timed(terminal: Terminal, key: str) -> tuple[float, float]:
    """Seconds until the next cell is named, and until its page is marked too."""

    def marked() -> list[str]:
        return [line for line in map(terminal.line, range(11, 22)) if line[0].isdecimal()]

    quieten(terminal, _READING_S)
    heading, page, started = terminal.line(2), marked(), time.perf_counter()
    terminal.send(key)
    terminal.until(lambda: terminal.line(2) != heading)
    named = time.perf_counter() - started
    terminal.until(lambda: marked() not in (page, []))
    return named, time.perf_counter() - started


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
            moves += [timed(terminal, key) for key in "kj"]
            labels.append(timed(terminal, "1"))
        terminal.quit()
    for at, name in enumerate(("the cell", "with its page")):
        move, label = (1000 * median(each[at] for each in times) for times in (moves, labels))
        print(f"{name:14} cursor {move:3.0f} ms, label {label:3.0f} ms: {label / move:.2f} times")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 5000)
