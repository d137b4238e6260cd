"""The checks against the PDFs' own text, and assertions: their CPU time.

    python benchmarks/page_checks.py PDFS [--bench FOLDER --bench-pdfs FOLDER]

pymupdf4llm parses the PDFs first, which is not timed. The baseline is a process that only reads
each page's words. `--bench` names a folder of olmOCR-bench's assertions and outputs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import tomli_w
from processes import PARSEVAL, best_of, compile_package

READ_WORDS = """
import pathlib, sys, time, pymupdf
pymupdf.TOOLS.mupdf_display_errors(False)
start = time.process_time()
for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.pdf")):
    with pymupdf.open(path) as document:
        kept = [page.get_text("words") for page in document]
print(time.process_time() - start)
"""
SCORE = """
import time
from parseval_tui import Project
with Project.load("gates.toml") as project:
    project.workspace  # This reads each page's features, for the strata.
    start = time.process_time()
    project.evaluate()
    print(time.process_time() - start)
"""


def page_checks(pdfs: Path, folder: Path) -> None:
    def configure(**pipelines: dict[str, str]) -> None:
        gate = {"require": [{"metric": "fidelity", "min": 0}]}
        config = {"dataset": {"path": str(pdfs)}, "pipelines": pipelines, "gate": gate}
        (folder / "gates.toml").write_text(tomli_w.dumps(config), encoding="utf-8")

    def run(*arguments: str) -> bytes:
        done = subprocess.run((*PARSEVAL, *arguments), cwd=folder, check=True, capture_output=True)
        return done.stdout

    for parser in ("pymupdf", "pymupdf4llm"):
        configure(p={"builtin": parser})
        run("run", "p")
        report = json.loads(run("report", "--format", "json"))
        scores = {field["name"]: field["score"] for field in report["fields"]}
        print(
            f"{parser}: fidelity {report['metrics']['fidelity']:.3f}, figure_rows "
            f"{scores['figure_rows']:.3f}, on {report['items']:,} pages"
        )
    lines = map(json.loads, run("export", "outputs").splitlines())
    frozen = (json.dumps({"id": line["id"], "output": line["output"]}) + "\n" for line in lines)
    (folder / "p.jsonl").write_text("".join(frozen), encoding="utf-8")
    configure(p={"outputs": "p.jsonl"})
    reading = best_of(3, (sys.executable, "-c", READ_WORDS, pdfs), folder)
    cold = best_of(3, (*PARSEVAL, "gate"), folder)
    repeated = best_of(3, (*PARSEVAL, "gate"), folder, cold=False)
    bare, checks = reading.printed, best_of(3, (sys.executable, "-c", SCORE), folder).printed
    print(f"  checks alone: {float(checks):.2f} s CPU, {float(checks) / float(bare):.1f}× the loop")
    print(f"  reading the words {reading}")
    print(f"  gate, no store    {cold}  {cold.over(reading)} of reading")
    print(f"  gate, repeated    {repeated}  {repeated.over(reading)} of reading")


def assertions(bench: Path, pdfs: Path, folder: Path) -> None:
    init = (*PARSEVAL, "init", str(bench), "--files", str(pdfs), "--config", "gates.toml")
    subprocess.run(init, cwd=folder, check=True, capture_output=True)
    print("assertions, all parsers:")
    print(f"  compare, no store {best_of(3, (*PARSEVAL, 'compare'), folder)}")
    print(f"  compare, repeated {best_of(3, (*PARSEVAL, 'compare'), folder, cold=False)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path)
    parser.add_argument("--bench", type=Path)
    parser.add_argument("--bench-pdfs", type=Path)
    given = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as temporary:
        page_checks(given.pdfs.absolute(), Path(temporary))
    if given.bench:
        pdfs = given.bench_pdfs or given.bench / "pdfs"
        with tempfile.TemporaryDirectory() as temporary:
            assertions(given.bench.absolute(), pdfs.absolute(), Path(temporary))


if __name__ == "__main__":
    main()
