"""Packs two small projects with stores of today's format: `python -m tests.faults.old_stores`.

Do this whenever the unreleased migration grows. An archive is never made again once released.
"""

import os
import tempfile
import zipfile
from pathlib import Path
from unittest import mock

from parseval_tui.store.migrations import migration_names
from tests.faults.processes import EVERY_TOTAL, here
from tests.runner.projects import KEY_A, Bench
from tests.runner.provider import ACCURATE, Provider

ARCHIVES = Path(__file__).with_name("stores")
INACCURATE = '{"reason": "a line is missing", "is_accurate": false}'


def records(bench):
    """A command that is wrong on b, and frozen outputs with a wrong row."""
    bench.records("abc", command=["{python}", "parse.py", "{id}"])
    rows = [{"sku": "x", "qty": 1}, {"sku": "y", "qty": 2}]
    gold = {"a": {"total": "a", "rows": rows}, "b": {"total": "B"}, "c": {"total": "c"}}
    lines = [{"id": id, "file": f"docs/{id}.txt", "gold": gold[id]} for id in gold]
    bench.write_lines("gold.jsonl", lines)
    bench.write_lines(
        "q.jsonl", [{"id": "a", "output": {"rows": [rows[0], {"sku": "y", "qty": 3}]}}]
    )
    bench.configure(
        dataset={"path": "gold.jsonl", "absent": "null"},
        pipelines={**bench.tables["pipelines"], "q": {"outputs": "q.jsonl"}},
        fields={"rows": {"type": "rows", "key": ["sku"]}},
        gate=EVERY_TOTAL,
    )
    _do(bench, "run")
    _do(bench, "verdict", "b", "total", "accept", "--note", "größe: only the case")
    _do(bench, "verdict", "c", "total", "reject", "--category", "ocr")
    _do(bench, "verdict", "a", "rows", "accept", "--part", "y", "--pipeline", "q")


def pages(bench, provider):
    """A model's markdown of two pages, of which the judge passes the first."""
    bench.write("parse.md", "Write the page as markdown.")
    bench.write("judge.md", "Is the markdown right?")
    bench.pdf("d", "Page 1", "Page 2")
    bench.configure(
        dataset={"path": "pdfs"},
        pipelines={"p": provider.settings(prompt="parse.md")},
        judge=provider.settings(prompt="judge.md"),
        gate={"require": [{"metric": "accuracy", "min": 0.5}]},
    )
    for id, replies in {"d:1": ["Page 1", ACCURATE], "d:2": ["Page", INACCURATE]}.items():
        provider.script = replies
        _do(bench, "run", "--item", id)
    _do(bench, "run")
    _do(bench, "sample", "--size", 2)
    _do(bench, "verdict", "d:2", "is_accurate", "reject", "--blind")


def _do(bench, *arguments):
    ran = here(bench, *arguments)
    assert ran.code == 0, ran.err


def main():
    os.environ.pop("PARSEVAL_STORE", None)
    os.environ.update(KEY_A=KEY_A, PARSEVAL_AUTHOR="tester")
    ARCHIVES.mkdir(exist_ok=True)
    path = ARCHIVES / f"v{len(migration_names())}.zip"
    with (
        tempfile.TemporaryDirectory() as top,
        Provider() as provider,
        mock.patch("socket.gethostname", lambda: "host"),
    ):
        for name in ("records", "pages"):
            Path(top, name).mkdir()
        records(Bench(Path(top, "records")))
        pages(Bench(Path(top, "pages")), provider)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(Path(top).rglob("*.*")):
                if file.is_file() and not file.name.endswith(("cache.db", ".lock", ".log", "-shm")):
                    archive.write(file, file.relative_to(top))


if __name__ == "__main__":
    main()
