"""Small projects to run: PDFs, a gates.toml, and a command that logs its calls."""

import json
import sys
import time

import tomli_w

from parseval_tui.config.load import load_config
from parseval_tui.datasets import load_dataset
from parseval_tui.documents import Documents
from parseval_tui.pipelines.collect import Collector
from parseval_tui.pipelines.features import with_features
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.runner.request import RunRequest
from parseval_tui.runner.runs import Runs
from parseval_tui.store.store import Store, store_folder

KEY_A, KEY_B = "sk-first-0123456789abcdef", "sk-second-0123456789abcdef"

# Files named for an item steer it: `hang-a` makes it wait on item a, `fail-a` makes it fail.
SCRIPT = """\
import json, os, sys, time
id = sys.argv[1]
with open("calls.log", "a") as log:
    print(id, os.getpid(), file=log)
while os.path.exists(f"hang-{id}"):
    time.sleep(0.02)
if os.path.exists(f"fail-{id}"):
    sys.exit(f"no good: {id}")
print(json.dumps({"total": id}))
"""
COMMAND = [sys.executable, "-S", "parse.py", "{id}"]


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.path = folder / "gates.toml"
        self.runs = Runs(self.path)
        self.tables = {}

    def configure(self, **tables):
        self.tables |= tables
        self.path.write_text(tomli_w.dumps(self.tables))

    def write(self, name, text=""):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def write_lines(self, name, lines):
        return self.write(name, "".join(json.dumps(line) + "\n" for line in lines))

    def pdf(self, name, *texts):
        import pymupdf

        (self.folder / "pdfs").mkdir(exist_ok=True)
        with pymupdf.open() as document:
            for text in texts:
                document.new_page(width=200, height=100).insert_text((10, 50), text)
            document.save(self.folder / "pdfs" / f"{name}.pdf")

    def records(self, ids="abc", **settings):
        """The fields task, with the command as pipeline `p`."""
        lines = [{"id": id, "file": f"docs/{id}.txt", "gold": {"total": id}} for id in ids]
        self.write_lines("gold.jsonl", lines)
        for id in ids:
            self.write(f"docs/{id}.txt", id)
        self.write("parse.py", SCRIPT)
        pipeline = {"command": COMMAND, **settings}
        self.configure(dataset={"path": "gold.jsonl"}, pipelines={"p": pipeline})

    def pages(self, count, **tables):
        """The judge task on the pages d:1, d:2…, with frozen outputs as pipeline `p`."""
        numbers = range(1, count + 1)
        self.pdf("d", *(f"Page {number}" for number in numbers))
        self.write_lines("p.jsonl", [{"id": f"d:{n}", "output": f"Page {n}"} for n in numbers])
        self.configure(dataset={"path": "pdfs"}, pipelines={"p": {"outputs": "p.jsonl"}})
        self.configure(**tables)

    def run(self, *pipelines, **options):
        """The status of the last pipeline."""
        return self.runs.run(RunRequest(pipelines, **options))[-1]

    def open(self):
        config, folder = load_config(self.path), store_folder(self.folder)
        store, documents = Store.read(folder), Documents(folder)
        dataset = load_dataset(config.dataset, documents.page_count)
        dataset = with_features(ProjectData(config, dataset, store, documents))
        return config, dataset, store, documents

    def collector(self, name="p", outputs_path=None):
        return Collector(ProjectData(*self.open()), name, outputs_path)

    def collect(self, name="p", outputs_path=None):
        return self.collector(name, outputs_path).collect()

    def log(self):
        """The id and process of each call of the command."""
        path = self.folder / "calls.log"
        lines = path.read_text().splitlines() if path.exists() else []
        return [(line.split()[0], int(line.split()[1])) for line in lines]

    def calls(self):
        return "".join(sorted(id for id, _ in self.log()))

    def ended(self, name="p"):
        until(lambda: self.runs.status(name).state != "running")
        return self.runs.status(name)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(pid):
    import psutil

    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
