import io
import json
import os
import signal
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parseval_tui.datasets.rewriting.json_text import JsonStyle, respelled
from parseval_tui.errors import InputError
from parseval_tui.project import Project
from tests.projects import Sample, cli, write_lines

CLAUSE = '[[gate.require]]\nfield = "total"\nmetric = "exact"\nmin = 1\n'


def project_with(folder, files, dataset="", outputs=None):
    """The gold is the first of the files, or its folder."""
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    outputs = outputs or {"a": {"total": "12.50"}, "b": {"total": "7"}}
    write_lines(folder / "p.jsonl", [{"id": id, "output": o} for id, o in outputs.items()])
    path = next(iter(files)).partition("/")[0]
    toml = f'[dataset]\npath = "{path}"\n{dataset}\n[pipelines.p]\noutputs = "p.jsonl"\n'
    (folder / "gates.toml").write_text(toml)
    return lambda *arguments: cli(*arguments, "--config", folder)


def correct(run, id, field, value, *more):
    ran = run("verdict", id, field, "correct", "--value", value, *more)
    assert ran.code == 0, ran.err


LINES = (
    '\ufeff{"id":"a",  "gold": {"n": 1.10, "total" : "21.50", "who": "M\\u00fcller"}}\r\n\r\n'
    '{"gold": {"total": "7", "n": 1e2}, "id": "b"}'
)
ARRAY = '[\n\t{"id": "a",\n\t "total": "21.50"},\n\t{"id": "b", "total": "7"}\n]\n'
FORMS = {
    "lines": ({"gold.jsonl": LINES}, ""),
    "array": ({"gold.json": ARRAY}, ""),
    "by id": ({"gold.json": '{ "a": {"total": "21.50"} ,"b": {"total": "7"}}'}, ""),
    "wrapped": ({"gold.json": f'{{"v": 1.0, "items": {ARRAY}}}'}, ""),
    "utf-16": ({"gold.json": ARRAY.encode("utf-16")}, ""),
    "in a text": (
        {"g.jsonl": '{"id": "a", "t": "{\\"total\\":\\"21.50\\"}"}\n{"id": "b", "t": "{}"}\n'},
        'record_key = "t"',
    ),
    "folder": ({"gold/a.json": '{\n    "total": "21.50"\n}', "gold/b.json": '{"total":"7"}\n'}, ""),
    "csv": ({"gold.csv": 'id,note,total\r\nb,"x\r\n""y""",7\r\na,"1,2", 21.50 \r\n'}, ""),
    "quoted": ({"gold.csv": '\ufeff"id";"total"\n"a";"21.50"\n"b";"7"'}, ""),
    "cp1252": (
        {"gold.tsv": "id\twho\ttotal\na\tMüller & Söhne\t21.50\nb\t\t7\n".encode("cp1252")},
        "",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_apply_changes_the_value_and_no_other_byte(tmp_path, form):
    run = project_with(tmp_path, *FORMS[form])
    before = {name: (tmp_path / name).read_bytes() for name in FORMS[form][0]}
    correct(run, "a", "total", "12.50")
    ran = run("apply", "--yes")
    assert ran.code == 0, ran.err
    assert '- "21.50"\n+ "12.50"' in ran.out
    old, new = (
        text.encode("utf-16-le" if form == "utf-16" else "ascii") for text in ("21.5", "12.5")
    )
    for name, data in before.items():
        assert (tmp_path / name).read_bytes() == data.replace(old, new)
    kept = [path for path in tmp_path.rglob("*") if ".bak" in str(path) and path.is_file()]
    assert [path.read_bytes() for path in kept] == [next(iter(before.values()))]
    assert "Nothing to write" in run("apply", "--yes").out


def test_apply_writes_a_page_with_the_line_ends_that_it_had(tmp_path):
    files = {"gold/a.md": "# Title\r\n\r\nSome txet.\r\n"}
    run = project_with(tmp_path, files, outputs={"a": "# Title\n\nSome text.\n"})
    correct(run, "a", "text_block", "# Title\n\nSome text.\n")
    assert "- Some txet.\n+ Some text." in run("apply", "--yes").out
    assert (tmp_path / "gold/a.md").read_bytes() == b"# Title\r\n\r\nSome text.\r\n"


def test_apply_mends_rows_in_place_and_adds_a_missing_key(tmp_path):
    rows = [{"sku": "A", "n": 1}, {"sku": "B", "n": 2}, {"sku": "C", "n": 3}]
    gold = {"a": {"rows": rows}, "b": {"rows": [], "to": {"city": "Ulm"}}}
    outputs = {"a": {"rows": [{"sku": "C", "n": 3}, {"sku": "B", "n": 5}]}, "b": gold["b"]}
    sample = Sample(tmp_path, gold, outputs, '[fields.rows]\nkey = "sku"')
    correct(sample.cli, "a", "rows.n", "5", "--part", "B")
    correct(sample.cli, "a", "rows", "null", "--part", "A")
    correct(sample.cli, "a", "to.city", "Bonn")
    assert "Wrote 3 corrections" in sample.cli("apply", "--yes").out
    first = json.loads((tmp_path / "gold.jsonl").read_text().splitlines()[0])
    assert first["gold"] == {"rows": [{"sku": "B", "n": 5}, rows[2]], "to": {"city": "Bonn"}}
    assert "Nothing to write" in sample.cli("apply", "--yes").out


@pytest.fixture
def sample(tmp_path):
    gold = {id: {"total": "21.50"} for id in "abc"}
    outputs = {"a": {"total": "12.50"}, "b": {"total": "12.50"}, "c": {"total": "21.50"}}
    sample = Sample(tmp_path, gold, outputs, CLAUSE)
    sample.gold = tmp_path / "gold.jsonl"
    sample.before = sample.gold.read_bytes()
    return sample


def test_the_gate_says_what_waiting_corrections_would_do(sample):
    assert sample.gate().json["waiting"] is None
    correct(sample.cli, "a", "total", "12.50")
    assert "1 correction is waiting; with it, this still does not ship." in sample.cli("gate").out
    correct(sample.cli, "b", "total", "12.50")
    ran = sample.cli("gate")
    assert ran.code == 1
    assert "2 corrections are waiting; with them, this ships." in ran.out
    assert sample.gate().json["waiting"] == {"corrections": 2, "decision": "ship"}
    assert "2 corrections are waiting" in sample.cli("report", "--format", "markdown").out
    sample.cli("apply", "--yes")
    after = sample.gate()
    assert (after.code, after.json["waiting"], after.json["doubts"]) == (0, None, [])


def test_a_correction_can_take_a_ship_away(sample):
    sample.set_outputs({id: {"total": "21.50"} for id in "abc"})
    correct(sample.cli, "a", "total", "12.50")
    assert sample.gate().json["waiting"] == {"corrections": 1, "decision": "no-ship"}


def test_an_accept_and_a_disagreement_are_never_written(sample):
    sample.cli("verdict", "a", "total", "accept")
    correct(sample.cli, "b", "total", "1", "--author", "one")
    correct(sample.cli, "b", "total", "2", "--author", "two")
    assert "reviewers disagree on total" in sample.cli("apply", "--yes").err
    assert sample.gold.read_bytes() == sample.before


@pytest.mark.parametrize(("answer", "code"), [("", 2), ("n\n", 2), ("y\n", 0)])
def test_apply_asks_first(sample, monkeypatch, answer, code):
    correct(sample.cli, "a", "total", "12.50")
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    assert sample.cli("apply").code == code
    assert (sample.gold.read_bytes() == sample.before) == bool(code)


def test_a_file_that_changed_since_it_was_read_is_refused(sample):
    correct(sample.cli, "a", "total", "12.50")
    with Project.load(sample.config) as project:
        edit = project.review.gold_edit()
        sample.gold.write_bytes(sample.before + b"\n")
        with pytest.raises(InputError, match="has changed since it was read"):
            project.review.apply(edit)
    assert sample.gold.read_bytes() == sample.before + b"\n"


def test_a_workbook_is_left_alone_with_advice(tmp_path):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["id", "total"], ["a", "21.50"], ["b", "7"]):
        book.active.append(row)
    book.save(data)
    run = project_with(tmp_path, {"gold.xlsx": data.getvalue()})
    correct(run, "a", "total", "12.50")
    ran = run("apply", "--yes")
    assert ran.code == 2
    assert '+ "12.50"' in ran.out
    assert "export gold" in ran.err
    assert (tmp_path / "gold.xlsx").read_bytes() == data.getvalue()


KILLED = """
import os, signal, sys
from parseval_tui.project import Project

project = Project.load(sys.argv[1])
edit, steps = project.review.gold_edit(), []

def die_at_step(event, arguments):
    if event in ("open", "os.rename", "os.chmod", "os.remove"):
        steps.append(event)
        if len(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

for step in range(1, 100):
    edit.path.write_bytes(edit.rewrites[0].before)
    if os.fork() == 0:
        sys.addaudithook(die_at_step)
        project.review.apply(edit)
        os._exit(0)
    status = os.wait()[1]
    print(status, edit.path.read_bytes().hex(), flush=True)
    if status == 0:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_step_leaves_the_old_or_the_new_file_whole(sample):
    correct(sample.cli, "a", "total", "12.50")
    command = [sys.executable, "-c", KILLED, sample.config]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    killed = {
        bytes.fromhex(line.split()[1]) for line in lines if line.startswith(f"{signal.SIGKILL:d} ")
    }
    assert killed == {sample.before, sample.before.replace(b"21.50", b"12.50", 1)}


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | st.text('a"\\,:]é', max_size=2),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=8,
)


@settings(max_examples=150, derandomize=True)
@given(VALUES, VALUES, st.sampled_from([None, 2]))
def test_respelled_text_reads_as_the_new_value(old, new, indent):
    text = json.dumps(old, indent=indent)
    assert json.loads(respelled(text, new, JsonStyle.of(text))) == new
    assert respelled(text, old, JsonStyle.of(text)) == text


def test_a_correction_must_parse_also_where_there_are_checks(sample):
    sample.set_toml('[fields.total]\ntype = "money"\n[checks.paid]\nrule = "total > 0"')
    assert sample.cli("verdict", "a", "total", "correct", "--value", "banana").code == 2
