"""`report` on DP-Bench's pages under `omnidocbench` rules: whole process, cold store.

    python benchmarks/pages.py FOLDER

FOLDER holds gold-omnidocbench-format.json and predictions/<parser>/<id>.md. The baseline is a
process that only reads those files and parses the gold with the standard library.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import tomli_w
from processes import PARSEVAL, best_of, compile_package

REPORT = (*PARSEVAL, "report", "--format", "json")
READ_ONLY = """
import json, pathlib, sys
json.loads(pathlib.Path(sys.argv[1]).read_bytes())
kept = [page.read_text(encoding="utf-8") for page in pathlib.Path(sys.argv[2]).iterdir()]
"""


def measure(gold: Path, predictions: Path, folder: Path) -> None:
    config = {
        "dataset": {"path": str(gold), "scoring": "omnidocbench"},
        "pipelines": {predictions.name: {"outputs": str(predictions)}},
    }
    (folder / "gates.toml").write_text(tomli_w.dumps(config), encoding="utf-8")
    reading = best_of(3, (sys.executable, "-c", READ_ONLY, gold, predictions), folder)
    cold = best_of(3, REPORT, folder)
    repeated = best_of(3, REPORT, folder, cold=False)
    print(f"{predictions.name}: {json.loads(cold.printed)['items']} pages, best of three")
    print(f"  reading only     {reading}")
    print(f"  report, cold     {cold}  {cold.over(reading)} of reading")
    print(f"  report, repeated {repeated}  {repeated.over(reading)} of reading")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    data = parser.parse_args().folder.absolute()
    compile_package()
    for predictions in sorted((data / "predictions").iterdir()):
        with tempfile.TemporaryDirectory() as temporary:
            measure(data / "gold-omnidocbench-format.json", predictions, Path(temporary))


if __name__ == "__main__":
    main()
