"""Projects with no gold, and a person who labels them from the truth."""

import textwrap
from dataclasses import replace

from parseval_tui import Project
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.labelling.entry import LabelEntry
from parseval_tui.labelling.needs import Needs
from tests.projects import cli, write_lines

TOTAL = '[fields.total]\ntype = "money"\n'
NET = 'field = "total"\nbaseline = "old"\nmetric = "net_broken"\nmax = {}'
EXACT = 'field = "total"\nmetric = "exact"\nmin = {}'


class Unlabelled:
    """`new` and `old` map an id to a record; an item that one of them lacks has failed there."""

    def __init__(
        self, folder, new, old=None, *clauses, risk=0.05, fields=TOTAL, gold=None, meta=None
    ):
        self.folder, self.config = folder, folder / "gates.toml"
        folder.mkdir(exist_ok=True)
        self.ids = list({**(gold or {}), **new, **(old or {})})
        self._meta = meta or {}
        self.set_gold(gold or {})
        self.set_outputs("new", new)
        self.set_outputs("old", old or new)
        self.set_gate(*clauses, risk=risk, fields=fields)

    def set_gold(self, gold):
        lines = [
            {"id": i, "gold": gold.get(i, {}), "meta": self._meta.get(i, {})} for i in self.ids
        ]
        write_lines(self.folder / "items.jsonl", lines)

    def set_outputs(self, name, records):
        lines = [{"id": id, "output": record} for id, record in records.items()]
        write_lines(self.folder / f"{name}.jsonl", lines)

    def set_gate(self, *clauses, risk=0.05, fields=TOTAL):
        head = """
            [dataset]
            path = "items.jsonl"
            absent = "unlabelled"
            [pipelines.new]
            outputs = "new.jsonl"
            [pipelines.old]
            outputs = "old.jsonl"
            [gate]
            pipeline = "new"
        """
        parts = [textwrap.dedent(head), f"risk = {risk}" if risk else ""]
        parts += [*(f"[[gate.require]]\n{clause}" for clause in clauses), fields]
        self.config.write_text("\n".join(parts), encoding="utf-8")

    def cli(self, *arguments):
        return cli(*arguments, "--config", self.config)

    def gate(self, *arguments):
        return self.cli("gate", "--json", *arguments).json

    def next(self, count=1, *arguments):
        ran = self.cli("label", "--next", count, "--json", *arguments)
        assert ran.code == 0, ran.err
        return [(cell["id"], cell["field"]) for cell in ran.json["cells"]]

    def label_until_done(self, truth):
        """Gives the cells that were asked for."""
        with Project.load(self.config) as project, project.snapshot():
            return label_until_done(project, truth)


def label_until_done(project, truth):
    asked = []
    while questions := project.labelling.next(1):
        id, field = questions[0].id, questions[0].field
        assert (id, field) not in asked
        project.labelling.label(id, field, truth[id].get(field))
        asked.append((id, field))
    return asked


def totals(values):
    return {f"i{n:04}": {"total": value} for n, value in enumerate(values)}


def changes(size, fixed, broken, both_wrong=0):
    """The truth, then the new and the old outputs."""
    pairs = [("1", "2")] * fixed + [("2", "1")] * broken + [("2", "3")] * both_wrong
    pairs += [("1", "1")] * (size - len(pairs))
    return totals(["1"] * size), totals(new for new, _ in pairs), totals(old for _, old in pairs)


class Trials:
    """Labels one project again and again, in memory, with the gate read after every label.

    Each trial changes one output's noise field `draw`, which gives it another order.
    """

    FIELD = '[fields.draw]\ntier = "noise"\n'

    def __init__(self, project, truth):
        self._truth, self._book = truth, project.verdicts.book
        outputs, self._workspace = project.evaluate().outputs, project.workspace
        names = {clause.baseline for clause in project.config.gate.require} - {None}
        baselines = {name: project.evaluate(name) for name in names}
        self._outputs = dict(outputs.by_id)
        given, name = replace(outputs, by_id=self._outputs), project.config.pipeline_name()
        self._gated = Evaluation(self._workspace, name, self._book, None, given, baselines.get)
        self._all = self._gated, *baselines.values()

    def run(self, number):
        """The gate's first answer, or its last if it never decides, and the labels until then."""
        self._follow(self._book.reset([], []))
        first = next(output for output in self._outputs.values() if output.error is None)
        self._outputs[first.id] = replace(first, value={**first.value, "draw": number})
        self._gated.follow_outputs(files_changed=False)
        labels = 0
        while True:
            decision = self._gated.decision()
            id, fields = next(Needs(self._gated, decision).cells(), (None, None))
            if id is None:
                return decision.answer, labels
            entry = LabelEntry(self._workspace, id, fields[0], "script")
            label = entry.value(self._truth[id].get(fields[0]))
            self._follow(self._book.add([replace(label, time="2026-01-01T00:00:00.000000+00:00")]))
            labels += 1

    def _follow(self, ids):
        for evaluation in self._all:
            evaluation.follow_verdicts(ids)
