"""Small projects on disk, and the command line run on them in this process."""

import contextlib
import io
import json
import textwrap
from dataclasses import dataclass

from parseval_tui.cli.main import run_command


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def cli(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = run_command([str(argument) for argument in arguments])
    return Ran(code, out.getvalue(), err.getvalue())


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")


class Sample:
    """A gates.toml with gold.jsonl and the frozen pipeline `p`.

    `gold` and `outputs` map an id to a record; an item left out of `outputs` has failed.
    """

    def __init__(self, folder, gold, outputs, toml="", *, meta=None, dataset=""):
        self.folder = folder
        self.config = folder / "gates.toml"
        self._dataset = dataset
        meta = meta or {}
        lines = [{"id": id, "gold": gold[id], "meta": meta.get(id, {})} for id in gold]
        write_lines(folder / "gold.jsonl", lines)
        self.set_outputs(outputs)
        self.set_toml(toml)

    def set_outputs(self, outputs, name="p"):
        lines = [{"id": id, "output": output} for id, output in outputs.items()]
        write_lines(self.folder / f"{name}.jsonl", lines)

    def set_toml(self, toml):
        head = (
            f'[dataset]\npath = "gold.jsonl"\n{self._dataset}\n[pipelines.p]\noutputs = "p.jsonl"'
        )
        self.config.write_text(f"{head}\n{textwrap.dedent(toml)}\n", encoding="utf-8")

    def cli(self, *arguments):
        return cli(*arguments, "--config", self.config)

    def gate(self, *arguments):
        return self.cli("gate", "--json", *arguments)

    def report(self, *arguments):
        ran = self.cli("report", "--format", "json", *arguments)
        assert ran.code == 0, ran.err
        return ran.json

    def field(self, name, *arguments):
        return next(field for field in self.report(*arguments)["fields"] if field["name"] == name)
