"""The labels and calls to a decision, against labelling or running all of 5,000 items.

python -m benchmarks.labels [SHUFFLES]

A script labels what the gate asks for, and reads the gate after every label. The calls are those
of real runs of a function, four at a time. Last comes what one label costs the engine.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from parseval_tui import Project
from parseval_tui.runner.request import RunRequest
from tests.labelling.projects import EXACT, NET, TOTAL, Trials, Unlabelled, changes

ITEMS = 5000
RUNS = 9
FUNCTION = 'def parse(file):\n    return {"total": open(file).read()}\n'
SETS = {
    "exact ≥ 0.90, truly 0.98": (EXACT.format(0.9), (0, 100)),
    "exact ≥ 0.90, truly 0.95": (EXACT.format(0.9), (0, 250)),
    "exact ≥ 0.90, truly 0.80": (EXACT.format(0.9), (0, 1000)),
    "net_broken ≤ 0.01, 200 fixed, 50 broken": (NET.format(0.01), (200, 50, 50)),
    "net_broken ≤ 0.01, 100 fixed, 100 broken": (NET.format(0.01), (100, 100, 50)),
    "net_broken ≤ 0.01, 50 fixed, 250 broken": (NET.format(0.01), (50, 250, 50)),
}


def labels(folder: Path, shuffles: int) -> None:
    for name, (clause, counts) in SETS.items():
        truth, new, old = changes(ITEMS, *counts)
        files = Unlabelled(folder, new, old, clause, fields=TOTAL + Trials.FIELD)
        with Project.load(files.config) as project:
            answers, needed = zip(*map(Trials(project, truth).run, range(shuffles)), strict=True)
        median, usual = statistics.median(needed), statistics.mode(answers)
        said = f"{usual} in {answers.count(usual)} of {shuffles}"
        print(f"{name:42} {median:4.0f} labels, {median / ITEMS:5.1%} of all; {said}", flush=True)


def calls(folder: Path) -> None:
    truth, new, _ = changes(ITEMS, 0, 100)
    files, made = Unlabelled(folder, new, gold=truth), []
    (folder / "f.py").write_text(FUNCTION)
    (folder / "docs").mkdir()
    for id, record in new.items():
        (folder / "docs" / f"{id}.txt").write_text(record["total"])
    for version in range(RUNS):
        files.config.write_text(
            '[dataset]\npath = "items.jsonl"\nfiles = "docs"\n'
            f'[pipelines.p]\npython = "f.py:parse"\nversion = "{version}"\nconcurrency = 4\n'
            f"[gate]\nrisk = 0.05\n[[gate.require]]\n{EXACT.format(0.9)}\n"
        )
        with Project.load(files.config) as project:
            (status,) = project.runs.run(project.until_decided(RunRequest()))
        made.append(status.progress.calls)
    median = statistics.median(made)
    print(
        f"{'run --until-decided, truly 0.98':42} {median:4.0f} calls,  {median / ITEMS:5.1%} of all"
    )


def one_label(folder: Path, items: int) -> float:
    """Seconds of CPU to save one, and find the next cell and the progress."""
    truth, new, old = changes(items, items // 10, items // 10)
    times = []
    with (
        Project.load(Unlabelled(folder, new, old, NET.format(0), risk=1e-9).config) as project,
        project.snapshot(),
    ):
        desk = project.labelling
        question, *_ = desk.next(4)
        for _ in range(40):
            started = time.process_time()
            desk.label(question.id, question.field, truth[question.id][question.field])
            question, *_ = desk.next(4)
            desk.progress()
            times.append(time.process_time() - started)
    return statistics.median(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        labels(Path(scratch, "labels"), int(sys.argv[1]) if sys.argv[1:] else 101)
        calls(Path(scratch, "calls"))
        few, many = (one_label(Path(scratch, str(items)), items) for items in (500, ITEMS))
        print(f"one label: {1000 * many:.1f} ms of CPU, {many / few:.2f} times that with 500 items")
