"""A parser that takes 3 s to load and 50 ms a page, on 200 pages: a function against a command.

    python -m benchmarks.slow_parser

The baseline is a bare loop: as many processes, each of which imports the parser and takes its
share of the pages. The command is timed on 10 pages and scaled, as all would take five minutes.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.processes import PARSEVAL, best_of, compile_package
from parseval_tui.machine import cores
from tests.runner.projects import Bench

PAGES, FEWER = 200, 10
PARSER = """\
import sys, time
time.sleep(3)

def parse(file, page=None):
    time.sleep(0.05)
    return f"Page {page}"

if __name__ == "__main__":
    print(parse(*sys.argv[1:]))
"""
BARE = f"""\
import subprocess, sys
loop = "import slow; [slow.parse('pdfs/d.pdf', page) for page in range(%d, {PAGES}, {cores()})]"
workers = [subprocess.Popen([sys.executable, "-c", loop % first]) for first in range({cores()})]
sys.exit(max(worker.wait() for worker in workers))
"""


def main() -> None:
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(Path(name))
        bench.write("slow.py", PARSER)
        pipelines = {
            "function": {"python": "slow.py:parse"},
            "command": {"command": ["{python}", "slow.py", "{file}", "{page}"]},
        }
        bench.pages(PAGES, pipelines=pipelines)
        bare = best_of(3, [sys.executable, "-c", BARE], bench.folder).wall
        function = best_of(3, [*PARSEVAL, "run", "function"], bench.folder).wall
        outputs = bench.collect("function").by_id
        assert all(outputs[f"d:{n}"].value == f"Page {n}" for n in range(1, PAGES + 1))
        command = best_of(
            1, [*PARSEVAL, "run", "command", "--limit", str(FEWER)], bench.folder
        ).wall
    scaled = command * PAGES / FEWER
    print(f"bare loop, {cores()} workers  {bare:6.1f} s")
    print(f"python pipeline       {function:6.1f} s  {function / bare:.2f}×")
    print(f"command               {scaled:6.0f} s  {scaled / bare:.0f}×, scaled from {FEWER} pages")


if __name__ == "__main__":
    main()
