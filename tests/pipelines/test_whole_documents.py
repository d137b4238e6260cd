"""A parser that converts a whole document is called once, and each page gets its own text."""

import json
import sys

import pytest

from parseval_tui.pipelines import run_outputs
from parseval_tui.runner import plan
from parseval_tui.runner.request import RunRequest
from tests.runner.provider import ACCURATE

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pydantic")

PAGES = ["Sales rose in spring", "Costs fell by half", "Nobody was hired", "The outlook is fair"]
BY_ID = {f"d:{number}": text for number, text in enumerate(PAGES, 1)}
LOGGED = "import os; print('d', os.getpid(), file=open('calls.log', 'a'))"


def use(bench, pipeline, **tables):
    bench.pdf("d", *PAGES)
    bench.configure(dataset={"path": "pdfs"}, pipelines={"p": pipeline}, **tables)


def use_command(bench, text, **tables):
    bench.write("convert.py", f"{LOGGED}; print({text!r}, end='')")
    use(bench, {"command": [sys.executable, "-S", "convert.py", "{file}"]}, **tables)


def texts(bench):
    return {id: out.error or out.value.strip() for id, out in bench.collect().by_id.items()}


@pytest.mark.parametrize("text", ["\f".join(PAGES), "\n\n".join(PAGES), json.dumps(PAGES)])
def test_command_that_names_no_page_is_called_once_for_four_pages(bench, text):
    use_command(bench, text)
    assert bench.runs.estimate(RunRequest()).calls == 1
    progress = bench.run().progress
    assert (progress.calls, progress.done, progress.failed) == (1, 4, 0)
    assert (texts(bench), bench.run().progress.calls, bench.calls()) == (BY_ID, 0, "d")
    collector = bench.collector()
    shares = [output.latency_s for output in collector.collect().by_id.values()]
    assert sum(shares) == pytest.approx(collector.raw_reply("d:1").latency_s)


@pytest.mark.parametrize(
    ("code", "calls"),
    [
        ("def parse(file): return [{'markdown': page} for page in PAGES]", 1),
        ("def parse(file): yield from PAGES", 1),
        ("def parse(file, page=None): return PAGES[page - 1]", 4),
        ("def parse(file, page=None): return [PAGES[page - 1]]", 4),
        ("parse = lambda file, page: PAGES[page - 1]", 4),
        ("def parse(file, page): pass\nparse = lambda file: ' '.join(PAGES)", 1),
    ],
)
def test_function_is_called_once_a_document_unless_it_takes_a_page(bench, code, calls):
    bench.write("mine.py", f"PAGES = {PAGES}\n{code}")
    use(bench, {"python": "mine.py:parse"})
    assert (bench.run().progress.calls, texts(bench)) == (calls, BY_ID)
    assert bench.run().progress.calls == 0


def test_pages_of_a_document_that_cannot_be_split_fail_and_it_is_not_paid_for_again(bench):
    use_command(bench, "Lorem ipsum dolor\n\nsit amet")
    progress = bench.run().progress
    assert progress.failed == 4
    assert "cannot be split into pages: too little" in progress.first_error
    assert bench.run().progress.calls == 0


def test_record_is_not_cut_up(bench):
    record = json.dumps({"first": PAGES[0], "last": PAGES[3]})
    use_command(bench, record)
    bench.run()
    assert set(texts(bench).values()) == {record}


def run_as_release_0_2(bench, monkeypatch):
    with monkeypatch.context() as patch:
        for module in (plan, run_outputs):
            patch.setattr(module, "converts_whole", lambda *_: False)
        bench.run()
    assert bench.calls() == "dddd"


def test_results_made_for_each_page_by_release_0_2_are_split_with_no_call(bench, monkeypatch):
    use_command(bench, "\f".join(PAGES))
    run_as_release_0_2(bench, monkeypatch)
    assert (texts(bench), bench.collect().outdated) == (BY_ID, None)
    assert bench.run().progress.calls == 0


def test_those_that_a_judge_has_seen_stay_until_a_fresh_run(bench, provider, monkeypatch):
    use_command(bench, "\f".join(PAGES), judge=provider.settings())
    provider.answer = lambda seen: ACCURATE
    run_as_release_0_2(bench, monkeypatch)
    outputs = bench.collect()
    assert (len(outputs.judgements), bench.run().progress.calls) == (4, 0)
    assert "--fresh" in outputs.warnings[0]
    assert bench.run(fresh=True).progress.calls == 1 + 4
    assert (texts(bench), bench.collect().warnings) == (BY_ID, ())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("out/d.md", "\n".join(PAGES)),
        ("out/d.pdf.md", "\f".join(PAGES)),
        ("out/d.json", json.dumps(PAGES)),
        ("out.jsonl", json.dumps({"id": "d", "output": PAGES})),
    ],
)
def test_frozen_file_named_for_the_document_is_split(bench, name, content):
    bench.write(name, content)
    use(bench, {"outputs": name.partition("/")[0]})
    assert texts(bench) == BY_ID


def test_frozen_file_of_one_page_is_still_that_pages(bench):
    use(bench, {"outputs": "out"})
    bench.write("out/d.md", "\f".join(PAGES))
    bench.write("out/d_2.md", "its own")
    assert texts(bench) == BY_ID | {"d:2": "its own"}
    (bench.folder / "out/d_2.md").unlink()
    bench.configure(dataset={"path": "gold.jsonl", "task": "markdown"})
    for id, content, expected in [
        ("d", "\f".join(PAGES), "\f".join(PAGES)),
        ("d:2", "\f".join(PAGES), PAGES[1]),
        ("d:2", "Costs fell, it says", "Costs fell, it says"),
    ]:
        bench.write_lines("gold.jsonl", [{"id": id, "file": "pdfs/d.pdf", "page": 2, "gold": "x"}])
        bench.write("out/d.md", content)
        assert texts(bench) == {id: expected}
