"""`explain` beside a cold `gate`, and what naming causes adds to a repeated `gate` that fails.

python benchmarks/causes.py [INVOICES]
"""

import sys
import tempfile
from pathlib import Path

from invoices import write_project
from processes import PARSEVAL, best_of, compile_package, quickest

FAILING_CLAUSE = '\n[[gate.require]]\nmetric = "composed"\nmin = 0.999\n'


def main() -> None:
    invoices = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    compile_package()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "invoices")
        write_project(folder, invoices)
        failing = folder / "failing.toml"
        failing.write_text((folder / "gates.toml").read_text() + FAILING_CLAUSE)
        gate = (*PARSEVAL, "gate")
        # NO-SHIP is exit 1, which is what this run is meant to give.
        no_ship = ("sh", "-c", '"$@"; test $? = 1', "sh", *gate, "--config", failing)
        turn = (gate, True), (gate, False), (no_ship, False), ((*PARSEVAL, "explain"), True)
        # In turns, so that a slow spell of the machine falls on all alike.
        turns = [[best_of(1, each, folder, cold=cold) for each, cold in turn] for _ in range(3)]
    cold, repeated, failed, explained = map(quickest, zip(*turns, strict=True))
    print(f"{invoices:,} invoices, whole process, best of three")
    print(f"  gate, cold               {cold}")
    print(f"  explain, cold            {explained}  {explained.over(cold)}")
    print(f"  gate, repeated, SHIP     {repeated}")
    print(f"  gate, repeated, NO-SHIP  {failed}  {failed.over(repeated)}")


if __name__ == "__main__":
    main()
