"""Audits of a judge that really runs, against a provider on loopback."""

from parseval_tui.project import Project
from tests.projects import cli

FAILS = '{"is_accurate": false, "reason": "no"}'


def label_all(bench, ids, rejected=()):
    for id in ids:
        action = "reject" if id in rejected else "accept"
        assert (
            cli("verdict", id, "is_accurate", action, "--blind", "--config", bench.path).code == 0
        )


def test_a_new_prompt_is_tried_on_the_labelled_pages_alone(bench, provider):
    bench.write("judge.md", "Be kind.")
    bench.pages(8, judge=provider.settings(prompt="judge.md"))
    ids = cli("sample", "--size", 3, "--json", "--config", bench.path).json["ids"]
    bench.run()
    label_all(bench, ids, rejected=ids[:2])
    bench.write("judge.md", "Be strict.")
    provider.answer, provider.seen = lambda seen: FAILS, []
    assert cli("run", "--labelled", "--config", bench.path).code == 0
    with Project.load(bench.path) as project:
        report = project.review.audit()
    assert len(provider.seen) == 3
    assert [(v.current, v.confusion.agreement) for v in report.versions] == [
        (True, 2 / 3),
        (False, 1 / 3),
    ]
    assert report.corrected is None


def test_a_sample_drawn_before_the_run_is_tied_to_the_outputs_first_labelled(bench, provider):
    bench.pages(4, judge=provider.settings(), pipelines={"p": {"builtin": "pymupdf"}})
    ids = cli("sample", "--size", 2, "--json", "--config", bench.path).json["ids"]
    bench.run()
    label_all(bench, ids)
    with Project.load(bench.path) as project:
        assert project.review.audit().corrected.value == 1
        made = project.current().outputs.by_id
    changed = [{"id": id, "output": made[id].value if id in ids else "wrong"} for id in made]
    bench.write_lines("p.jsonl", changed)
    bench.configure(pipelines={"p": {"outputs": "p.jsonl"}})
    bench.run()
    with Project.load(bench.path) as project:
        assert "outputs have changed" in project.review.progress().why_not
