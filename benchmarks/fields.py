"""`gate` on generated invoices, beside bare JSON parsing and beside stickler-eval.

    python -m venv /tmp/stickler && /tmp/stickler/bin/pip install "stickler-eval==1.0.*"
    python benchmarks/fields.py --peer /tmp/stickler/bin/python --large

The peer takes some minutes; without --peer it is left out. --large adds 100,000 invoices.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from invoices import write_project
from processes import PARSEVAL, Cost, best_of, compile_package, megabytes_together, quickest

from parseval_tui.project import Project

INVOICES = 10_000
TABLE_ROWS = 1_000

GATE = (*PARSEVAL, "gate", "--json")
PEER = Path(__file__).absolute().with_name("stickler_counts.py")
PARSE_ONLY = """
import json
kept = [json.loads(line) for name in ("gold.jsonl", "outputs.jsonl") for line in open(name)]
"""


def against_parsing(folder: Path) -> Cost:
    # In turns, so that a slow spell of the machine falls on all three alike.
    turn = ((sys.executable, "-c", PARSE_ONLY), True), (GATE, True), (GATE, False)
    turns = [[best_of(1, command, folder, cold=cold) for command, cold in turn] for _ in range(3)]
    parsing, cold, repeated = map(quickest, zip(*turns, strict=True))
    print(f"{INVOICES:,} invoices, whole process, best of three")
    print(f"  json.loads only {parsing}")
    print(f"  gate, cold      {cold}  {cold.over(parsing)} of parsing")
    print(f"  gate, repeated  {repeated}  {repeated.over(parsing)} of parsing")
    return cold


def against_peer(python: Path, folder: Path, ours: Cost) -> None:
    theirs = best_of(1, (python, PEER), folder)
    print(f"  stickler-eval   {theirs}  {theirs.over(ours)} of a cold gate")
    _print_counts(folder, theirs)


def one_table(python: Path, folder: Path) -> None:
    write_project(folder, 1, TABLE_ROWS)
    with Project.load(folder) as project:
        (case,) = project.evaluate().cases.values()
    ours = []
    for _ in range(3):
        # Loaded anew, so that no value is remembered in its normal form.
        with Project.load(folder) as project:
            start = time.process_time()
            project.workspace.scorer.score(case)
            ours.append(time.process_time() - start)
    peer = best_of(1, (python, PEER), folder)
    theirs = _said(peer)["seconds"]
    print(f"One table of {TABLE_ROWS:,} unordered rows, CPU in process, imports aside")
    print(f"  parseval-tui    {min(ours):7.3f} s")
    print(f"  stickler-eval   {theirs:7.3f} s  {theirs / min(ours):.0f}×")
    _print_counts(folder, peer)


def _said(peer: Cost) -> dict[str, float]:
    """Its last line: the peer prints a warning of its own about a long table."""
    return json.loads(peer.printed.splitlines()[-1])


def _print_counts(folder: Path, peer: Cost) -> None:
    """That both did the same job. The peer's total is of top-level values and matched rows."""
    with Project.load(folder) as project:
        ours = sum(f.metrics["tp"] or 0 for f in project.score().fields if f.table is None)
    print(f"  true positives: {ours:,} here, {_said(peer)['tp']:,} by the peer")


def at_scale(folder: Path, smaller: Cost) -> None:
    write_project(folder, 10 * INVOICES)
    cold = best_of(3, GATE, folder)
    print(f"{10 * INVOICES:,} invoices, best of three")
    print(f"  gate, cold      {cold}  {cold.over(smaller)}")
    print(f"  with its workers {megabytes_together(GATE, folder):,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a Python that has stickler-eval")
    parser.add_argument("--large", action="store_true")
    arguments = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        write_project(root / "invoices", INVOICES)
        cold = against_parsing(root / "invoices")
        if arguments.peer:
            against_peer(arguments.peer.absolute(), root / "invoices", cold)
            one_table(arguments.peer.absolute(), root / "table")
        if arguments.large:
            at_scale(root / "large", cold)


if __name__ == "__main__":
    main()
