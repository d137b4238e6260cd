"""A judge project whose outputs carry their judge's replies, so that no model is called."""

import pytest

from parseval_tui.config.load import load_config
from parseval_tui.model import Item
from parseval_tui.pipelines.recipes import judge_key, judge_recipe
from parseval_tui.project import Project
from tests.projects import cli, write_lines

HEAD = """\
[dataset]
path = "pages.jsonl"
task = "judge"
strata = ["kind"]
[pipelines.p]
outputs = "p.jsonl"
[judge]
model = "none/none"
prompt = "judge.md"
"""
CLAUSE = '[gate]\npipeline = "p"\n[[gate.require]]\nmetric = "corrected"\nmin = {}\n'
COMMITTED = '[review]\nverdicts = "verdicts.jsonl"\n'


class Judged:
    """Pages a0…a79 and b0…b19, of the kinds a and b. The judge passes those not in `replies`."""

    def __init__(self, folder):
        self.folder, self.config = folder, folder / "gates.toml"
        self.ids = [*(f"a{n}" for n in range(80)), *(f"b{n}" for n in range(20))]
        self.replies, self.outputs = {}, {}
        self.prompt, self.toml = "Is it right?", CLAUSE.format(0.8)
        self.write()

    def write(self, **changes):
        vars(self).update(changes)
        self.config.write_text(HEAD + self.toml)
        (self.folder / "judge.md").write_text(self.prompt)
        pages = [{"id": id, "meta": {"kind": id[0], "odd": int(id[1:]) % 2}} for id in self.ids]
        write_lines(self.folder / "pages.jsonl", pages)
        self.write_outputs("p", self.outputs)

    def write_outputs(self, name, outputs):
        """An output of None is a failed page."""
        recipe, lines = judge_recipe(load_config(self.config).judge), []
        for id in self.ids:
            line, text = {"id": id, "exported_from": name}, outputs.get(id, f"Page {id}")
            key = judge_key(recipe, Item(id), "", text)
            reply = {"is_accurate": self.replies.get(id, True), "reason": "because", "key": key}
            lines.append(line | ({"output": text, "judgement": reply} if text else {"error": "x"}))
        write_lines(self.folder / f"{name}.jsonl", lines)

    def cli(self, *arguments):
        return cli(*arguments, "--config", self.config)

    def open(self):
        return Project.load(self.config)

    def sample(self, size=20, *arguments):
        ran = self.cli("sample", "--size", size, "--json", *arguments)
        assert ran.code == 0, ran.err
        return ran.json["ids"]

    def label(self, ids, rejected=(), pipeline="p", **details):
        with self.open() as project:
            project.verdicts.file_may_be_missing = True
            for id in ids:
                cell = project.review.blind_cell(id, pipeline)
                action = "reject" if id in rejected else "accept"
                project.review.label(cell, action, pipeline, **details)

    def audit(self, *arguments):
        ran = self.cli("audit", "--json", *arguments)
        assert ran.code == 0, ran.err
        return ran.json

    def corrected(self, *arguments):
        found = self.audit(*arguments)["corrected"]
        return found and pytest.approx(found["value"])

    def gate(self, *arguments):
        return self.cli("gate", *arguments).code
