"""What a scanned page costs to send in each protocol, against half blocks.

python -m benchmarks.sharp_pages [FOLDER]

FOLDER has scans as JPEG files. Without it, the demo's scanned invoices are used. The console runs
in a pty whose cells are 10 by 20 pixels, without OCR, so each page is drawn once, at its top.
"""

import json
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.console_keys import DEMO, quieten
from tests.tui.terminal import Terminal

PAGES = 10
CONFIG = '[dataset]\npath = "gold.jsonl"\n[pipelines.frozen]\noutputs = "outputs.jsonl"\n'


def scans() -> list[Path]:
    if sys.argv[1:]:
        return sorted(Path(sys.argv[1]).resolve().glob("*.jpg"))
    invoices = map(json.loads, (DEMO / "gold.jsonl").read_bytes().splitlines())
    return [DEMO / "pdfs" / f"{each['id']}.pdf" for each in invoices if each["meta"]["scan"]]


def write_project(folder: Path) -> Path:
    files = scans()
    with (folder / "gold.jsonl").open("w") as gold, (folder / "outputs.jsonl").open("w") as outputs:
        for n in range(PAGES + 1):
            line = {"id": f"i{n:02}", "file": str(files[n % len(files)]), "gold": {"total": "1"}}
            print(json.dumps(line), file=gold)
            print(json.dumps({"id": line["id"], "output": {"total": "2"}}), file=outputs)
    (folder / "gates.toml").write_text(CONFIG)
    return folder / "gates.toml"


def measure(config: Path, graphics: str, size: tuple[int, int]) -> tuple[float, float, int]:
    """Medians of bytes and of seconds until the next cell shows, and bytes of a held key."""
    variables = {"PARSEVAL_GRAPHICS": graphics, "PATH": "", "COLORTERM": "truecolor"}
    with Terminal("-m", "parseval_tui", "--config", config, size=size, **variables) as terminal:
        terminal.shows("total")
        terminal.send("\x1b[6;20;10t\x1b[?62;4c\r")
        terminal.shows("· image")
        quieten(terminal, 2)
        sizes, times = [], []
        for n in range(1, PAGES + 1):
            sent, started = len(terminal.received), time.perf_counter()
            terminal.send("j")
            mark = f"i{n:02} ".encode()
            terminal.until(partial(lambda m, at: m in terminal.received[at:], mark, sent))
            times.append(time.perf_counter() - started)
            terminal.shows(f"i{n:02} total", "· image")
            quieten(terminal, 0.6)
            sizes.append(len(terminal.received) - sent)
        sent = len(terminal.received)
        for _ in range(PAGES):
            terminal.send("k")
            time.sleep(0.03)
        terminal.shows("i00 total", "· image")
        quieten(terminal, 1)
        held = len(terminal.received) - sent
        terminal.quit()
    return median(sizes), median(times), held


def main(folder: Path) -> None:
    os.environ["PARSEVAL_STORE"] = str(folder / "store")
    config = write_project(folder)
    for size in ((80, 24), (160, 48)):
        blocks = 0.0
        for graphics in ("none", "kitty", "iterm2", "sixel"):
            each, seconds, held = measure(config, graphics, size)
            blocks = blocks or each
            print(
                f"{size[0]}×{size[1]} {graphics:7} {each:8,.0f} bytes a page, "
                f"{each / blocks:.2f} times half blocks; key {1000 * seconds:.0f} ms; "
                f"{held:,} bytes for a key held over {PAGES} pages"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
