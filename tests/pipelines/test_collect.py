"""Stale or partial results must never look finished."""

import shutil

import pytest

from parseval_tui.errors import ConfigError, RunError
from parseval_tui.pipelines.frozen import keep_frozen
from parseval_tui.pipelines.history import run_outputs
from parseval_tui.store.store import Store
from tests.runner.projects import COMMAND, SCRIPT, Bench


def test_nothing_is_called_or_created_before_a_run(bench):
    bench.records()
    outputs = bench.collect()
    assert (outputs.by_id, outputs.untried, outputs.outdated) == ({}, set("abc"), None)
    assert bench.calls() == ""
    assert not (bench.folder / ".parseval").exists()


def test_latest_selection_is_the_one_scored(bench):
    bench.records("abcdefghij")
    bench.run(limit=2, seed=1)
    first = bench.collect().selection
    bench.run(limit=2, seed=2)
    outputs = bench.collect()
    assert len(outputs.selection) == 2
    assert outputs.selection != first
    assert outputs.selection | first == set(bench.calls())
    bench.run()
    bench.run(items=("a",), fresh=True)
    assert (bench.collect().selection, bench.collect().untried) == (None, frozenset())


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda bench: bench.write("parse.py", SCRIPT + "\n"), "parse.py changed"),
        (lambda bench: bench.write("lib/new.py"), "lib/new.py changed"),
        (lambda bench: (bench.folder / "lib/old.py").unlink(), "lib/old.py changed"),
        (lambda bench: bench.write("docs/a.txt", "other"), "the document of a changed"),
        (lambda bench: (bench.folder / "docs/a.txt").unlink(), "the document of a changed"),
        (lambda bench: bench.records("a", version="2"), "`version` changed"),
        (lambda bench: bench.records("a", command=[*COMMAND, "-v"]), "the command changed"),
    ],
)
def test_change_is_named_and_the_old_output_can_still_be_seen(bench, change, said):
    bench.records("a")
    bench.write("lib/old.py")
    bench.run()
    change(bench)
    outputs = bench.collect()
    assert (outputs.outdated, outputs.by_id["a"].value) == (said, {"total": "a"})


@pytest.mark.parametrize("argument", ["ocr/{id}.txt", "--ocr=ocr/{id}.txt", "cat 'ocr/{id}.txt'"])
def test_file_named_through_the_id_counts_as_a_document(bench, argument):
    bench.records("ab", command=[*COMMAND, argument])
    bench.write("ocr/a.txt", "one")
    bench.run()
    bench.write("ocr/a.txt", "two")
    assert bench.collect().outdated == "the document of a changed"


def test_file_that_the_command_only_writes_may_be_deleted(bench):
    bench.records("a", command=[*COMMAND, "parse > out/{id}.json --log={id}.log"])
    files = bench.write("out/a.json"), bench.write("a.log")
    bench.run()
    for file in files:
        file.unlink()
    assert bench.collect().outdated is None


def test_undoing_an_edit_or_moving_the_project_needs_no_run(tmp_path):
    (tmp_path / "here").mkdir()
    bench = Bench(tmp_path / "here")
    bench.records()
    bench.run()
    bench.write("parse.py", "broken")
    bench.records(concurrency=3, timeout_s=5)
    shutil.move(tmp_path / "here", tmp_path / "there")
    outputs = Bench(tmp_path / "there").collect()
    assert (outputs.outdated, outputs.untried) == (None, frozenset())


def test_partial_run_of_new_code_is_not_mixed_with_the_old_outputs(bench):
    bench.records()
    bench.run()
    bench.write("parse.py", SCRIPT + "\n")
    bench.run(items=("a",))
    outputs = bench.collect()
    assert (outputs.by_id.keys(), outputs.untried) == ({"a"}, {"b", "c"})


def test_collector_keeps_unchanged_outputs_and_sees_new_ones(bench):
    bench.records()
    collector = bench.collector()
    assert collector.collect().by_id == {}
    bench.run(items=("a",))
    first = collector.collect(files_changed=False)
    bench.run()
    second = collector.collect(files_changed=False)
    assert second.by_id["a"] is first.by_id["a"] is collector.collect().by_id["a"]
    assert second.untried == frozenset()
    shutil.rmtree(bench.folder / ".parseval")
    assert collector.collect(files_changed=False).untried == set("abc")


def test_frozen_file_is_read_again_when_only_a_type_changes(bench):
    bench.records("ab")
    bench.configure(pipelines={"p": {"outputs": "p.jsonl", "rename": {"sum": "total"}}})
    bench.write_lines("p.jsonl", [{"id": id, "output": {"sum": 1}} for id in "ab"])
    collector = bench.collector()
    first = collector.collect().by_id
    lines = [{"id": "a", "output": {"sum": 1}}, {"id": "b", "output": {"sum": True}}]
    bench.write_lines("p.jsonl", lines)
    second = collector.collect().by_id
    assert second["a"] is first["a"]
    assert second["b"].value["total"] is True


def test_export_reads_back_the_same_and_refuses_a_partial_or_outdated_run(bench):
    bench.records(rename={"total": "sum", "sum": "total"})
    bench.write("fail-b")
    bench.run(limit=1)
    with pytest.raises(RunError, match="unfinished: 2 of 3"):
        bench.collector().export_lines()
    bench.run()
    path = bench.write_lines("export.jsonl", bench.collector().export_lines())
    assert bench.collect(outputs_path=path) == bench.collect()
    bench.write("parse.py", "")
    with pytest.raises(RunError, match="outdated"):
        bench.collector().export_lines()


def test_history_of_frozen_outputs_outlives_the_file(bench):
    bench.records("a")
    bench.configure(pipelines={"p": {"outputs": "p.jsonl"}})
    config, dataset, _, documents = bench.open()
    with Store.open(bench.folder / ".parseval") as store:
        for total in ("old", "old", "new"):
            path = bench.write_lines("p.jsonl", [{"id": "a", "output": {"total": total}}])
            keep_frozen("p", bench.collect().by_id, store)
        path.unlink()
        kept = [
            run_outputs(config, dataset, store, documents, r.status.id)
            for r in bench.runs.history()
        ]
    assert [outputs.by_id["a"].value["total"] for outputs in kept] == ["new", "old"]


def routed(bench, route):
    bench.records()
    lines = [{"id": id, "meta": {"scan": id == "a"}, "gold": {"total": id}} for id in "abc"]
    bench.write_lines("gold.jsonl", lines)
    bench.write_lines("ocr.jsonl", [{"id": id, "output": {"total": "ocr"}} for id in "abc"])
    pipelines = {"ocr": {"outputs": "ocr.jsonl"}, "r": {"route": route}}
    bench.configure(pipelines=bench.tables["pipelines"] | pipelines)


def test_route_takes_the_first_match_and_is_only_as_fresh_as_its_sources(bench):
    routed(bench, [{"use": "ocr", "where": {"scan": True}}, {"use": "p"}])
    assert bench.collect("r").untried == {"b", "c"}
    assert (bench.run("r").state, bench.calls()) == ("failed", "")
    assert (bench.run().state, bench.calls()) == ("finished", "abc")
    totals = [output.value["total"] for output in bench.collect("r").by_id.values()]
    assert totals == ["ocr", "b", "c"]
    bench.write("parse.py", "")
    assert bench.collect("r").outdated == 'in "p", parse.py changed'


def test_item_that_no_branch_takes_has_failed(bench):
    routed(bench, [{"use": "ocr", "where": {"scan": True}}])
    assert bench.collect("r").by_id["b"].error == "no branch of the route matches"


def test_misspelt_route_key_is_an_error(bench):
    routed(bench, [{"use": "ocr", "where": {"has_imag": True}}, {"use": "p"}])
    with pytest.raises(ConfigError, match='Did you mean "has_image"'):
        bench.collect("r")


def test_route_by_a_free_page_feature(bench):
    route = [{"use": "q", "where": {"is_empty": True}}, {"use": "p"}]
    pipelines = {"p": {"outputs": "p.jsonl"}, "q": {"outputs": "q.jsonl"}, "r": {"route": route}}
    bench.pages(2, pipelines=pipelines)
    bench.pdf("d", "Page 1", "")
    bench.write_lines("q.jsonl", [{"id": "d:2", "output": ""}])
    outputs = bench.collect("r")
    assert [output.value for output in outputs.by_id.values()] == ["Page 1", ""]
    assert outputs.judgements == {}
